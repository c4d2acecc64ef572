"""What the agent knew, and when. The page folds a history up to the iteration on show."""

from collections.abc import Callable
from typing import Any

from voyager_lite.memory import Fact, Facts
from voyager_lite.skills_lib import Skill
from voyager_lite.store import Journal
from voyager_lite.store.codec import Record, decode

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
    }


HISTORIES: dict[str, Callable[[Journal], History]] = {
    "facts": lambda journal: _history(journal, "facts", Fact, _fact),
    "skills": lambda journal: _history(journal, "skills", Skill, _skill),
}
