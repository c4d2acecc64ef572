"""The names that a user's goals may use under a rulebook."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import get_args

from voyager_lite.parsing.names import match, words
from voyager_lite.parsing.vocabulary import Vocabulary
from voyager_lite.records import layer_name
from voyager_lite.records.policies import SIDES
from voyager_lite.world.rules.deeds import Deed, list_deeds
from voyager_lite.world.rules.rooms import Way
from voyager_lite.world.rules.schema import Rulebook

#: What programs say to the basic Bot, besides the world's names.
_BASIC_BOT_WORDS = {*SIDES, *get_args(Way), "exit", "unseen", "met"}


def words_of(book: Rulebook) -> set[str]:
    """Every word of the world's names. With them, the scan tells a name from a sentence."""
    names = {*vocabulary_of(book).everything, *book.meters, *book.place}
    names |= _BASIC_BOT_WORDS if book.mechanics else set()
    return {word for name in names for word in words(name)}


def vocabulary_of(book: Rulebook) -> Vocabulary:
    deeds, items = list_deeds(book), frozenset(book.item_names())
    names = {
        verb: frozenset(deed.name for deed in deeds if deed.verb == verb)
        for verb in ("mine", "attack", "place", "eat", "equip", "sleep", "smelt")
    }
    natural = {layer.fill for layer in book.layers} | {stroke.block for stroke in book.terrain}
    layers = map(layer_name, range(len(book.layers)))
    names |= {
        "get": items.union(book.world.achievements),
        "hold": items,
        "mine": names["mine"] & natural,
        "use": frozenset({*book.blocks, *book.creatures}),
        "reach": frozenset({*book.biome_names(), *layers}),
        "build": frozenset(d.name for d in deeds if d.verb == "place" and d.leaves == d.name),
    }
    # A structure is checked by sight, so all of it must be in view from any tile beside it.
    width, height = book.world.view
    everything = dict.fromkeys((*book.item_names(), *book.blocks, *book.creatures))
    return Vocabulary(
        names,
        book.world.stack,
        (width // 2, height // 2),
        kinds=_kinds(book, deeds, [*everything, *book.biome_names()]),
        products=_products(deeds),
        slots={name: item.slot for name, item in book.items.items() if item.slot},
        tools=frozenset(name for name, item in book.items.items() if item.durability),
        meters=frozenset(book.meters),
    )


def _kinds(
    book: Rulebook, deeds: Sequence[Deed], names: Iterable[str]
) -> dict[str, tuple[str, ...]]:
    """Categories of names: tags, names that share a last word, and those of one material."""
    by_last_word: dict[str, list[str]] = defaultdict(list)
    tagged = (name for members in book.tags.values() for name in members)
    for name in dict.fromkeys((*tagged, *names)):  # a tag lists its most basic member first
        by_last_word[words(name)[-1]].append(name)
    families = {word: tuple(alike) for word, alike in by_last_word.items() if len(alike) > 1}
    kinds = {tag: tuple(members) for tag, members in book.tags.items()}
    kinds = {tag: members for tag, members in kinds.items() if not match(tag, families)} | families
    for material, stuff in _materials(deeds).items():
        varieties = {name.rpartition("_")[0] for name in stuff} - {""}
        for word, alike in families.items():
            if members := tuple(name for name in alike if name.rpartition("_")[0] in varieties):
                kinds.setdefault(f"{material}_{word}", members)
        # By itself, the material means what its varieties are made from.
        makers = (deed for deed in deeds if deed.verb == "craft" and deed.name in stuff)
        if sources := tuple(name for deed in makers for name in deed.names_of("input")):
            kinds.setdefault(material.removesuffix("en"), sources)
    return kinds


def _materials(deeds: Sequence[Deed]) -> dict[str, tuple[str, ...]]:
    """If every recipe for a "WORD_something" takes any of one tag, WORD is that tag's material."""
    choices: dict[str, list[set[tuple[str, ...]]]] = defaultdict(list)
    for deed in deeds:
        if deed.verb == "craft" and "_" in deed.name:
            inputs = {need.names for need in deed.needs if need.role == "input"}
            choices[words(deed.name)[0]].append({names for names in inputs if len(names) > 1})
    shared = {word: set.intersection(*each) for word, each in choices.items() if len(each) > 1}
    return {word: min(tags) for word, tags in shared.items() if tags}


def _products(deeds: Sequence[Deed]) -> dict[str, str]:
    """What each input smelts into, if it has only one product and one input makes one of it."""
    made: dict[str, set[str]] = defaultdict(set)
    for deed in (deed for deed in deeds if deed.verb == "smelt"):
        counts = [need.count for need in deed.needs if need.role == "input"]
        for name in deed.names_of("input"):
            made[name].add(deed.name if counts == [deed.gives[deed.name]] else "")
    products = {name: min(each) for name, each in made.items() if len(each) == 1 and all(each)}
    mined = (deed for deed in deeds if deed.verb == "mine" and len(deed.gives) == 1)
    drops = ((deed.name, drop) for deed in mined for drop in deed.gives)
    return {block: products[drop] for block, drop in drops if drop in products} | products
