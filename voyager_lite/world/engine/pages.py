"""A hash table of chunks. The world archives its changed chunks in one; the Bot maps in another.

Compiled code cannot allocate, so whoever calls it keeps the table `roomy`.
"""

import numpy as np

from voyager_lite.world.engine.jit import blank, helper, kernel
from voyager_lite.world.engine.layout import CHUNK, CHUNK_AREA, NONE, PAGE, SPAN, Array, Row, State
from voyager_lite.world.engine.rng import scramble
from voyager_lite.world.engine.simd import prefetch

_EMPTY = 0
#: The most pages of blocks that one tick can add.
PER_TICK = SPAN * SPAN
_FIRST_SIZE = 16


@helper
def chunk_key(x: int, y: int, layer: int) -> int:
    """The key of the chunk that holds a tile."""
    return (1 << 62) | (x // CHUNK & 0xFFFFFFF) << 32 | (y // CHUNK & 0xFFFFFFF) << 4 | layer


@helper
def subkey(key: int, number: int) -> int:
    """A key for something that belongs to another key. It is no chunk's key."""
    return (1 << 61) | scramble(key, number) & ((1 << 61) - 1)


@helper
def _first_slot(pages: Array, key: int) -> int:
    return scramble(0, key) & (len(pages) - 1)


@helper
def _probe(pages: Array, key: int) -> int:
    """Where the key is, or where it would go."""
    index, last = _first_slot(pages, key), len(pages) - 1
    while pages[index].key != key and pages[index].key != _EMPTY:
        index = (index + 1) & last
    return index


@helper
def find_page(pages: Array, key: int) -> int:
    """The index of a page, or NONE."""
    index = _probe(pages, key)
    return NONE if pages[index].key == _EMPTY else index


@helper
def prefetch_page(pages: Array, key: int) -> None:
    """Start reading where a search for a key will begin."""
    prefetch(pages, _first_slot(pages, key), 0, 1)


@helper
def add_page(pages: Array, key: int, fill: int) -> int:
    index = _probe(pages, key)
    pages[index].key = key
    for i in range(CHUNK_AREA):
        pages[index].cells[i] = fill
    return index


@helper
def archive_page(world: State, archive: Array, key: int) -> Row:
    """The page of a world's archive that has a key. If there is none, one of zeros is added."""
    index = find_page(archive, key)
    if index == NONE:
        index = add_page(archive, key, 0)
        world.n_pages += 1
    return archive[index]


@helper
def clear(pages: Array) -> None:
    for index in range(len(pages)):
        pages[index].key = _EMPTY


@helper
def roomy(size: int, used: int, per_tick: int) -> bool:
    """Whether a table can take another tick's pages and stay quick."""
    return (used + per_tick) * 8 <= size * 7


@kernel
def copy_pages(source: Array, target: Array) -> None:
    for index in range(len(source)):
        if source[index]["key"] != _EMPTY:
            target[_probe(target, source[index]["key"])] = source[index]


def size_for(used: int, per_tick: int) -> int:
    size = _FIRST_SIZE
    while not roomy(size, used, per_tick):
        size *= 2
    return size


def table_of(pages: Array, used: int, per_tick: int = PER_TICK) -> Array:
    """A roomy table that holds the `used` pages found among `pages`."""
    table = blank(size_for(used, per_tick), PAGE)
    if used:
        copy_pages(pages, table)
    return table


def packed(pages: Array) -> Array:
    """The pages in use, in an order that does not depend on the table's size."""
    used = pages[pages["key"] != _EMPTY]
    return used[np.argsort(used["key"])]
