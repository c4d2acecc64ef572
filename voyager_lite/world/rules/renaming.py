"""Invented words, and a rulebook with every word replaced by one."""

import itertools
import random
import re
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from voyager_lite.errors import BadInput
from voyager_lite.world.rules.fields import Entry
from voyager_lite.world.rules.schema import Rulebook

#: The middle pairs can be pronounced, but English has no words of this shape with them.
SOUNDS = ("bdfgklmnprstvz", "aeiou", ("kv", "zv", "dz", "gv", "zr", "vk", "zg", "vd", "zb", "vz"))
ENDINGS = ("aeiou", "klmnrt")
WORD, NAME = re.compile(r"[a-z0-9]+"), re.compile(r"[a-z0-9_]+")
#: These fields hold the engine's own words, prose or drawings. `renamed` is dealt with by itself.
_NOT_NAMES = {
    "look", "form", "behaviour", "texts", "does", "family", "measure", "facing", "rows", "renamed",
}  # fmt: skip


def word_maker(book: Rulebook, rng: random.Random) -> Callable[[], str]:
    """A function that gives a new word at each call, never one that is in the rulebook."""
    taken = set(WORD.findall(book.model_dump_json(exclude_defaults=True)))
    words = [w for w in map("".join, itertools.product(*SOUNDS, *ENDINGS)) if w not in taken]
    rng.shuffle(words)

    def invent() -> str:
        if not words:
            raise BadInput("This rulebook has more words than can be invented.")
        return words.pop()

    return invent


def rename(book: Rulebook, rng: random.Random, whole_names: bool = False) -> Rulebook:
    """The same world in another language. A word is replaced alike wherever it occurs.

    With `whole_names`, each name becomes one word of its own, so that no name hints at another.
    """
    unit = NAME if whole_names else WORD
    invented: dict[str, str] = defaultdict(word_maker(book, rng))
    return respell(book, lambda name: unit.sub(lambda found: invented[found[0]], name))


def respell(book: Rulebook, spell: Callable[[str], str]) -> Rulebook:
    """The same world with `spell(name)` for each name. Different names must stay different."""

    def translate(value: Any) -> Any:
        if isinstance(value, str):
            return NAME.sub(lambda found: spell(found[0]), value)
        if isinstance(value, list | tuple):
            return [translate(part) for part in value]
        if isinstance(value, dict):
            return {translate(key): translate(part) for key, part in value.items()}
        if isinstance(value, Entry):
            return {key: part if key in _NOT_NAMES else translate(part) for key, part in value}
        return value

    tables = translate(book)
    # Results are reported by milestone, so those keep their names.
    tables["milestones"] = dict(zip(book.milestones, tables["milestones"].values(), strict=True))
    if book.mechanics:
        named = (book.meters, book.blocks, book.creatures, book.signals, book.reactions)
        things = itertools.chain(book.item_names(), *named)
        earlier = book.mechanics.renamed or {name: name for name in things}
        tables["mechanics"]["renamed"] = {first: translate(now) for first, now in earlier.items()}
    return Rulebook.model_validate(tables)
