"""A room's goal as the page lists it: which conditions and which steps of its test are met."""

from typing import Any

from voyager_lite.records.rooms import Condition
from voyager_lite.world.bot import room_senses
from voyager_lite.world.bot.body import Body


def describe_goal(body: Body) -> dict[str, Any] | None:
    """The room's goal, or None outside a room. Steps after a failed step have no result."""
    goal, room = room_senses.goal(body), body.room
    if goal is None or room is None:
        return None
    lost = lost_conditions(body)
    running, failed = int(room["step"]), int(room["failed_step"])
    passed = failed - 1 if failed else int(room["steps_passed"])
    states = dict.fromkeys(range(1, passed + 1), "met") | {failed: "failed", running: "running"}
    return {
        "number": goal.number,
        "rooms": goal.rooms,
        "exit": goal.exit,
        "is_open": goal.is_open,
        "night": goal.night,
        "conditions": [_condition(each, running > 0, each in lost) for each in goal.conditions],
        "steps": [
            {"text": str(step), "state": states.get(n, "")} for n, step in enumerate(goal.test, 1)
        ],
    }


def lost_conditions(body: Body) -> list[Condition]:
    """The conditions that can never be met again: a count that only grows is past its limit."""
    goal, room = room_senses.goal(body), body.room
    if goal is None or room is None or goal.is_open or room["step"]:
        return []
    growing = (each for each in goal.conditions if each.measure in ("harm", "ticks"))
    return [each for each in growing if each.at_most is not None and each.count > each.at_most]


def _condition(condition: Condition, is_testing: bool, is_lost: bool) -> dict[str, Any]:
    """Describe a condition. A precondition of the test is shown as met while the test runs."""
    text, is_met = str(condition), condition.met
    if is_testing and not condition.after_test:
        text, is_met = text.removesuffix(f" (now {condition.count})"), True
    state = "met" if is_met else "failed" if is_lost else ""
    return {"text": text, "about": condition.names[:1], "state": state}
