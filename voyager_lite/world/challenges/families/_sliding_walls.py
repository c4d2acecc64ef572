"""The top levels of `maze`: its walls cannot be mined, but a piston can push each of them a tile.

A wall never comes back, and there is little room to put it, so most pushes seal off a chest that
is needed much later. Tiles are numbers, and sets of them are bitboards.
"""

import heapq
import random
from collections.abc import Iterator

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area
from voyager_lite.world.challenges.families._bitboards import (
    STRIDES,
    around,
    beside_by,
    board,
    number,
    place_of,
    spread,
    tiles_of,
)
from voyager_lite.world.challenges.families._routes import flood, walk_over
from voyager_lite.world.challenges.moves import Known, exit_of, look_around, neighbours, way_between

#: A wall's tile, and the stride that it is pushed by.
Push = tuple[int, int]
#: The free tiles, the walls, where the player can walk, and the chests that are still full.
State = tuple[int, int, int, int]


def pushes(reach: int, free: int, walls: int) -> Iterator[Push]:
    """The pushes that can be made. The piston, its lever and the player each need a tile."""
    for stride in STRIDES:
        for wall in tiles_of(walls & beside_by(reach, -stride) & beside_by(free, stride)):
            if reach & ~around(1 << wall - stride):
                yield wall, stride


def draw_sliding_walls(room: Draft, side: int) -> None:
    """A room that a short greedy search fails in. All of it is in view from the start."""
    square, start = area(0, 0, side - 1, side - 1), (side // 2, side // 2)
    tiles = board(map(number, square))
    while True:
        floor, chests = _plant_way(room.rng, tiles, number(start))
        if len(chests) >= 2 * side:
            first = first_state(
                floor, tiles ^ floor ^ board(chests), board(chests[:-1]), number(start)
            )
            if search(first, chests[-1], {}, 10, room.rng)[0] is None:
                break
    *places, door = map(place_of, chests)
    room.put(square, "cobblestone_wall")
    room.put(map(place_of, tiles_of(floor)), "flagstone")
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

    def appeal(push: Push) -> float:
        """Best is a push into old ground that keeps the player hemmed in, but with a way on."""
        wall, target = 1 << push[0], 1 << sum(push)
        then = spread(wall, (free | wall) & ~target)
        ways_on = min((around(then) & blank & ~target).bit_count(), 5)
        novelty = 2 * bool(blank & wall) - 4 * bool(blank & target)
        return 3 * ways_on - 0.3 * then.bit_count() + novelty + 3 * rng.random()

    for _ in range(60):
        choices = list(pushes(reach, free | blank, walls | blank))
        if not choices:
            break
        tile, stride = max(rng.sample(choices, min(len(choices), 10)), key=appeal)
        wall, target = 1 << tile, 1 << tile + stride
        floor |= target & blank
        blank &= ~(wall | target)
        walls, free = walls & ~wall | target, (free | wall) & ~target
        reach = spread(wall, free)
        newly_beside = around(reach) & blank & ~around(visited)
        visited |= reach
        if newly_beside:
            chests.append(rng.choice(list(tiles_of(newly_beside))))
            blank ^= 1 << chests[-1]
        elif around(reach) & blank and rng.random() < 0.4:
            opened = 1 << rng.choice(list(tiles_of(around(reach) & blank)))
            blank, floor, free = blank ^ opened, floor | opened, free | opened
            reach = spread(reach, free)
    return floor, chests


def first_state(floor: int, walls: int, chests: int, start: int) -> State:
    reach = spread(1 << start, floor)
    return floor, walls, reach, chests & ~around(reach)


def might_reach(state: State, door: int) -> bool:
    """Whether the chests and the exit could be reached, if no push got in another's way."""
    free, walls, reach, chests = state
    tried = dict.fromkeys(STRIDES, 0)
    while (chests | 1 << door) & ~around(reach):
        is_stuck = True
        for stride in STRIDES:
            loose = walls & beside_by(reach, -stride) & beside_by(free | reach, stride)
            for wall in tiles_of(loose & ~tried[stride]):
                target, is_stuck = 1 << wall + stride, False
                walls |= target
                reach |= spread(1 << wall, (free & ~reach | 1 << wall) & ~target)
            tried[stride] |= loose
        if is_stuck:
            return False
    return True


def search(
    first: State, door: int, blame: dict[int, float], patience: int, rng: random.Random
) -> tuple[list[Push] | None, State]:
    """A short best-first search, which avoids leaving walls on tiles that have been blamed.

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
            then = spread(1 << wall, free ^ moved)
            after = free ^ moved, walls ^ moved, then, chests & ~around(then)
            if after not in seen:
                seen.add(after)
                cost = 2 * after[3].bit_count() + len(plan) / 2 + noise * rng.random()
                cost += sum(share for tile, share in blame.items() if after[1] >> tile & 1)
                heapq.heappush(queue, (cost, after, [*plan, (wall, stride)]))
    return None, best


def plan_pushes(first: State, door: int) -> list[Push]:
    """Search again and again. A failure blames the walls that it moved, or those near a miss."""
    rng, blame = random.Random(0), dict[int, float]()
    while True:
        plan, (_, walls, _, chests) = search(first, door, blame, rng.choice((20, 50, 120)), rng)
        if plan is not None:
            return plan
        blame = {tile: 0.85 * share for tile, share in blame.items() if share > 0.1}
        suspects = walls & ~first[1]
        if rng.random() < 0.5:
            suspects &= around(around(around(chests | 1 << door)))
        for tile in tiles_of(suspects):
            blame[tile] = blame.get(tile, 0) + 3 * rng.random()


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
        for side in flood(bot.position(), free)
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
    corner = min(x for x, _ in known), min(y for _, y in known)
    floor, solid, full = (board(number(p, corner) for p in each) for each in (free, walls, chests))
    first = first_state(floor, solid, full, number(bot.position(), corner))
    for tile, stride in plan_pushes(first, number(door, corner)):
        empty_chests(bot, chests, free)
        piston, wall, target = (place_of(tile + n * stride, corner) for n in (-1, 0, 1))
        push_with_piston(bot, piston, wall, free)
        free ^= {wall, target}
    empty_chests(bot, chests, free)
    last = next(place for place in flood(bot.position(), free) if door in neighbours(place))
    walk_over(bot, last, free)
    bot.step(way_between(last, door))
