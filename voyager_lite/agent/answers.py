"""Checking what a role returns. It may be anybody's code, and the journal must read it back."""

from dataclasses import replace
from typing import TypeVar

from pydantic import ValidationError

from voyager_lite.errors import BadInput
from voyager_lite.parsing.names import tidy
from voyager_lite.records import Task
from voyager_lite.store.codec import decode, encode

Answer = TypeVar("Answer")


def checked(answer: object, kind: type[Answer], role: str) -> Answer:
    """A role's answer, as the journal will have it."""
    if not isinstance(answer, kind):
        raise BadInput(f"the {role} returned {answer!r:.80}, which is not a {kind.__name__}")
    try:
        return decode(kind, encode(answer))
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        problem = f"{field} = {first['input']!r:.60}: {first['msg']}"
    except (TypeError, ValueError) as error:
        problem = str(error)
    raise BadInput(f"the {role}'s {kind.__name__} cannot be used. {problem}")


def checked_task(answer: object) -> Task:
    """A curriculum's task, with its names as the world spells them."""
    task = checked(answer, Task, "curriculum")
    goal = task.goal
    if goal.verb == "other":
        return task
    return replace(task, goal=replace(goal, name=tidy(goal.name), item=tidy(goal.item)))
