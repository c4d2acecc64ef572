"""Writing a skill from the events of a person's play.

The skill has one small function for each item and station that its goal depends on. Each function
repeats an action from the play, after calling the others for any missing input. So the skill skips
what is already held, gathers enough for its whole count before it crafts, and works in any world.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from textwrap import indent
from typing import cast

from voyager_lite.records import Event, Goal, GoalVerb, Observation, Outcome, Program

_GOAL_VERBS = ("mine", "attack", "use", "place", "eat", "equip", "sleep")
#: The most ticks that a skill spends walking back to a known station before it builds another.
_TICKS_BACK = 200
#: One branch of an `if` statement: its condition and its body.
Branch = tuple[str, str]


def goals_met(outcomes: Sequence[Outcome]) -> dict[Goal, Observation]:
    """The goals achieved, latest first, each with the observation that began its last iteration."""
    met: dict[Goal, Observation] = {}
    for outcome in reversed(outcomes):
        for event in reversed(outcome.events):
            for goal in _goals_of(event, outcome.before):
                met.setdefault(goal, outcome.before)
    return met


def write_skill(outcomes: Sequence[Outcome], goal: Goal, name: str) -> Program:
    """A skill for one of `goals_met`, with a `count` parameter."""
    done = [event for outcome in outcomes for event in outcome.events if not event.refusal]
    meeting = [event for event in done if goal in _goals_of(event, outcomes[0].before)]
    # Digging up what the player had placed gives it back, but is no way to get it in a new world.
    placed = {event.name for event in done if event.verb == "place"}
    latest = next(
        (e for e in meeting[::-1] if e.verb != "mine" or e.name not in placed), meeting[0]
    )
    # The first occurrence of an action shows all its needs, and the most basic tool for it.
    deed = next(event for event in meeting if _deed(event) == _deed(latest))
    writer = _Writer(*_ways(done))
    if goal.verb == "get":
        body = f'wanted = bot.count("{goal.name}") + count\n' + writer.until_held(goal.name, deed)
    else:
        steps = writer.steps(deed, "left", then="left -= 1\n")
        body = f"left = count\nwhile left > 0:\n{_inside(steps)}"
    summary = f'"""{goal.key.capitalize()}, as it was done in play."""\n'
    parts = "\n".join([summary, *writer.helpers.values(), body])
    return Program(f"def {name}(bot, count=1):\n{_inside(parts)}")


def _goals_of(event: Event, seen: Observation) -> list[Goal]:
    if event.refusal:
        return []
    items = [name for name in event.gained if name not in (*seen.meters, *seen.achievements)]
    if not items and event.verb in _GOAL_VERBS:
        return [Goal(cast(GoalVerb, event.verb), event.name, item=event.item)]
    return [Goal("get", name) for name in items]


def _deed(event: Event) -> tuple[str, str, str]:
    return event.verb, event.name, event.item


def _ways(done: Sequence[Event]) -> tuple[dict[str, Event], dict[str, Event]]:
    """The event to repeat for each item, and for each block that the player set down.

    For an item, this is the earliest event whose needs can already be obtained, so there are no
    cyclic dependencies. An action that always gave the item is preferred to one that gave it by
    chance.
    """
    tries, gains = Counter[tuple[str, ...]](), Counter[tuple[str, ...]]()
    sources: dict[tuple[str, ...], tuple[str, Event]] = {}
    blocks: dict[str, Event] = {}
    for event in done:
        tries[_deed(event)] += event.times
        if event.leaves:
            blocks.setdefault(event.leaves, event)
        for item, count in event.gained.items():
            gains[item, *_deed(event)] += count
            sources.setdefault((item, *_deed(event)), (item, event))
    ranked = [sources[key] for key in sorted(sources, key=lambda k: gains[k] < tries[k[1:]])]
    items: dict[str, Event] = {}
    waiting = {item for item, _ in ranked}
    while found := next(
        ((i, e) for i, e in ranked if i in waiting and waiting.isdisjoint(_needed(e))), None
    ):
        items[found[0]] = found[1]
        waiting.remove(found[0])
    return items, blocks


def _needed(event: Event) -> Iterator[str]:
    return (need.names[0] for need in event.needs if need.role != "target")


@dataclass
class _Writer:
    items: dict[str, Event]
    blocks: dict[str, Event]
    #: The functions that the code so far calls, by name.
    helpers: dict[str, str] = field(default_factory=dict)

    def until_held(self, item: str, deed: Event) -> str:
        """A loop that repeats an action until the item's count reaches the variable `wanted`."""
        lacking, each = f'bot.lacks("{item}", wanted)', max(1, deed.gained[item] // deed.times)
        steps = self.steps(deed, "batches")
        if "batches" in steps:
            batches = lacking if each == 1 else f"({lacking} + {each - 1}) // {each}"
            steps = f"batches = {batches}\n{steps}"
        return f"while {lacking}:\n{_inside(steps)}"

    def steps(self, deed: Event, times: str, then: str = "") -> str:
        """Code that fetches one missing input of a deed or, if none is missing, does it once."""
        branches = self._supplies([deed], times)
        if stations := self._stations(deed):
            branches.append((f"not {_all_near(stations)}", self._set_up(stations)))
        condition, call = _action(deed)
        return _if_chain([*branches, (condition, call + then)])

    def _stations(self, deed: Event) -> list[str]:
        """The blocks that must be near: stations, and a target that the player had set down."""
        return [
            need.names[0]
            for need in deed.needs
            if need.role == "station"
            or (need.role == "target" and deed.verb == "use" and need.names[0] in self.blocks)
        ]

    def _supplies(self, deeds: Sequence[Event], times: str) -> list[Branch]:
        """A branch to fetch each item that `deeds` need, with enough inputs for `times` repeats."""
        needs = [need for deed in deeds for need in deed.needs]
        inputs = Counter[str]()
        for need in needs:
            if need.role == "input":
                inputs[need.names[0]] += need.count
        amounts = {need.names[0]: "1" for need in needs if need.role in ("tool", "fuel")}
        fuels = {need.names[0] for need in needs if need.role == "fuel"}
        for item, count in inputs.items():
            amount = f"{count} * {times}".removesuffix(" * 1").removeprefix("1 * ")
            amounts[item] = f"{amount} + 1" if item in fuels else amount
        return [
            (f'bot.lacks("{item}", {amount})', f"{self._have(item)}({amount})\n")
            for item, amount in amounts.items()
            if item in self.items
        ]

    def _have(self, item: str) -> str:
        name = f"have_{item}"
        if name not in self.helpers:
            self.helpers[name] = ""
            body = self.until_held(item, self.items[item])
            self._define(name, "wanted", body)
        return name

    def _set_up(self, stations: Sequence[str]) -> str:
        """A call that goes back to some stations or, failing that, places them together."""
        name = f"be_at_{'_and_'.join(stations)}"
        if name not in self.helpers:
            self.helpers[name] = ""
            known = f'"{stations[-1]}" in [thing.name for thing in bot.observe().seen]'
            walk = f'if {known}:\n    bot.explore("{stations[-1]}", ticks={_TICKS_BACK})\n'
            # Fetch all the materials first, so that the stations are placed next to each other.
            fetches = self._supplies([self.blocks[s] for s in stations if s in self.blocks], "1")
            placing = "".join(map(self._place, stations))
            steps = _if_chain([*fetches, ("", placing)])
            loop = f"while not {_all_near(stations)}:\n{_inside(steps)}"
            self._define(name, "", walk + loop)
        return f"{name}()\n"

    def _place(self, station: str) -> str:
        if station in self.blocks:
            return _if_chain([_action(self.blocks[station])])
        return f'bot.explore("{station}")\n'

    def _define(self, name: str, parameters: str, body: str) -> None:
        """Put a function after those that it calls."""
        del self.helpers[name]
        self.helpers[name] = f"def {name}({parameters}):\n{_inside(body)}"


def _action(deed: Event) -> Branch:
    """The Bot call that does a deed once, and the search that must succeed first, if any."""
    name = f'"{deed.name}"' if deed.name else ""
    if deed.verb not in ("mine", "attack", "use"):
        return "", f"bot.{deed.verb}({name})\n"
    arguments = f'"{deed.item}", on={name}' if deed.verb == "use" else name
    return f"bot.explore({name}, layer={deed.layer})", f"bot.{deed.verb}({arguments})\n"


def _all_near(blocks: Sequence[str]) -> str:
    near = " and ".join(f'bot.near("{block}")' for block in blocks)
    return near if len(blocks) == 1 else f"({near})"


def _if_chain(branches: Sequence[Branch]) -> str:
    """An `if` statement. A last branch with no condition is its `else`, or stands alone."""
    code = ""
    for condition, body in branches:
        if condition:
            code += f"{'elif' if code else 'if'} {condition}:\n{_inside(body)}"
        else:
            code += f"else:\n{_inside(body)}" if code else body
    return code


def _inside(code: str) -> str:
    return indent(code, "    ")
