"""Sets of tiles as the bits of a number, for searches that must flood a small room very often."""

from collections.abc import Iterable, Iterator

from voyager_lite.world.challenges.draft import Place

#: A row is wider than any such room, so that a step sideways never wraps round.
ROW = 14
#: What a step each way adds to a tile's number.
STRIDES = (1, ROW, -1, -ROW)


def number(place: Place, corner: Place = (0, 0)) -> int:
    """The number of a tile. Two spare rows keep the numbers of its surroundings positive."""
    return place[0] - corner[0] + (place[1] - corner[1] + 2) * ROW


def place_of(tile: int, corner: Place = (0, 0)) -> Place:
    return corner[0] + tile % ROW, corner[1] + tile // ROW - 2


def board(tiles: Iterable[int]) -> int:
    return sum(1 << tile for tile in tiles)


def tiles_of(tiles: int) -> Iterator[int]:
    while tiles:
        lowest = tiles & -tiles
        yield lowest.bit_length() - 1
        tiles ^= lowest


def around(tiles: int) -> int:
    """Some tiles, and those beside them."""
    return tiles | tiles << 1 | tiles >> 1 | tiles << ROW | tiles >> ROW


def spread(tiles: int, free: int) -> int:
    """All that can be walked to from some tiles."""
    while (more := (tiles | tiles << 1 | tiles >> 1 | tiles << ROW | tiles >> ROW) & free) != tiles:
        tiles = more
    return tiles


def beside_by(tiles: int, offset: int) -> int:
    """The tiles that have one of some tiles at an offset from them."""
    return tiles >> offset if offset > 0 else tiles << -offset
