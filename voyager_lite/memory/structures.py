"""What a visit to a structure teaches.

Passing a structure is a deed like any other, named after its entrance: it requires the kit that
its rooms were made for, and it gives the loot.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from voyager_lite.records import Event, Need

if TYPE_CHECKING:
    from voyager_lite.memory.facts import Fact

#: The verbs of the events that name a structure's entrance.
VISITING = ("enter", "pass", "loot")


def after_visit(fact: "Fact", event: Event) -> "Fact":
    """The fact about a structure, updated by one event. Its `refusals` count the visits begun."""
    if event.verb == "enter":
        # Layouts differ, so keep the most of each item that any has called for.
        kit = _counts(fact.needs) | _counts(event.needs)
        needs = tuple(Need("input", (item,), count) for item, count in kit.items())
        return replace(fact, needs=needs, refusals=fact.refusals + event.times)
    if event.verb == "pass":
        return replace(fact, times=fact.times + event.times)
    loot = Counter({item: count * event.times for item, count in event.gained.items()})
    return replace(fact, gained=dict(Counter(fact.gained) + loot))


def with_spares(kit: Iterable[Need]) -> tuple[Need, ...]:
    """What to bring. The next layout may be larger, so twice as much of all but single items."""
    return tuple(replace(need, count=2 * need.count) if need.count > 1 else need for need in kit)


def _counts(needs: Iterable[Need]) -> Counter[str]:
    return Counter({need.names[0]: need.count for need in needs})
