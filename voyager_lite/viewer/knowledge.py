"""What the agent knew, and when. The page folds a history up to the iteration on show."""

from collections.abc import Callable
from typing import Any

from voyager_lite.memory import Capability, Fact, Facts, Lesson
from voyager_lite.records import Feature, TaskRecord
from voyager_lite.skills_lib import Skill
from voyager_lite.store import Journal
from voyager_lite.store.codec import Record, decode
from voyager_lite.store.reports import as_features

#: Lines of (iteration, key, record), in order. None removes the key.
History = list[tuple[int, str, dict[str, Any] | None]]


def _history(
    journal: Journal, shelf: str, kind: type[Record], show: Callable[[Record], dict[str, Any]]
) -> History:
    """A shelf's history, without the changes that the page would not show."""
    history: History = []
    latest: dict[str, dict[str, Any] | None] = {}
    for iteration, key, text in journal.history(shelf):
        record = show(decode(kind, text)) if text else None
        if record != latest.get(key):
            latest[key] = record
            history.append((iteration, key, record))
    return history


def _fact(fact: Fact) -> dict[str, Any]:
    graph = Facts({fact.key: fact}).graph()
    needs = list(dict.fromkeys(need for need, _ in graph.edges))
    gives = [name for name in graph if graph.in_degree(name) or name not in needs]
    return {"text": str(fact), "works": fact.works, "gives": gives, "needs": needs or fact.clues}


def _skill(skill: Skill) -> dict[str, Any]:
    return {
        "source": skill.source,
        "goal": str(skill.goal),
        "about": skill.goal.name,
        "version": skill.version,
        "origin": skill.origin.source,
        "mentions": skill.mentions,
        "members": [member.name for member in skill.members],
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
    shown = ("description", "depends_on", "passes", "asked", "skill", "note")
    return {"about": feature.goal.name, **{name: getattr(feature, name) for name in shown}}


def _features(journal: Journal) -> History:
    if journal.status().features:
        return _history(journal, "features", Feature, _feature)
    return _history(journal, "tasks", TaskRecord, lambda task: _feature(*as_features([task])))


HISTORIES: dict[str, Callable[[Journal], History]] = {
    "facts": lambda journal: _history(journal, "facts", Fact, _fact),
    "skills": lambda journal: _history(journal, "skills", Skill, _skill),
    "lessons": lambda journal: _history(journal, "lessons", Lesson, _lesson),
    "capabilities": lambda journal: _history(journal, "capabilities", Capability, _capability),
    "features": _features,
}
