"""Sets of places in a full-size room as the bits of one number, which a search can move at once."""

from collections.abc import Iterable

from voyager_lite.world.challenges.draft import Place

#: The bits in a row. It is wider than any room, so nothing spills over into the next row.
ROW = 26


def corner_of(places: Iterable[Place]) -> Place:
    """The place of bit 0, which leaves a margin around some places."""
    xs, ys = zip(*places, strict=True)
    return min(xs) - 2, min(ys) - 2


def index_of(place: Place, corner: Place) -> int:
    return place[0] - corner[0] + ROW * (place[1] - corner[1])


def place_at(index: int, corner: Place) -> Place:
    return corner[0] + index % ROW, corner[1] + index // ROW


def board_of(places: Iterable[Place], corner: Place) -> int:
    return sum(1 << index_of(place, corner) for place in set(places))


def indices_in(board: int) -> list[int]:
    indices = []
    while board:
        indices.append(board.bit_length() - 1)
        board ^= 1 << indices[-1]
    return indices


def next_to(board: int) -> int:
    return board << 1 | board >> 1 | board << ROW | board >> ROW


def spread(board: int, ground: int, steps: int) -> int:
    """Some places, and all the ground that is at most so many steps from them."""
    for _ in range(steps):
        board |= (board << 1 | board >> 1 | board << ROW | board >> ROW) & ground
    return board
