"""Bitboards: sets of tiles as the bits of one integer, for searches that must be fast.

A tile's index is the number of its bit. Shifting a board moves all its tiles by a step at once.
"""

from collections.abc import Iterable

from voyager_lite.world.challenges.draft import Place

#: The bits in a row. It is wider than any room, so nothing spills over into the next row.
ROW = 26
#: What a step east, south, west or north adds to an index.
STRIDES = (1, ROW, -1, -ROW)
#: The corner of a room that is drawn from (0, 0).
DRAFT_CORNER = (-2, -2)


def corner_of(places: Iterable[Place]) -> Place:
    """The place of bit 0, which leaves a margin around some places."""
    xs, ys = zip(*places, strict=True)
    return min(xs) - 2, min(ys) - 2


def index_of(place: Place, corner: Place = DRAFT_CORNER) -> int:
    return place[0] - corner[0] + ROW * (place[1] - corner[1])


def place_at(index: int, corner: Place = DRAFT_CORNER) -> Place:
    return corner[0] + index % ROW, corner[1] + index // ROW


def board_of(places: Iterable[Place], corner: Place = DRAFT_CORNER) -> int:
    return sum(1 << index_of(place, corner) for place in set(places))


def board_at(indices: Iterable[int]) -> int:
    return sum(1 << index for index in indices)


def indices_in(board: int) -> list[int]:
    """From the highest to the lowest."""
    indices = []
    while board:
        indices.append(board.bit_length() - 1)
        board ^= 1 << indices[-1]
    return indices


def next_to(board: int) -> int:
    return board << 1 | board >> 1 | board << ROW | board >> ROW


def around(board: int) -> int:
    """Some tiles, and those next to them."""
    return board | board << 1 | board >> 1 | board << ROW | board >> ROW


def having_at(board: int, offset: int) -> int:
    """The tiles that have one of a board's tiles at an offset from them."""
    return board >> offset if offset > 0 else board << -offset


def flood_fill(board: int, free: int) -> int:
    """All the free tiles that can be walked to from some of them."""
    while (more := (board | board << 1 | board >> 1 | board << ROW | board >> ROW) & free) != board:
        board = more
    return board


def spread(board: int, ground: int, steps: int) -> int:
    """Some places, and all the ground that is at most so many steps from them."""
    for _ in range(steps):
        board |= (board << 1 | board >> 1 | board << ROW | board >> ROW) & ground
    return board
