"""Variants of a rulebook, in which what an agent knew beforehand is of less use."""

import random

from pydantic import ValidationError

from voyager_lite.errors import BadInput
from voyager_lite.world.rules import growing, renaming, rewiring
from voyager_lite.world.rules.references import MAX_ITEMS, find_mistakes
from voyager_lite.world.rules.schema import Rulebook


def generate(
    book: Rulebook,
    *,
    rename: bool = False,
    scramble: bool = False,
    rewire: bool = False,
    grow: int = 0,
    seed: int = 0,
) -> Rulebook:
    """A variant in which everything that was obtainable still is, and so is all that is new.

    Each step has its own random numbers, so asking for one does not change what another does.
    """
    room = MAX_ITEMS - len(book.item_names())
    if not 0 <= grow <= room:
        raise BadInput(f"This rulebook can grow by 0 to {room:,} items, not by {grow:,}.")
    book = _without_drawn_rooms(book)
    try:
        if rewire:
            book = rewiring.rewire(book, random.Random(f"rewire {seed}"))
        if grow:
            book = growing.grow(book, grow, random.Random(f"grow {seed}"))
        if rename or scramble:
            book = renaming.rename(book, random.Random(f"rename {seed}"), whole_names=scramble)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise BadInput(f"The variant would pass a limit. {where}: {first['msg']}.") from None
    if mistakes := find_mistakes(book):
        raise BadInput(f"The variant would pass a limit: {mistakes[0].problem}")
    return book


def _without_drawn_rooms(book: Rulebook) -> Rulebook:
    """Rooms that families drew suit the old constants, so they are left to be drawn again."""
    drawn = {name: each for name, each in book.structures.items() if each.rooms}
    stale = {room for each in drawn.values() for layout in each.layouts for room in layout}
    undrawn = {name: each.model_copy(update={"layouts": []}) for name, each in drawn.items()}
    rooms = {name: room for name, room in book.rooms.items() if name not in stale}
    return book.model_copy(update={"structures": book.structures | undrawn, "rooms": rooms})
