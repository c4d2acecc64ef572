"""The top levels of `maze`: its walls cannot be mined, but a piston can push each of them a tile.

A wall never comes back, and there is little room to put it, so most pushes seal off a chest that
is needed much later. Tiles are indices, and sets of them are bitboards.
"""

import heapq
import random
from collections.abc import Iterator

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area
from voyager_lite.world.challenges.families.common.bitboards import (
    STRIDES,
    around,
    board_at,
    board_of,
    corner_of,
    flood_fill,
    having_at,
    index_of,
    indices_in,
    place_at,
)
from voyager_lite.world.challenges.families.common.grid import distances
from voyager_lite.world.challenges.families.common.walking import walk_over
from voyager_lite.world.challenges.moves import Known, exit_of, look_around, neighbours, way_between

#: A wall's tile, and the stride that it is pushed by.
Push = tuple[int, int]
#: The free tiles, the walls, where the player can walk, and the chests that are still full.
State = tuple[int, int, int, int]


def pushes(reach: int, free: int, walls: int) -> Iterator[Push]:
    """The pushes that can be made. The piston, its lever and the player each need a tile."""
    for stride in STRIDES:
        for wall in reversed(
            indices_in(walls & having_at(reach, -stride) & having_at(free, stride))
        ):
            if reach & ~around(1 << wall - stride):
                yield wall, stride


def draw_sliding_walls(room: Draft, side: int) -> None:
    """Draw rooms until a short greedy search fails in one. All of it is in view from the start."""
    square, start = area(0, 0, side - 1, side - 1), (side // 2, side // 2)
    tiles = board_of(square)
    while True:
        floor, chests = _plant_way(room.rng, tiles, index_of(start))
        if len(chests) >= 2 * side:
            first = first_state(
                floor, tiles ^ floor ^ board_at(chests), board_at(chests[:-1]), index_of(start)
            )
            if search(first, chests[-1], {}, 10, room.rng)[0] is None:
                break
    *places, door = map(place_at, chests)
    room.put(square, "cobblestone_wall")
    room.put(map(place_at, sorted(indices_in(floor))), "flagstone")
    room.put(places, "chest", holds={"emerald": 1}, fixed=True)
    room.start(start)
    room.exit(door)
    room.require("stored", "emerald", at_most=0)
    room.kit.update(["piston", "lever"])
    room.ticks = 120 * side


def _plant_way(rng: random.Random, square: int, start: int) -> tuple[int, list[int]]:
    """Push through a blank room, and decide what each tile is when it is first needed.

    Returns the floor, and the chests in the order that they were reached. All else is wall.
    """
    floor = free = reach = visited = around(1 << start)
    blank, walls, chests = square ^ floor, 0, []

    def score(push: Push) -> float:
        """Prefer a push onto used floor that leaves the player little room, but a way on."""
        wall, target = 1 << push[0], 1 << sum(push)
        then = flood_fill(wall, (free | wall) & ~target)
        ways_on = min((around(then) & blank & ~target).bit_count(), 5)
        novelty = 2 * bool(blank & wall) - 4 * bool(blank & target)
        return 3 * ways_on - 0.3 * then.bit_count() + novelty + 3 * rng.random()

    for _ in range(60):
        choices = list(pushes(reach, free | blank, walls | blank))
        if not choices:
            break
        tile, stride = max(rng.sample(choices, min(len(choices), 10)), key=score)
        wall, target = 1 << tile, 1 << tile + stride
        floor |= target & blank
        blank &= ~(wall | target)
        walls, free = walls & ~wall | target, (free | wall) & ~target
        reach = flood_fill(wall, free)
        newly_beside = around(reach) & blank & ~around(visited)
        visited |= reach
        if newly_beside:
            chests.append(rng.choice(sorted(indices_in(newly_beside))))
            blank ^= 1 << chests[-1]
        elif around(reach) & blank and rng.random() < 0.4:
            opened = 1 << rng.choice(sorted(indices_in(around(reach) & blank)))
            blank, floor, free = blank ^ opened, floor | opened, free | opened
            reach = flood_fill(reach, free)
    return floor, chests


def first_state(floor: int, walls: int, chests: int, start: int) -> State:
    reach = flood_fill(1 << start, floor)
    return floor, walls, reach, chests & ~around(reach)


def might_reach(state: State, door: int) -> bool:
    """Whether the chests and the exit could be reached, if no push got in another's way."""
    free, walls, reach, chests = state
    tried = dict.fromkeys(STRIDES, 0)
    while (chests | 1 << door) & ~around(reach):
        is_stuck = True
        for stride in STRIDES:
            loose = walls & having_at(reach, -stride) & having_at(free | reach, stride)
            for wall in reversed(indices_in(loose & ~tried[stride])):
                target, is_stuck = 1 << wall + stride, False
                walls |= target
                reach |= flood_fill(1 << wall, (free & ~reach | 1 << wall) & ~target)
            tried[stride] |= loose
        if is_stuck:
            return False
    return True


def search(
    first: State, door: int, penalties: dict[int, float], patience: int, rng: random.Random
) -> tuple[list[Push] | None, State]:
    """A short best-first search, which avoids leaving walls on tiles that have penalties.

    It gives up after `patience` positions in a row that reach no new chest. Returns a plan if it
    finds one, and the position that had the fewest chests left.
    """
    queue: list[tuple[float, State, list[Push]]] = [(0, first, [])]
    best, seen, stalled, noise = first, {first}, 0, rng.uniform(2, 6)
    while queue and stalled < patience:
        _, state, plan = heapq.heappop(queue)
        if not might_reach(state, door):
            continue
        free, walls, reach, chests = state
        if not chests and around(reach) >> door & 1:
            return plan, state
        stalled += 1
        if chests.bit_count() < best[3].bit_count():
            best, stalled = state, 0
        for wall, stride in pushes(reach, free, walls):
            moved = 1 << wall | 1 << wall + stride
            then = flood_fill(1 << wall, free ^ moved)
            after = free ^ moved, walls ^ moved, then, chests & ~around(then)
            if after not in seen:
                seen.add(after)
                cost = 2 * after[3].bit_count() + len(plan) / 2 + noise * rng.random()
                cost += sum(share for tile, share in penalties.items() if after[1] >> tile & 1)
                heapq.heappush(queue, (cost, after, [*plan, (wall, stride)]))
    return None, best


def plan_pushes(first: State, door: int) -> list[Push]:
    """Search with restarts. Each failure puts penalties on the tiles that it pushed walls onto:
    either on all of them, or on those near the exit and the chests that it did not reach."""
    rng, penalties = random.Random(0), dict[int, float]()
    while True:
        plan, (_, walls, _, chests) = search(first, door, penalties, rng.choice((20, 50, 120)), rng)
        if plan is not None:
            return plan
        penalties = {tile: 0.85 * share for tile, share in penalties.items() if share > 0.1}
        suspects = walls & ~first[1]
        if rng.random() < 0.5:
            suspects &= around(around(around(chests | 1 << door)))
        for tile in reversed(indices_in(suspects)):
            penalties[tile] = penalties.get(tile, 0) + 3 * rng.random()


def push_with_piston(bot: BasicBot, piston: Place, wall: Place, free: set[Place]) -> None:
    """Push a wall away from a tile beside it, take the parts back, and step into its place."""
    lever, stand = next(
        (lever, stand)
        for lever in sorted(free.intersection(neighbours(piston)))
        for stand in sorted(free.intersection(neighbours(lever)) - {piston})
    )
    walk_over(bot, lever, free)
    bot.turn(way_between(lever, piston))
    bot.place("piston", way_between(piston, wall))
    bot.step(way_between(lever, stand))
    bot.turn("back")
    bot.place("lever")
    bot.use()
    bot.wait()
    bot.dig()
    bot.step()
    bot.turn(way_between(lever, piston))
    bot.dig()
    bot.step()
    bot.step(way_between(piston, wall))


def empty_chests(bot: BasicBot, chests: set[Place], free: set[Place]) -> None:
    """Empty the chests that can be reached, nearest first, and strike them off."""
    while sides := [
        (side, chest)
        for side in distances([bot.position()], free)
        for chest in sorted(chests.intersection(neighbours(side)))
    ]:
        side, chest = sides[0]
        walk_over(bot, side, free)
        bot.turn(way_between(side, chest))
        bot.use()
        chests.remove(chest)


def slide_walls(bot: BasicBot) -> None:
    known: Known = {}
    look_around(bot, known)
    door, free = exit_of(bot), {place for place, tile in known.items() if tile.free}
    chests = {place for place, tile in known.items() if tile.holds}
    walls = {place for place, tile in known.items() if tile.name == "cobblestone_wall"}
    corner = corner_of(known)
    floor, solid, full = (board_of(each, corner) for each in (free, walls, chests))
    first = first_state(floor, solid, full, index_of(bot.position(), corner))
    for tile, stride in plan_pushes(first, index_of(door, corner)):
        empty_chests(bot, chests, free)
        piston, wall, target = (place_at(tile + n * stride, corner) for n in (-1, 0, 1))
        push_with_piston(bot, piston, wall, free)
        free ^= {wall, target}
    empty_chests(bot, chests, free)
    last = next(place for place in distances([bot.position()], free) if door in neighbours(place))
    walk_over(bot, last, free)
    bot.step(way_between(last, door))
