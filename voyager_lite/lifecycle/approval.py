"""Human review of knowledge: decisions on skills and lessons, and the notes in USER.md.

Only one process may write to a run. A decision is therefore posted to the run's inbox, and the
process that holds the lock applies it: the live loop before its next iteration, or else the command
itself.
"""

import time
from dataclasses import replace
from pathlib import Path
from typing import Literal
from uuid import uuid4

from pydantic import BaseModel

from voyager_lite.errors import BadInput
from voyager_lite.lifecycle.standing import absent_callees, place, retire
from voyager_lite.memory import lessons
from voyager_lite.parsing.files import read_text
from voyager_lite.parsing.names import match, suggestion
from voyager_lite.records import ON_CALL, Standing
from voyager_lite.roles import Knowledge
from voyager_lite.skills_lib import Skill
from voyager_lite.store import Journal, database
from voyager_lite.store.codec import fingerprint
from voyager_lite.store.lock import Busy
from voyager_lite.store.outputs import replace_files
from voyager_lite.store.writer import Store

INBOX, NOTES = "inbox", "USER.md"
MAX_DECISION = 10_000_000
Action = Literal["approve", "reject", "pin", "unpin"]
WAITING = ("pending", "quarantined")
_APPROVED = "it is approved, and waits for the skills that it calls"


class Decision(BaseModel):
    action: Action
    #: Each entry's name, and a `fingerprint` of the code that was judged; "" for a lesson.
    entries: dict[str, str]
    reason: str = ""


def decide(
    folder: Path, action: Action, names: list[str] | None, reason: str = ""
) -> tuple[list[str], bool]:
    """Apply a decision to the named entries or, if `names` is None, to all pending entries.

    Returns the names, and whether the decision was applied now. A live run applies it later.
    """
    with Journal(folder) as journal:
        knowledge = journal.knowledge()
    if names is None:
        names = [name for name, state in _standings(knowledge).items() if state == "pending"]
    seen: dict[str, str] = {}
    for name in (name for typed in names for name in _meant(typed, knowledge)):
        skill = _skill_to_judge(name, action, knowledge)
        seen[name] = fingerprint(skill.source) if skill else ""
    _post(Decision(action=action, entries=seen, reason=reason), folder)
    try:
        with Store(folder) as store:
            take_up(store)
            store.report(store.status.ended)
    except Busy:
        return list(seen), False
    return list(seen), True


def _meant(typed: str, knowledge: Knowledge) -> list[str]:
    """The entry that a typed name refers to or, for a skill family, the family's members."""
    library = knowledge.library
    known = {*library.skills, *library.named, *knowledge.reserve.named, *knowledge.lessons}
    name = match(typed, known)
    if name is None:
        raise BadInput(f"there is no skill or lesson called {typed}.{suggestion(typed, known)}")
    family = library.skills.get(name)
    return [member.name for member in family.members] if family and family.members else [name]


def _skill_to_judge(name: str, action: Action, knowledge: Knowledge) -> Skill | None:
    """The skill to act on. Approval and rejection prefer a version that awaits review."""
    held = knowledge.reserve.get(name)
    if held and held.standing in WAITING and action in ("approve", "reject"):
        return held
    return knowledge.library.named.get(name) or held


def _post(decision: Decision, folder: Path) -> None:
    path = folder / INBOX / f"{time.time_ns()}-{uuid4().hex[:8]}.json"
    with database.explained(folder):
        path.parent.mkdir(exist_ok=True)
        replace_files({path: decision.model_dump_json()})


def take_up(store: Store) -> None:
    """Apply and commit the user's new decisions and any change to the notes."""
    page = store.folder / NOTES
    notes = read_text(page, lessons.MAX_NOTES).strip() if page.exists() else ""
    if notes != store.knowledge.notes.get(NOTES, ""):
        store.knowledge.notes[NOTES] = notes
        store.amend()
    for path in sorted((store.folder / INBOX).glob("*.json")):
        try:
            decision = Decision.model_validate_json(read_text(path, MAX_DECISION))
        except ValueError:
            raise BadInput(f"{path} is not a decision. Remove it.") from None
        _apply(decision, store.knowledge, store.status.iterations)
        store.amend()
        path.unlink()


def _apply(decision: Decision, knowledge: Knowledge, now: int) -> None:
    """Apply a decision. This is idempotent, so repeating it after a crash is safe."""
    action, before = decision.action, _standings(knowledge)
    for name, seen in decision.entries.items():
        skill = _skill_to_judge(name, action, knowledge)
        if seen and skill and fingerprint(skill.source) == seen:
            _apply_to_skill(action, skill, knowledge)
        elif not seen and (lesson := knowledge.lessons.get(name)):
            knowledge.lessons[name] = {
                "approve": replace(lesson, standing="active"),
                "reject": replace(lesson, standing="rejected"),
            }.get(action) or replace(lesson, pinned=action == "pin")
    # Activate each approved skill once all the skills that it calls are active.
    while ready := [
        skill
        for name in decision.entries
        if (skill := knowledge.reserve.get(name))
        and skill.note == _APPROVED
        and not absent_callees(skill, knowledge)
    ]:
        place(ready[0], knowledge, "active")
    if decision.reason.strip() and _standings(knowledge) != before:
        lessons.keep(lessons.correction(decision.reason, knowledge.lessons, now), knowledge.lessons)


def _apply_to_skill(action: Action, skill: Skill, knowledge: Knowledge) -> None:
    is_active = skill.standing == "active"
    if action in ("pin", "unpin"):
        home = knowledge.library if is_active else knowledge.reserve
        home.put(replace(skill, pinned=action == "pin"))
    elif action == "reject" and is_active:
        retire(skill.name, knowledge, "rejected", "a person rejected it")
    elif action == "reject":
        place(skill, knowledge, "rejected", "a person rejected it")
    elif skill.standing == "pending":
        place(skill, knowledge, "suspended", _APPROVED)
    elif not is_active and skill.standing not in ON_CALL:
        place(skill, knowledge, "suspended", "it is approved, and waits for the gate")


def _standings(knowledge: Knowledge) -> dict[str, Standing]:
    """The standing of each reserve skill and each lesson, by name."""
    skills = {name: skill.standing for name, skill in knowledge.reserve.named.items()}
    return skills | {name: lesson.standing for name, lesson in knowledge.lessons.items()}
