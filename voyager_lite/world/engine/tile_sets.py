"""Sets of the window's tiles, each a `TILE_SET`."""

from voyager_lite.world.engine.jit import helper
from voyager_lite.world.engine.layout import WINDOW, Row
from voyager_lite.world.engine.simd import highest_bit


@helper
def add(tiles: Row, at: int) -> None:
    tiles.bits[at // WINDOW] |= 1 << at % WINDOW
    tiles.rows |= 1 << at // WINDOW


@helper
def discard(tiles: Row, at: int) -> None:
    tiles.bits[at // WINDOW] &= ~(1 << at % WINDOW)
    if not tiles.bits[at // WINDOW]:
        tiles.rows &= ~(1 << at // WINDOW)


@helper
def pop(tiles: Row) -> int:
    """Take a tile out of a set that is not empty."""
    y = highest_bit(tiles.rows)
    at = y * WINDOW + highest_bit(tiles.bits[y])
    discard(tiles, at)
    return at


@helper
def move_all(source: Row, target: Row) -> None:
    target.rows |= source.rows
    while source.rows:
        y = highest_bit(source.rows)
        target.bits[y] |= source.bits[y]
        source.bits[y] = 0
        source.rows ^= 1 << y


@helper
def empty(tiles: Row) -> None:
    while tiles.rows:
        pop(tiles)
