"""The instruction set: the basic Bot's senses and hands, over the names that have been seen."""

import json
from collections.abc import Iterable

import numpy as np

from voyager_lite.learner.search.dice import Dice, weighted
from voyager_lite.records import Observation
from voyager_lite.records.policies import SIDES, Drill, Rule, Trace, Value

# Each number is the weight with which its entry is drawn from its table.
_LOOKS = {"way": 12, "way, 2": 3, "": 5, '"ahead", 0': 2, '"ahead", 2': 1.5}
_LOOKS |= {'"left"': 1.5, '"right"': 1.5, '"back"': 0.7}
_FIELDS = {"name": 3, "free": 2, "creature": 2, "mark": 1.5, "level": 1, "light": 1}
_FIELDS |= {"fixed": 0.7, "holds": 1, "input": 0.3, "output": 0.5}
_OTHER_SENSES = {"bot.goal().is_met": 3, "counter": 3, "visits(way)": 5, 'visits("ahead", 0)': 4}
_MOVES = {"bot.step()": 20, "bot.step_back()": 5, "bot.wait()": 5}
_MOVES |= {f'bot.{verb}("{side}")': 3 for verb in ("step", "turn") for side in SIDES[1:]}
_MOVES |= {"bot.step(heading)": 3, "bot.turn(heading)": 3, 'bot.turn("back")': 6}
_HANDS = {"bot.dig()": 10, "bot.use()": 6, "bot.rotate()": 1}
_ITEM_HANDS = {'bot.place("{}")': 12, 'bot.place("{}", "back")': 1}
_ITEM_HANDS |= {'bot.use("{}")': 12, 'bot.put("{}")': 3}
#: The sides that a rule can try, in order.
ORDERS = weighted(
    {
        ("ahead", "left", "right", "back"): 10,
        ("ahead", "left", "right"): 6,
        ("left", "ahead", "right", "back"): 3,
        ("right", "ahead", "left", "back"): 3,
        ("left", "ahead", "right"): 1,
        ("left", "right"): 2,
    }
)
#: How a rule can choose among the sides on which its tests hold.
CHOICES = ("ways[0]", "min(ways, key=visits)")
RESET = "counter = 0"
#: So many tiles of one block in the first view make it a part of the background.
_EVERYWHERE = 8


class Instructions:
    """It starts with the names in a room's first observation, and adds those that traces show."""

    def __init__(self, drill: Drill, start: Observation) -> None:
        self._drill = drill
        self.senses: dict[str, float] = {
            f"bot.look({look}).{field}": often * weight
            for look, often in _LOOKS.items()
            for field, weight in _FIELDS.items()
        }
        self._naming = [
            (number, sense)
            for number, sense in enumerate(self.senses)
            if "way" in sense and sense.endswith(("name", "creature", "mark"))
        ]
        self.senses |= _OTHER_SENSES
        #: The actions that move the player, and those that work on the tile ahead.
        self.moves, self.hands = weighted(_MOVES), weighted(_HANDS)
        self._targets: set[Value] = set()
        self._items: set[str] = set()
        conditions = start.room.conditions if start.room else ()
        self._add_items(start.inventory)
        # The way to what is all around, such as the floor and the walls, is of no use.
        self._targets |= {each.name for each in start.nearby if each.count >= _EVERYWHERE}
        self._add_targets(["exit", *(sighting.name for sighting in start.nearby)])
        self._add_targets(name for each in conditions for name in each.names)
        self._add_targets(each.mark for each in conditions)

    def learn_from(self, trace: Trace) -> None:
        self._add_items(trace.items)
        for number, sense in self._naming:
            readings = np.bincount(trace.readings[:, :, number].ravel()).nonzero()[0].tolist()
            values = [trace.value(number, reading) for reading in readings]
            self._add_targets(values)
            if sense.endswith("creature") and any(values):
                self._add(self.hands, "bot.attack()", 15)

    def action(self, dice: Dice) -> str:
        return dice.pick(self.moves if dice.chance(0.6) else self.hands)

    def _add_items(self, items: Iterable[str]) -> None:
        for item in (item for item in items if item not in self._items):
            self._items.add(item)
            self.senses[f'gained("{item}")'] = 3
            for hand, often in _ITEM_HANDS.items():
                self._add(self.hands, hand.format(item), often)

    def _add_targets(self, targets: Iterable[Value]) -> None:
        for target in (target for target in targets if target and target not in self._targets):
            self._targets.add(target)
            toward, often = f"bot.toward({json.dumps(target)})", 3 if target == "exit" else 1
            if self._add(self.moves, f"bot.step({toward})", 2 * often):
                self._add(self.moves, f"bot.turn({toward})", 1)
                distance = toward.replace("toward", "distance", 1)
                self.senses |= {distance: 2.5, toward: 0.5, f"{toward} == way": 1.5}

    def _add(self, actions: list[str], action: str, often: int) -> bool:
        if action not in actions and self._drill.can_run((Rule((), (action,)),)):
            actions += [action] * often
        return action in actions
