"""Knowledge as the store sees it: named dicts of frozen records, each called a shelf.

To store a new kind of knowledge, add a dict to `Knowledge` and its name to `KINDS`.
"""

from collections.abc import Iterator
from itertools import compress, takewhile
from operator import is_not
from typing import Any, cast

from voyager_lite.memory import Capability, Fact, Facts, Lesson, Thing
from voyager_lite.memory.challenges import ChallengeRecord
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
    "state": str,
    "challenges": ChallengeRecord,
}


def shelves_of(knowledge: Knowledge) -> Shelves:
    nested: Shelves = {
        "facts": knowledge.facts.entries,
        "things": knowledge.facts.things,
        "skills": knowledge.library.skills,
        "reserve": knowledge.reserve.skills,
    }
    return {name: nested[name] if name in nested else getattr(knowledge, name) for name in KINDS}


def assemble(shelves: Shelves) -> Knowledge:
    plain = dict(shelves)
    facts = Facts(entries=plain.pop("facts"), things=plain.pop("things"))
    library, reserve = Library(plain.pop("skills")), Library(plain.pop("reserve"))
    return Knowledge(facts, library, reserve=reserve, **cast(Any, plain))


def changes(saved: dict[str, Any], live: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """The writes that turn `saved` into `live`. None removes a key.

    A role may walk a dict, so a resumed run must get it back in the same order. Hence a key that
    was moved to the end is removed and added again.
    """
    keys = list(live)
    if list(saved) == keys[: len(saved)]:  # nothing was removed or moved, as in most iterations
        kept, old_records = keys[: len(saved)], list(saved.values())
    else:
        order = iter(saved)
        kept = list(takewhile(lambda key: key in order, keys))
        old_records, in_place = [saved[key] for key in kept], set(kept)
        yield from ((key, None) for key in saved if key not in in_place)
    replaced = compress(kept, map(is_not, old_records, live.values()))
    yield from ((key, live[key]) for key in replaced if saved[key] != live[key])
    yield from ((key, live[key]) for key in keys[len(kept) :])
