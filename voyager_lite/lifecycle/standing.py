"""Moving a skill between the library and the reserve. Nothing is ever dropped.

The rule that these keep: an active skill calls no skill that is in the reserve.
"""

from collections.abc import Collection
from dataclasses import replace

from voyager_lite.records import ON_CALL, Standing
from voyager_lite.roles import Knowledge
from voyager_lite.skills_lib import Skill
from voyager_lite.skills_lib.trace import deeds_in


def place(skill: Skill, knowledge: Knowledge, standing: Standing, note: str = "") -> None:
    """File a skill under a standing, in place of any of its name in the reserve."""
    skill, old = replace(skill, standing=standing, note=note), knowledge.reserve.get(skill.name)
    if old and old.source != skill.source:
        skill = replace(skill, version=old.version + 1, pinned=old.pinned)
    if standing == "active":
        knowledge.reserve.remove(skill.name)
        knowledge.library.add(skill)
    else:
        knowledge.reserve.put(skill)


def retire(name: str, knowledge: Knowledge, standing: Standing, note: str) -> None:
    """Move an active skill to the reserve, and suspend whatever calls it."""
    library, callers = knowledge.library, knowledge.library.callers(name)
    for caller in callers:
        place(caller, knowledge, "suspended", f"it calls {name}, which was set aside")
    place(library.named[name], knowledge, standing, note)
    library.remove(name, *(caller.name for caller in callers))


def absent_callees(skill: Skill, knowledge: Knowledge) -> list[Skill]:
    """The skills that it may call, and that are only in the reserve."""
    names = (name for name in skill.mentions if not knowledge.library.get(name))
    return [callee for name in names if (callee := knowledge.reserve.get(name))]


def mark_stale(
    refuted: Collection[str], knowledge: Knowledge, spared: Collection[str] = ()
) -> None:
    """Set aside each skill that does a deed whose fact, given by its key, has proved wrong."""
    on_call = (skill for skill in knowledge.reserve.named.values() if skill.standing in ON_CALL)
    for skill in [*knowledge.library.named.values(), *on_call] if refuted else ():
        wrong = [key for key in deeds_in(skill.source) if key in refuted]
        if wrong and skill.name not in spared:
            note = f"it rests on '{wrong[0]}', which the world has contradicted"
            if skill.standing == "active" and skill.name in knowledge.library.named:
                retire(skill.name, knowledge, "stale", note)
            else:
                place(skill, knowledge, "stale", note)
