"""Shapes that many families draw their rooms from."""

import random

from voyager_lite.errors import BadInput
from voyager_lite.world.challenges.draft import STEPS, Draft, Place, area, beside


def hall(room: Draft, width: int, height: int, floor: str | None = None) -> list[Place]:
    """A rectangle from (0, 0), entered somewhere on its west side and left on its east."""
    places = area(0, 0, width - 1, height - 1)
    room.put(places, floor)
    room.start((0, room.rng.randrange(height)))
    room.exit((width, room.rng.randrange(height)))
    return places


def winding_path(rng: random.Random, length: int, bends: bool = True) -> list[Place]:
    """A corridor that starts eastward from (0, 0), fits a room, and never touches itself."""
    for _ in range(10_000):
        path, (dx, dy) = [(0, 0)], STEPS["east"]
        while len(path) < length:
            for _ in range(rng.randint(2, 6) if bends else length):
                path.append((path[-1][0] + dx, path[-1][1] + dy))
            dx, dy = rng.choice([(-dy, dx), (dy, -dx)])
        path = path[:length]
        places, (xs, ys) = set(path), zip(*path, strict=True)
        touches = sum(other in places for place in path for other in beside(place))
        fits = max(max(xs) - min(xs), max(ys) - min(ys)) < 21
        if fits and len(places) == length and touches == 2 * (length - 1):
            return path
    raise BadInput(f"no corridor of {length} tiles fits in a room.")


def corridor(room: Draft, length: int, bends: bool = True, floor: str | None = None) -> list[Place]:
    """A corridor from the start to the exit. Returns its places in order, without the exit."""
    *path, door = winding_path(room.rng, length + 1, bends)
    room.put(path, floor)
    room.start(path[0])
    room.exit(door)
    return path


def maze(rng: random.Random, columns: int, rows: int) -> list[Place]:
    """The floor of a maze with no loops. Its junctions are at even coordinates, from (0, 0)."""
    floor, trail = {(0, 0): None}, [(0, 0)]
    while trail:
        x, y = trail[-1]
        ways = [
            (dx, dy)
            for dx, dy in STEPS.values()
            if 0 <= x + 2 * dx < 2 * columns and 0 <= y + 2 * dy < 2 * rows
            if (x + 2 * dx, y + 2 * dy) not in floor
        ]
        if ways:
            dx, dy = rng.choice(ways)
            trail.append((x + 2 * dx, y + 2 * dy))
            floor |= {(x + dx, y + dy): None, trail[-1]: None}
        else:
            trail.pop()
    return list(floor)
