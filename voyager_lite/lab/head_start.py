"""What an arm may know at its start: part of another run's knowledge, or the whole rulebook."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import TypeVar

from voyager_lite.lab.spec import Shelf
from voyager_lite.memory import Fact, Facts
from voyager_lite.roles import Knowledge
from voyager_lite.skills_lib import Library
from voyager_lite.world.rules.deeds import Deed, list_deeds
from voyager_lite.world.rules.schema import Rulebook

Record = TypeVar("Record")
#: A fact holds totals, so a chance is told as what this many deeds would give.
_TIMES = 100


def carried(
    knowledge: Knowledge, shelves: Collection[Shelf], withheld: Collection[str]
) -> Knowledge:
    """Some kinds of knowledge, less every record that holds a withheld name anywhere."""
    names = re.compile("|".join(rf"(?<![a-z]){re.escape(n)}(?![a-z])" for n in withheld) or "$^")

    def kept(shelf: Shelf, records: dict[str, Record]) -> dict[str, Record]:
        if shelf not in shelves:
            return {}
        return {key: each for key, each in records.items() if not names.search(repr(each))}

    skills = kept("skills", knowledge.library.named)
    # What calls a withheld skill could only fail.
    for name in knowledge.library.named.keys() - skills.keys():
        for caller in knowledge.library.callers(name):
            skills.pop(caller.name, None)
    facts = Facts(kept("facts", knowledge.facts.entries), kept("facts", knowledge.facts.things))
    return Knowledge(facts, Library(skills), lessons=kept("lessons", knowledge.lessons))


def every_fact(book: Rulebook) -> Knowledge:
    """What each deed takes and gives. Where things are found is still left to the agent."""
    entries: dict[str, Fact] = {}
    for deed in list_deeds(book):
        for fact in _facts_of(deed):
            entries.setdefault(fact.key, fact)
    return Knowledge(Facts(entries))


def _facts_of(deed: Deed) -> Iterator[Fact]:
    gained = {name: max(1, round(count * _TIMES)) for name, count in deed.gives.items()}
    fact = Fact(deed.verb, deed.name, needs=deed.needs, gained=gained, times=_TIMES)
    if deed.verb == "use":
        item, target = deed.needs
        yield from (replace(fact, item=i, name=t) for i in item.names for t in target.names)
    elif gained:
        yield fact
