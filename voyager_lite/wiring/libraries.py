"""The knowledge that a run takes from its `library` setting."""

from typing import Any

from voyager_lite.lifecycle.imports import screened
from voyager_lite.roles import Knowledge
from voyager_lite.settings import Settings
from voyager_lite.store.exports import gather
from voyager_lite.world import Rules
from voyager_lite.world.rules.vocabulary import vocabulary_of, words_of


def imported_knowledge(settings: Settings, rules: Rules) -> Knowledge:
    """What the libraries hold, screened against a world's names. No skill in it is active yet."""
    book = rules.book
    return screened(gather(settings.library), words_of(book), settings, vocabulary_of(book))


def switch_libraries(knowledge: Knowledge, imported: Knowledge) -> None:
    """Give a fork new libraries. What it has learned, or has used from an old library, stays."""
    reserve, facts = knowledge.reserve, knowledge.facts
    reserve.remove(*(name for name, skill in reserve.named.items() if skill.standing == "imported"))
    for name, skill in imported.reserve.named.items():
        if not (knowledge.library.get(name) or reserve.get(name)):
            reserve.put(skill)
    for key, fact in imported.facts.entries.items():
        own = facts.entries.get(key)
        if not (own and (own.times or own.refuted)):
            facts.entries[key] = fact
    _add_missing(facts.things, imported.facts.things)
    _add_missing(knowledge.lessons, imported.lessons)
    _add_missing(knowledge.state, imported.state)


def _add_missing(ours: dict[str, Any], theirs: dict[str, Any]) -> None:
    ours |= {key: value for key, value in theirs.items() if key not in ours}
