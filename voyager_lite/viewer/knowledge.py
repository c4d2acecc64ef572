"""What the agent knew, and when. The page applies these changes up to the iteration shown."""

from collections.abc import Callable, Iterable
from typing import Any

from voyager_lite.memory import Capability, Lesson
from voyager_lite.records import Feature, TaskRecord
from voyager_lite.skills_lib import Skill
from voyager_lite.store import Journal
from voyager_lite.store.codec import Record, decode
from voyager_lite.store.reports import as_features
from voyager_lite.viewer import practice, tech_tree

#: (iteration, key, record). None removes the key.
Line = tuple[int, str, dict[str, Any] | None]
History = list[Line]


def _changes(lines: Iterable[Line]) -> History:
    """Leave out the entries that change nothing on the page."""
    history: History = []
    latest: dict[str, dict[str, Any] | None] = {}
    for iteration, key, record in lines:
        if record != latest.get(key):
            latest[key] = record
            history.append((iteration, key, record))
    return history


def _history(
    journal: Journal, shelf: str, kind: type[Record], show: Callable[[Record], dict[str, Any]]
) -> History:
    rows = journal.history(shelf)
    return _changes((when, key, show(decode(kind, t)) if t else None) for when, key, t in rows)


def _skill(skill: Skill) -> dict[str, Any]:
    return {
        "source": skill.source,
        "goal": str(skill.goal),
        "about": skill.goal.name,
        "version": skill.version,
        "origin": skill.origin.source,
        "mentions": skill.mentions,
        "members": [member.name for member in skill.members],
        "standing": skill.standing,
        "note": skill.note,
    }


def _lesson(lesson: Lesson) -> dict[str, Any]:
    return {
        "kind": "error pattern" if lesson.is_pattern else lesson.kind,
        "text": lesson.text,
        "sound": lesson.is_sound,
        "standing": lesson.standing,
        "rung": lesson.evidence.rung,
    }


def _capability(capability: Capability) -> dict[str, Any]:
    evidence = capability.evidence
    return {
        "about": capability.goal.name,
        "rung": evidence.rung,
        "evidence": str(evidence),
        "weak": bool(evidence.streak),
        "on_agenda": capability.on_agenda,
    }


def _feature(feature: Feature) -> dict[str, Any]:
    shown = ("description", "depends_on", "passes", "asked", "skill", "note", "done")
    goal = {"about": feature.goal.name, "count": feature.goal.count}
    return goal | {name: getattr(feature, name) for name in shown}


def _task(task: TaskRecord) -> dict[str, Any]:
    return _feature(*as_features([task])) | {"last": task.last}


def _features(journal: Journal) -> History:
    """The history of the features. A passing feature records the iteration when it passed."""
    if journal.status().features:
        history = _history(journal, "features", Feature, _feature)
    else:
        history = _history(journal, "tasks", TaskRecord, _task)
    passed: dict[str, int] = {}
    for iteration, key, record in history:
        if record and record["passes"]:
            record["passed"] = passed.setdefault(key, iteration)
        elif record:
            passed.pop(key, None)
    return history


HISTORIES: dict[str, Callable[[Journal], History]] = {
    "tree": lambda journal: _changes(tech_tree.history(journal)),
    "skills": lambda journal: _history(journal, "skills", Skill, _skill),
    "reserve": lambda journal: _history(journal, "reserve", Skill, _skill),
    "lessons": lambda journal: _history(journal, "lessons", Lesson, _lesson),
    "capabilities": lambda journal: _history(journal, "capabilities", Capability, _capability),
    "features": _features,
    "inventions": lambda journal: _changes(practice.inventions(journal)),
}
