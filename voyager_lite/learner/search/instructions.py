"""The instruction set: the basic Bot's senses and hands, over the names that have been seen."""

import json
import random
import re
from collections.abc import Iterable
from itertools import accumulate

from voyager_lite.records import Observation
from voyager_lite.records.policies import Drill, Rule, Trace, Value

_SIDES = ("left", "right", "back")
# Each number is how often its entry is drawn, beside the others of its table.
_LOOKS = {"": 6, '"left"': 3, '"right"': 3, '"back"': 1, '"ahead", 0': 2, '"ahead", 2': 1.5}
_FIELDS = {"name": 3, "free": 2, "creature": 2, "level": 1, "light": 1, "mark": 1.5, "fixed": 1}
_HANDS = {"step": 6, "step_back": 1, "wait": 1, "dig": 3, "use": 1.5, "rotate": 0.3}
_FEET = ("bot.step", "bot.turn", "bot.wait")
_ITEM_HANDS = {"place": 4, "use": 4, "put": 1}


class Instructions:
    """It starts with the names in a room's first observation, and adds those that traces show."""

    def __init__(self, drill: Drill, start: Observation) -> None:
        self._drill = drill
        self.senses: dict[str, float] = {
            f"bot.look({look}).{field}": often * weight
            for look, often in _LOOKS.items()
            for field, weight in _FIELDS.items()
        }
        self._looks = list(self.senses)
        self.senses["bot.goal().is_met"] = 3
        self._actions: dict[str, float] = {f"bot.{hand}()": n for hand, n in _HANDS.items()}
        self._actions |= {f'bot.{verb}("{s}")': 1.5 for verb in ("step", "turn") for s in _SIDES}
        self._targets: set[Value] = set()
        self._items: set[str] = set()
        self._table: tuple[list[str], list[float]] | None = None
        conditions = start.room.conditions if start.room else ()
        self._add_items(start.inventory)
        self._add_items(
            name for each in conditions if each.measure == "stored" for name in each.names
        )
        self._add_targets(["exit", *(sighting.name for sighting in start.nearby)])
        self._add_targets(name for each in conditions for name in each.names)
        self._add_targets(each.mark for each in conditions)

    def learn_from(self, trace: Trace) -> None:
        self._add_items(trace.items)
        for number in trace.varied:
            sense = self._looks[number] if number < len(self._looks) else ""
            if sense.endswith(("name", "creature", "mark")):
                self._add_targets(trace.values(number))
            if sense.endswith("creature"):
                self._add_action("bot.attack()", 5)

    def action(self, rng: random.Random) -> str:
        self._table = self._table or (list(self._actions), [*accumulate(self._actions.values())])
        return rng.choices(self._table[0], cum_weights=self._table[1])[0]

    def hand(self, rng: random.Random) -> str:
        """An action that works on the tile ahead."""
        while (action := self.action(rng)).startswith(_FEET):
            pass
        return action

    def _add_items(self, items: Iterable[str]) -> None:
        for item in (item for item in items if item not in self._items):
            self._items.add(item)
            self.senses[f'bot.count("{item}")'] = 2
            for hand, often in _ITEM_HANDS.items():
                self._add_action(f'bot.{hand}("{item}")', often)

    def _add_targets(self, targets: Iterable[Value]) -> None:
        for target in (target for target in targets if target and target not in self._targets):
            self._targets.add(target)
            name = json.dumps(target)
            if self._add_action(f"bot.step(bot.toward({name}))", 1):
                self._add_action(f"bot.turn(bot.toward({name}))", 0.7)
                self.senses |= {f"bot.distance({name})": 3, f"bot.toward({name})": 1}

    def _add_action(self, action: str, often: float) -> bool:
        if action not in self._actions and self._drill.can_run((Rule((), (action,)),)):
            self._actions[action], self._table = often, None
        return action in self._actions


def way_in(sense: str) -> str:
    """The way to what a sense is about, as an argument of `step` or `turn`, or else ""."""
    if found := re.match(r'bot\.look\(("(?:left|right|back)")', sense):
        return found[1]
    found = re.match(r"bot\.(?:distance|toward)(\(.*?\))", sense)
    return f"bot.toward{found[1]}" if found else ""


def telling_apart(sense: str, value: Value, other: Value, rng: random.Random) -> str:
    """A test of a sense that holds for one value, and fails for another."""
    if isinstance(value, bool) or (not (value and other) and rng.random() < 0.5):
        return sense if value else f"not {sense}"
    if isinstance(value, str) or isinstance(other, str):
        return f'{sense} == "{value}"' if rng.random() < 0.7 else f'{sense} != "{other}"'
    if rng.random() < 0.2:
        return f"{sense} == {value}"
    if other > value:
        return f"{sense} <= {rng.randint(value, min(other - 1, value + 2))}"
    return f"{sense} >= {rng.randint(max(other + 1, value - 2), value)}"
