"""The rooms that circuits are built in: corridors with niches, rings and halls."""

import random
from collections.abc import Iterable, Sequence
from itertools import product

from voyager_lite.world.challenges.draft import Draft, Place, area, beside
from voyager_lite.world.challenges.shapes import winding_path
from voyager_lite.world.rules.rooms import ROOM_SIDE

#: A recess in a wall: the tile that it opens onto, and then its own tiles, going inward.
Niche = list[Place]


def cut_niches(
    rng: random.Random, floor: Sequence[Place], wanted: Iterable[tuple[Sequence[Place], int]]
) -> list[Niche] | None:
    """A niche for each of `wanted`: the tiles that it may open onto, and its depth.

    Each opens onto a tile of its own, and touches nothing else. None if they do not fit.
    """
    taken, niches = set(floor), list[Niche]()
    for places, depth in wanted:
        options = [
            [(x + n * (next_x - x), y + n * (next_y - y)) for n in range(depth + 1)]
            for x, y in places
            if all(niche[0] != (x, y) for niche in niches)
            for next_x, next_y in beside((x, y))
            if (next_x, next_y) not in taken
        ]
        rng.shuffle(options)
        for niche in options:
            touched = {other for place in niche[1:] for other in beside(place)}
            if touched & taken == {niche[0]}:
                niches.append(niche)
                taken.update(niche)
                break
        else:
            return None
    xs, ys = zip(*taken, strict=True)
    return niches if max(max(xs) - min(xs), max(ys) - min(ys)) < ROOM_SIDE - 2 else None


def corridor_to_lamp(
    room: Draft, length: int, depths: Sequence[int], bends: bool, clearance: int = 1
) -> tuple[list[Place], list[Niche]]:
    """A corridor that ends straight at output 1, with the exit beside it and a niche of each depth.

    The niches are at least `clearance` tiles from any bend.
    """
    while True:
        *path, lamp = winding_path(room.rng, length + 1, bends)
        runs = openings(path, clearance)
        wanted = [([path[-1]], 1), *((runs, depth) for depth in depths)]
        if is_straight([*path[-2:], lamp]) and (cut := cut_niches(room.rng, [*path, lamp], wanted)):
            break
    room.put([*path, *(place for niche in cut for place in niche)])
    room.put(lamp, "redstone_lamp", output=1)
    room.start(path[0])
    room.exit(cut[0][-1])
    return path, cut[1:]


def openings(path: Sequence[Place], clearance: int = 1) -> list[Place]:
    """Where niches can go: every other tile of a corridor, away from its bends and its ends."""
    return [
        path[n]
        for n in range(2, len(path) - 2, 2)
        if is_straight(path[n - clearance : n + clearance + 1])
    ]


def is_straight(places: Sequence[Place]) -> bool:
    return any(len(set(coordinates)) == 1 for coordinates in zip(*places, strict=True))


def ring(rng: random.Random, shortest: int, longest: int) -> tuple[list[Place], list[Place]]:
    """A corridor around a rectangle, in order from (0, 0) eastward; and the whole rectangle."""
    sizes = [
        (x, y) for x, y in product(range(2, 13), repeat=2) if shortest <= 2 * (x + y) <= longest
    ]
    right, bottom = rng.choice(sizes)
    there = area(0, 0, right, 0) + area(right, 1, right, bottom - 1)
    back = [(right - x, bottom - y) for x, y in there]
    return there + back, area(0, 0, right, bottom)


def hall_with_ports(
    room: Draft, width: int, height: int, inputs: Sequence[int], outputs: Sequence[int]
) -> None:
    """A rectangle with levers in its west wall, and lamps and the exit in its east wall.

    The ports are in the order given, from north to south, each in its own stretch of the wall.
    """
    rng = room.rng

    def rows(count: int) -> list[int]:
        return [
            rng.randrange(n * height // count, (n + 1) * height // count - 1) for n in range(count)
        ]

    room.put(area(0, 0, width - 1, height - 1))
    for port, y in zip(inputs, rows(len(inputs)), strict=True):
        room.put((-1, y), "lever", input=port)
    for port, y in zip(outputs, rows(len(outputs)), strict=True):
        room.put((width, y), "redstone_lamp", output=port)
    room.start((0, rng.randrange(height)))
    room.exit(rng.choice([p for p in area(width, 0, width, height - 1) if p not in room.tiles]))


def numbers(rng: random.Random, count: int) -> list[int]:
    """The port numbers from 1 to `count`, in a random order."""
    return rng.sample(range(1, count + 1), count)


def subsets(ports: Sequence[int]) -> list[list[int]]:
    """Every pattern of some inputs, as the list of those that are on."""
    return [
        sorted(port for n, port in enumerate(ports) if pattern >> n & 1)
        for pattern in range(2 ** len(ports))
    ]


def settling_time(room: Draft, repeaters: int, torches: int = 0) -> int:
    """Ticks in which a change gets through so many parts in a row, and to a lamp."""
    return 4 + repeaters * room.delay("repeater_on") + torches * room.delay("torch_off")
