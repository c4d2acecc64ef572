"""The rooms of `firebreak` in which several fires can only just be stopped in time."""

import random

from voyager_lite.world.challenges.draft import Draft, Place, area, beside
from voyager_lite.world.challenges.families.common.grid import distances
from voyager_lite.world.challenges.families.puzzles.firebreak_planner import (
    Method,
    approaches,
    by_hand,
    plan_cuts,
    threat_of,
    walk_up_to,
    with_flint,
)

#: All of the floor is in view from its middle, where the player starts.
FLOOR = area(-5, -5, 5, 5)
START = (0, 0), (1, 0)
#: So many trees before each bale can be cut. The others are fixed.
LOOSE = 2

#: A fire, a line of trees, and a bale.
Trail = list[Place]


def _grow_trail(rng: random.Random, end: list[Place], length: int, space: set[Place]) -> Trail:
    """Grow a trail back from its bale and its last tree. It is empty if there is no space."""
    trail = list(end)
    while len(trail) < length:
        ahead = [place for place in beside(trail[-1]) if place in space]
        ahead = [p for p in ahead if sum(other in trail for other in [p, *beside(p)]) == 1]
        if not ahead:
            return []
        # Keeping to the edge leaves the middle for the player.
        trail.append(max(ahead, key=lambda p: max(abs(p[0]), abs(p[1])) + 2 * rng.random()))
    return trail[::-1]


def _plant_round(rng: random.Random, cuts: int, pace: int) -> list[Trail]:
    """Play a random round of cuts. Each gets a trail that is long enough to leave time for it."""
    pose, tick, trails = START, 0, list[Trail]()
    ground, space = set(FLOOR), set(FLOOR) - {START[0]}
    while len(trails) < cuts:
        nearby = [place for place in distances([pose[0]], ground, 6) if place in space]
        for tree in rng.sample(nearby, len(nearby)):
            end = [rng.choice(beside(tree)), tree]
            if end[0] not in space:
                continue
            steps = distances([pose[0]], ground.difference(end), 6)
            ticks, side = min(approaches(pose, steps, tree), default=(0, None))
            if side is None:
                continue
            done, walk = tick + ticks + 2, walk_up_to((side, tree), steps)
            length = done // pace + rng.randint(2, 3) + (1 if done < pace else 0)
            if trail := _grow_trail(rng, end, length, space.difference(walk)):
                break
        else:
            return []
        trails.append(trail)
        ground -= set(trail) - {tree}
        space.difference_update(trail, walk, *map(beside, trail))
        pose, tick = (side, tree), done
    return trails


def _can_be_saved(trails: list[Trail], pace: int, method: Method) -> bool:
    threats = [threat_of(trail[1:], trail[-1 - LOOSE : -1], pace) for trail in trails]
    return bool(plan_cuts(START, set(FLOOR).difference(*trails), threats, pace, method))


def _tighten(trails: list[Trail], pace: int) -> bool:
    """Move fires closer to their bales, for as long as the room can still be solved.

    Returns whether it is then tight: it cannot be solved with no flint, or with a faster fire.
    """
    for trail in trails:
        while len(trail) > 3:
            fire = trail.pop(0)
            if not _can_be_saved(trails, pace, with_flint):
                trail.insert(0, fire)
                break
    return not (_can_be_saved(trails, pace, by_hand) or _can_be_saved(trails, pace - 1, with_flint))


def draw_trails(room: Draft, count: int) -> None:
    rng, pace = room.rng, room.delay("ignite")
    while True:
        trails = _plant_round(rng, count, pace)
        ground = distances([START[0]], set(FLOOR).difference(*trails))
        doors = [(6, y) for x, y in ground if x == 5]
        if trails and doors and _tighten(trails, pace):
            break
    room.put(FLOOR, "flagstone", fixed=True)
    for fire, *trees, bale in trails:
        room.put(fire, "fire", fixed=True)
        room.put(trees, "oak_log", fixed=True)
        room.put(trees[-LOOSE:], "oak_log")
        room.put(bale, "hay_block", mark=1, fixed=True)
    room.start(START[0])
    room.exit(rng.choice(doors))
    room.kit["flint_and_steel"] = 1
    room.require("harm", at_most=0)
