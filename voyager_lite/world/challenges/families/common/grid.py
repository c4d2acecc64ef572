"""Distances and shortest paths on the grid of tiles."""

from collections.abc import Collection, Iterable

from voyager_lite.world.challenges.draft import Place
from voyager_lite.world.challenges.moves import Known, neighbours


def distance(one: Place, other: Place) -> int:
    """The number of steps between two places, with nothing in the way."""
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def beyond(first: Place, second: Place) -> Place:
    """The next place in a straight line through two places that are side by side."""
    return 2 * second[0] - first[0], 2 * second[1] - first[1]


def distances(
    starts: Iterable[Place], ground: Collection[Place], most: int = 999
) -> dict[Place, int]:
    """The steps over some ground to each place that is at most so far away, nearest first."""
    steps = dict.fromkeys(starts, 0)
    queue = list(steps)
    for x, y in queue:
        if steps[x, y] < most:
            for other in ((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)):
                if other in ground and other not in steps:
                    steps[other] = steps[x, y] + 1
                    queue.append(other)
    return steps


def way_back(place: Place, steps: dict[Place, int]) -> list[Place]:
    """A shortest path from a place back to a start of `distances`, without that start."""
    path = []
    while steps[place]:
        path.append(place)
        place = next(other for other in neighbours(place) if steps.get(other) == steps[place] - 1)
    return path


def dead_ends(floor: Collection[Place]) -> list[Place]:
    return [place for place in floor if sum(other in floor for other in neighbours(place)) == 1]


def places_of(known: Known, *names: str) -> list[Place]:
    return [place for place, tile in known.items() if tile.name in names]
