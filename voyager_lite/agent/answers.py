"""Checking what a role returns. It may be anybody's code, and the journal must read it back."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from pydantic import ValidationError

from voyager_lite.errors import BadInput
from voyager_lite.parsing.names import tidy
from voyager_lite.records import Task
from voyager_lite.roles import Situation
from voyager_lite.skills_lib import Skill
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


def checked_skills(answer: object, situation: Situation) -> list[Skill]:
    """A retriever's skills, from the library or the reserve, without repeats."""
    knowledge, skills = situation.knowledge, {}
    for each in _listed(answer, "retriever", "skills"):
        name = each.name if isinstance(each, Skill) else str(each)
        if not (skill := knowledge.library.get(name) or knowledge.reserve.get(name)):
            raise BadInput(f"the retriever returned {name!r:.80}, which is no skill of this run")
        skills[name] = skill
    return list(skills.values())


def checked_lines(answer: object) -> tuple[str, ...]:
    """A memory's lines."""
    lines = _listed(answer, "memory", "texts")
    return tuple(checked(line, str, "memory") for line in lines if line != "")


def _listed(answer: object, role: str, what: str) -> list[object]:
    if answer is None or isinstance(answer, str):
        return [answer] if answer else []
    if not isinstance(answer, Iterable):
        raise BadInput(f"the {role} returned {answer!r:.80}, which is not a list of {what}")
    return list(answer)
