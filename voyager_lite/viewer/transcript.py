"""Turning a stretch of play into a skill.

Working back from the goal, it keeps only the deeds that the goal rests on. Each becomes a Bot call
behind a check, so the skill skips what is already held and finds things in any world.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from textwrap import indent
from typing import cast

from voyager_lite.records import Event, Goal, GoalVerb, Program

_DEEDS = ("mine", "attack", "use", "place", "eat", "equip", "sleep")
_MAKING = ("craft", "smelt")


@dataclass(frozen=True)
class Step:
    """An event of the stretch, and what was held after it."""

    event: Event
    inventory: Mapping[str, int]


def goals_met(steps: Sequence[Step], start: Mapping[str, int]) -> list[Goal]:
    """What a stretch could be saved for, latest first: items it ends with more of, and deeds."""
    goals = []
    for event in (step.event for step in reversed(steps) if not step.event.refusal):
        more = [n for n in event.gained if steps[-1].inventory.get(n, 0) > start.get(n, 0)]
        goals += [Goal("get", name) for name in more]
        if event.verb in _DEEDS and not more:
            goals.append(Goal(cast(GoalVerb, event.verb), event.name, item=event.item))
    return list(dict.fromkeys(goals))


def transcribe(steps: Sequence[Step], goal: Goal, name: str) -> Program:
    """A skill for one of `goals_met`, with a `count` parameter."""
    done = [step for step in steps if not step.event.refusal]
    end = max(n for n, step in enumerate(done) if _meets(step.event, goal))
    last = done[end].event
    body = "".join([*_preparations(done[:end], last), _call(last, "1")])
    loop = "for turn in range(count):\n"
    if goal.verb == "get":
        loop = f'wanted = bot.count("{goal.name}") + count\n'
        loop += f'while bot.lacks("{goal.name}", wanted):\n'
    summary = f'"""{goal.key.capitalize()}, as it was done by hand."""\n'
    return Program(f"def {name}(bot, count=1):\n" + _inside(summary + loop + _inside(body)))


def _meets(event: Event, goal: Goal) -> bool:
    if goal.verb == "get":
        return goal.name in event.gained
    return (event.verb, event.name, event.item) == (goal.verb, goal.name, goal.item)


def _preparations(steps: Sequence[Step], last: Event) -> list[str]:
    """The code for each step that the last deed rests on."""
    owed: Counter[str] = Counter()  # items that must be held at this point
    awaited: set[str] = set()  # blocks that must have been set down by this point
    _note_needs(last, 1, owed, awaited)
    code: list[str] = []
    previous = None
    for step in reversed(steps):
        event = step.event
        if useful := [item for item in event.gained if owed[item] > 0]:
            item = useful[0]
            level = min(owed[item], step.inventory.get(item, 0))
            # Of a run of like steps, the last one's check covers them all.
            if previous != (event.verb, event.name, item):
                call = _call(event, f'bot.lacks("{item}", {level})')
                code.append(f'while bot.lacks("{item}", {level}):\n{_inside(call)}')
            previous = (event.verb, event.name, item)
            owed -= Counter(event.gained)
        elif event.leaves in awaited:
            awaited.remove(event.leaves)
            code.append(f'if not bot.near("{event.leaves}"):\n{_inside(_call(event, "1"))}')
            previous = None
        else:
            continue
        _note_needs(event, event.times, owed, awaited)
    return code[::-1]


def _note_needs(event: Event, times: int, owed: Counter[str], awaited: set[str]) -> None:
    for need in event.needs:
        for name in need.names:
            if need.role == "station" or (need.role, event.verb) == ("target", "use"):
                awaited.add(name)
            elif need.role == "tool":
                owed[name] = max(owed[name], 1)
            elif need.role != "target":
                owed[name] += need.count * times


def _call(event: Event, amount: str) -> str:
    """Go to where a deed can be done, and do it."""
    verb, name = event.verb, f'"{event.name}"'
    if verb in ("mine", "attack", "use"):
        arguments = f'"{event.item}", on={name}' if verb == "use" else name
        return f"if bot.explore({name}, layer={event.layer}):\n    bot.{verb}({arguments})\n"
    stations = (n for need in event.needs if need.role == "station" for n in need.names)
    walks = (f'if not bot.near("{n}"):\n    bot.explore("{n}")\n' for n in stations)
    arguments = f"{name}, {amount}" if verb in _MAKING else name * bool(event.name)
    return f"{''.join(walks)}bot.{verb}({arguments})\n"


def _inside(code: str) -> str:
    return indent(code, "    ")
