"""Moving skills between the library (active) and the reserve (inactive). No skill is deleted.

These functions keep one invariant: an active skill never calls a skill in the reserve.
"""

from collections.abc import Collection
from dataclasses import replace

from voyager_lite.records import ON_CALL, Standing
from voyager_lite.roles import Knowledge
from voyager_lite.skills_lib import Skill
from voyager_lite.skills_lib.trace import deeds_in


def place(skill: Skill, knowledge: Knowledge, standing: Standing, note: str = "") -> None:
    """Store a skill with the given standing, replacing any reserve skill of the same name."""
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
    """The skills that `skill` may call and that exist only in the reserve."""
    names = (name for name in skill.mentions if not knowledge.library.get(name))
    return [callee for name in names if (callee := knowledge.reserve.get(name))]


def mark_stale(
    refuted: Collection[str], knowledge: Knowledge, spared: Collection[str] = ()
) -> None:
    """Mark as stale each skill that performs an action whose fact key is in `refuted`."""
    if not refuted:
        return
    on_call = (skill for skill in knowledge.reserve.named.values() if skill.standing in ON_CALL)
    for skill in [*knowledge.library.named.values(), *on_call]:
        wrong = [key for key in deeds_in(skill.source) if key in refuted]
        if wrong and skill.name not in spared:
            note = f"it rests on '{wrong[0]}', which the world has contradicted"
            if skill.standing == "active" and skill.name in knowledge.library.named:
                retire(skill.name, knowledge, "stale", note)
            else:
                place(skill, knowledge, "stale", note)
