"""A hash table of chunks. The world archives its changed chunks in one; the Bot maps in another.

Compiled code cannot allocate, so whoever calls it keeps the table `roomy`.
"""

import numpy as np

from voyager_lite.world.engine.jit import blank, helper, kernel
from voyager_lite.world.engine.layout import CHUNK, CHUNK_AREA, NONE, PAGE, SPAN, Array
from voyager_lite.world.engine.rng import scramble

_EMPTY = 0
#: The most pages that one tick can add.
_PER_TICK = SPAN * SPAN
FIRST_SIZE = 16


@helper
def _key(x: int, y: int, layer: int) -> int:
    return (1 << 62) | (x // CHUNK & 0xFFFFFFF) << 32 | (y // CHUNK & 0xFFFFFFF) << 4 | layer


@helper
def _probe(pages: Array, key: int) -> int:
    """Where the key is, or where it would go."""
    last = len(pages) - 1
    index = scramble(0, key) & last
    while pages[index].key != key and pages[index].key != _EMPTY:
        index = (index + 1) & last
    return index


@helper
def find_page(pages: Array, x: int, y: int, layer: int) -> int:
    """The index of the page that holds a tile, or NONE."""
    index = _probe(pages, _key(x, y, layer))
    return NONE if pages[index].key == _EMPTY else index


@helper
def add_page(pages: Array, x: int, y: int, layer: int, fill: int) -> int:
    key = _key(x, y, layer)
    index = _probe(pages, key)
    pages[index].key = key
    for i in range(CHUNK_AREA):
        pages[index].cells[i] = fill
    return index


@helper
def clear(pages: Array) -> None:
    for index in range(len(pages)):
        pages[index].key = _EMPTY


@helper
def roomy(size: int, used: int) -> bool:
    """Whether a table can take another tick's pages and stay quick."""
    return (used + _PER_TICK) * 8 <= size * 7


@kernel
def copy_pages(source: Array, target: Array) -> None:
    for index in range(len(source)):
        if source[index]["key"] != _EMPTY:
            target[_probe(target, source[index]["key"])] = source[index]


def table_of(pages: Array, used: int) -> Array:
    """A roomy table that holds the `used` pages found among `pages`."""
    size = FIRST_SIZE
    while not roomy(size, used):
        size *= 2
    table = blank(size, PAGE)
    if used:
        copy_pages(pages, table)
    return table


def packed(pages: Array) -> Array:
    """The pages in use, in an order that does not depend on the table's size."""
    used = pages[pages["key"] != _EMPTY]
    return used[np.argsort(used["key"])]
