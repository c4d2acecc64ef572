"""Knowledge as the store sees it: named dicts of frozen records.

To store a new kind of knowledge, add it to `KINDS`, `shelves_of` and `assemble`.
"""

from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from voyager_lite.memory import Capability, Fact, Facts, Lesson, Thing
from voyager_lite.records import Feature, TaskRecord
from voyager_lite.roles import Knowledge
from voyager_lite.skills_lib import Library, Skill

Shelves = dict[str, dict[str, Any]]

KINDS: dict[str, type] = {
    "facts": Fact,
    "things": Thing,
    "skills": Skill,
    "tasks": TaskRecord,
    "reserve": Skill,
    "lessons": Lesson,
    "capabilities": Capability,
    "notes": str,
    "features": Feature,
}


def shelves_of(knowledge: Knowledge) -> Shelves:
    return {
        "facts": knowledge.facts.entries,
        "things": knowledge.facts.things,
        "skills": knowledge.library.skills,
        "tasks": knowledge.tasks,
        "reserve": knowledge.reserve.skills,
        "lessons": knowledge.lessons,
        "capabilities": knowledge.capabilities,
        "notes": knowledge.notes,
        "features": knowledge.features,
    }


def assemble(shelves: Shelves) -> Knowledge:
    facts = Facts(entries=shelves["facts"], things=shelves["things"])
    library, reserve = Library(shelves["skills"]), Library(shelves["reserve"])
    plain = ("tasks", "features", "lessons", "capabilities", "notes")
    return Knowledge(facts, library, reserve=reserve, **{name: shelves[name] for name in plain})


def changes(saved: dict[str, Any], live: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """The writes that turn `saved` into `live`. None removes a key.

    A role may walk a dict, so a resumed run must get it back in the same order. Hence a key that
    was moved to the end is removed and added again.
    """
    order = iter(saved)
    in_place = set(takewhile(lambda key: key in order, live))
    yield from ((key, None) for key in saved if key not in in_place)
    for key, record in live.items():
        if key not in in_place or (saved[key] is not record and saved[key] != record):
            yield key, record
