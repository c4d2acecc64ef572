"""The top levels of `boulders`: Sokoban with too many boulders to search push by push.

Both the drawing and the solution work backward from the solved room, and pull each boulder the
whole way in one go. What is hard is to choose the order, and where each boulder goes.
Tiles are indices, and sets of them are bitboards.
"""

import random

from voyager_lite.world.challenges.draft import Draft, Place, area
from voyager_lite.world.challenges.families.common.bitboards import (
    ROW,
    STRIDES,
    board_at,
    flood_fill,
    having_at,
    index_of,
    place_at,
)

#: The tiles that a boulder is pulled over, in order, and where the player can then walk.
Pull = tuple[list[int], int]


def pulls(boulder: int, reach: int, free: int) -> list[Pull]:
    """Every way to pull one boulder, shortest first. `free` includes the boulder's own tile."""
    found, seen = [([boulder], reach)], {(boulder, reach)}
    for path, reach in found:
        for stride in STRIDES:
            to = path[-1] + stride
            if reach >> to & 1 and reach >> to + stride & 1:
                then = flood_fill(1 << to + stride, free ^ 1 << to)
                if (to, then) not in seen:
                    seen.add((to, then))
                    found.append(([*path, to], then))
    return found


def draw_warehouse(room: Draft, side: int, count: int) -> tuple[list[Place], list[Place]]:
    """Returns the places of the boulders and of the plates. All are in view from the start."""
    rng, square, start = room.rng, area(0, 0, side - 1, side - 1), (side // 2, side // 2)
    while True:
        last = (side - 1, rng.randrange(side))
        tiles = [index_of(place) for place in square if place not in (last, start)]
        rng.shuffle(tiles)
        floor = flood_fill(
            1 << index_of(last), board_at([*tiles[side + 2 :], index_of(last), index_of(start)])
        )
        plates = [tile for tile in tiles if floor >> tile & 1][: count + 3]
        pulled, reach = _pull_apart(rng, floor, plates, index_of(last))
        if len(pulled) >= count and reach >> index_of(start) & 1:
            break
    floor ^= board_at(plate for plate in plates if plate not in pulled)
    room.put(square, "glass", fixed=True)
    room.put([place for place in square if floor >> index_of(place) & 1], "flagstone", fixed=True)
    room.start(start)
    room.exit((side, last[1]))
    return list(map(place_at, pulled.values())), list(map(place_at, pulled))


def _pull_apart(
    rng: random.Random, floor: int, plates: list[int], player: int
) -> tuple[dict[int, int], int]:
    """Pull boulders far from their plates. Returns where each went, and where the player can go."""
    pulled: dict[int, int] = {}
    free = floor ^ board_at(plates)
    reach = flood_fill(1 << player, free)

    def score(pull: Pull) -> tuple[bool, float]:
        keeps_room = pull[1].bit_count() >= reach.bit_count() - 2
        return keeps_room, len(pull[0]) * rng.random()

    while True:
        for plate in (plate for plate in plates if plate not in pulled):
            ways = [
                way for way in pulls(plate, reach, free | 1 << plate) if way[0][-1] not in plates
            ]
            path, then = max(ways, key=score, default=([], 0))
            if 2 * then.bit_count() >= reach.bit_count():
                pulled[plate], reach = path[-1], then
                free ^= board_at([plate, path[-1]])
                break
        else:
            return pulled, reach


def can_be_cleared(boulders: int, targets: int, reach: int, free: int, stand: int) -> bool:
    """Whether all the boulders could be moved in turn, if each vanished on reaching any target.

    A move needs the tile that is `stand` strides from the boulder: -1 to push, and 2 to pull.
    """
    while boulders:
        reach, loose = flood_fill(reach, free), 0
        for stride in STRIDES:
            loose |= boulders & having_at(free, stride) & having_at(reach, stand * stride)
        at_best = flood_fill(reach, free | loose)
        east, south, west, north = (at_best & having_at(at_best, stand * n) for n in STRIDES)
        before, leads_to_target = 0, targets & at_best
        while before != leads_to_target:
            before = leads_to_target
            leads_to_target |= east & leads_to_target >> 1 | west & leads_to_target << 1
            leads_to_target |= south & leads_to_target >> ROW | north & leads_to_target << ROW
        if not (cleared := loose & leads_to_target):
            return False
        boulders, free = boulders ^ cleared, free | cleared
    return True


def plan_paths(
    floor: int, plates: list[int], boulders: list[int], start: int, last: int
) -> list[list[int]]:
    """The path of each boulder to a plate, in the order that they must be pushed.

    Pull greedily from plates to the boulders' first places, but never so as to wall off what is
    left. When stuck, restart with a higher priority for the plates and places that were left.
    """
    rng, urgency = random.Random(0), dict.fromkeys(plates + boulders, 0.0)
    cache: dict[tuple[int, int, int], list[Pull]] = {}
    first_free = floor ^ board_at(boulders)

    def priority(tile: int) -> float:
        return -urgency[tile] - rng.random()

    def next_pull() -> Pull | None:
        plates_left, places_left = board_at(full), board_at(empty)
        for plate in sorted(full, key=priority):
            if (key := (plate, reach, free)) not in cache:
                cache[key] = pulls(plate, reach, free | 1 << plate)
            ways = [way for way in cache[key] if way[0][-1] in empty]
            for path, then in sorted(ways, key=lambda way: priority(way[0][-1])):
                left, lacking = plates_left ^ 1 << plate, places_left ^ 1 << path[-1]
                if can_be_cleared(lacking, left, 1 << start, first_free, -1) and can_be_cleared(
                    left, lacking, then, free ^ board_at([plate, path[-1]]), 2
                ):
                    return path, then
        return None

    while True:
        full, empty, plan = set(plates), set(boulders), list[list[int]]()
        free = floor ^ board_at(plates)
        reach = flood_fill(1 << last, free)
        while pull := next_pull():
            path, reach = pull
            full.remove(path[0])
            empty.remove(path[-1])
            free ^= board_at([path[0], path[-1]])
            plan.insert(0, path[::-1])
        if not full and reach >> start & 1:
            return plan
        for tile in urgency:
            is_left = tile in full or tile in empty
            urgency[tile] = 0.9 * urgency[tile] + (2 * rng.random() if is_left else 0)
