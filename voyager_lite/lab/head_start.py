"""An arm's initial knowledge: part of another run's knowledge, or every fact in the rulebook."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from math import log2
from typing import TypeVar

import numpy as np

from voyager_lite.lab.spec import Shelf
from voyager_lite.memory import Fact, Facts, Thing
from voyager_lite.memory.facts import DIGGING, GATHERING
from voyager_lite.records import layer_name
from voyager_lite.roles import Knowledge
from voyager_lite.skills_lib import Library
from voyager_lite.store.exports import passed_on
from voyager_lite.world import World
from voyager_lite.world.rules.deeds import Deed, list_deeds
from voyager_lite.world.rules.schema import Rulebook

Record = TypeVar("Record")
#: A fact stores totals, so a probability is stored as the expected yield of this many tries.
_TIMES = 100
_SURVEYED_SEED, _SIDE = 2**40, 600
#: Creatures are not on the map, so each is given a rarity of one in about 2**10 tiles.
_CREATURE_RARITY = 10


def carried(
    knowledge: Knowledge, shelves: Collection[Shelf], withheld: Collection[str]
) -> Knowledge:
    """The kinds of knowledge in `shelves`, without any record that mentions a withheld name."""
    names = re.compile("|".join(rf"(?<![a-z]){re.escape(n)}(?![a-z])" for n in withheld) or "$^")

    def kept(shelf: Shelf, records: dict[str, Record]) -> dict[str, Record]:
        if shelf not in shelves:
            return {}
        return {key: each for key, each in records.items() if not names.search(repr(each))}

    library = Library({skill.name: skill for skill in passed_on(knowledge)})
    skills = kept("skills", library.named)
    # A skill that calls a withheld skill would always fail, so it is dropped too.
    for name in library.named.keys() - skills.keys():
        for caller in library.callers(name):
            skills.pop(caller.name, None)
    facts = Facts(kept("facts", knowledge.facts.entries), kept("facts", knowledge.facts.things))
    state = {key: text for key, text in knowledge.state.items() if not names.search(key)}
    lessons = kept("lessons", knowledge.lessons)
    return Knowledge(facts, Library(skills), lessons=lessons, state=kept("state", state))


def every_fact(book: Rulebook) -> Knowledge:
    """Complete knowledge: each action's inputs and outputs, and each source's layer and rarity."""
    things = {thing.name: thing for thing in (*_blocks(book), *_creatures(book))}
    entries: dict[str, Fact] = {}
    for deed in list_deeds(book):
        for fact in _facts_of(deed):
            # Skip blocks that exist only when a player places them, since a search would never find
            # one.
            if fact.verb not in GATHERING or fact.name in things:
                entries.setdefault(fact.key, fact)
    for number, layer in enumerate(book.layers):
        if number and (digging := entries.get(f"mine {layer.fill}")):
            fact = Fact("reach", layer_name(number), needs=digging.needs, times=1)
            entries[fact.key] = fact
    return Knowledge(Facts(entries, things))


def _blocks(book: Rulebook) -> Iterator[Thing]:
    """Each block's layer and rarity, measured on a different seed from the one to be played."""
    world = World(book, _SURVEYED_SEED)
    maps = (world.survey(0, 0, _SIDE, _SIDE, layer).ravel() for layer in range(len(book.layers)))
    counts = np.array([np.bincount(tiles, minlength=len(world.rules.blocks)) for tiles in maps])
    for name, by_layer in zip(world.rules.blocks, counts.T, strict=True):
        layer = 0 if by_layer[0] * DIGGING >= by_layer.max() else int(by_layer.argmax())
        if name and by_layer[layer]:
            yield Thing(name, "block", layer=layer, rarity=round(log2(_SIDE**2 / by_layer[layer])))


def _creatures(book: Rulebook) -> Iterator[Thing]:
    homes = {name: each.spawn.layers for name, each in book.creatures.items() if each.spawn}
    homes |= {stroke.creature: stroke.layers for stroke in book.terrain if stroke.creature}
    for name, layers in homes.items():
        yield Thing(name, "creature", layer=min(layers), rarity=_CREATURE_RARITY)


def _facts_of(deed: Deed) -> Iterator[Fact]:
    gained = {name: max(1, round(count * _TIMES)) for name, count in deed.gives.items()}
    fact = Fact(deed.verb, deed.name, needs=deed.needs, gained=gained, times=_TIMES)
    if gained and deed.verb == "use":
        item, target = deed.needs
        yield from (replace(fact, item=item.names[0], name=name) for name in target.names)
    elif gained:
        yield fact
