"""A person's say over knowledge: decisions on entries, and the notes in USER.md.

A run has one writer. So a decision is first posted to its inbox, and whoever holds the run applies
it: the live loop before its next iteration, or else the command itself.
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
    """Decide on some entries or, given None, on all that are pending.

    Returns their names, and whether it is done already, which it is not while the run is live.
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
    """The entry that a name means or, for a family, its members."""
    library = knowledge.library
    known = {*library.skills, *library.named, *knowledge.reserve.named, *knowledge.lessons}
    name = match(typed, known)
    if name is None:
        raise BadInput(f"there is no skill or lesson called {typed}.{suggestion(typed, known)}")
    family = library.skills.get(name)
    return [member.name for member in family.members] if family and family.members else [name]


def _skill_to_judge(name: str, action: Action, knowledge: Knowledge) -> Skill | None:
    """A version that waits for review comes before the active one, except for a pin."""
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
    """Apply and commit what the user has decided or written since the last look."""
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
    """Applying a decision twice, as after a crash, changes nothing more."""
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
    # What was approved together with its callees can now be called.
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
    """Of the reserve and the lessons, by name."""
    skills = {name: skill.standing for name, skill in knowledge.reserve.named.items()}
    return skills | {name: lesson.standing for name, lesson in knowledge.lessons.items()}
