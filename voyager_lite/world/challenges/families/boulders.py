"""Push a boulder onto every plate. A boulder cannot be pulled, so one push too many is fatal.

1. One boulder, in a straight corridor.
2. Several, in side passages that go on past their plates.
3. One in a hall. It must be pushed along two sides, so the player must walk round it.
4. A Sokoban room with three boulders, which get in each other's way: it takes a search.
5. A more crowded one, with four.
"""

import heapq
import random
from collections.abc import Collection

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import STEPS, Draft, Place, area
from voyager_lite.world.challenges.families._routes import distance, flood, leave_along_wall
from voyager_lite.world.challenges.moves import (
    COMPASS,
    Known,
    exit_of,
    goal_of,
    leave,
    look_around,
    neighbours,
    walk_to,
    way_between,
)
from voyager_lite.world.challenges.shapes import hall

GROUP = "routes"
#: The side of a hall. All of it is in view from any of its tiles.
SIDE = 6
#: The places of the boulders, and those of the plates.
Layout = tuple[list[Place], list[Place]]
#: Where the player stands, and the boulder that they push from there.
Push = tuple[Place, Place]


def draw(room: Draft, level: int) -> None:
    if level <= 3:
        boulders, plates = (_draw_corridor, _draw_passages, _draw_hall)[level - 1](room)
    else:
        boulders, plates = _draw_sokoban(room, level - 1)
    room.put(plates, "stone_pressure_plate", mark=1, fixed=True)
    room.change(boulders, creature="boulder")
    room.require("creatures", "boulder", mark=1, at_least=len(plates))
    room.ticks = (30, 120, 60, 150, 200)[level - 1]


def _draw_corridor(room: Draft) -> Layout:
    rng = room.rng
    end = rng.randint(4, 10)
    room.put(area(0, 0, end, 0), "flagstone")
    room.start((0, 0))
    room.exit((end - 1, 1))
    return [(rng.randint(1, end - 2), 0)], [(end, 0)]


def _draw_passages(room: Draft) -> Layout:
    rng, boulders, plates, x = room.rng, [], [], 0
    for _ in range(rng.randint(3, 4)):
        x, side, depth = x + rng.randint(2, 4), rng.choice((-1, 1)), rng.randint(2, 5)
        room.put([(x, side * y) for y in range(1, depth + rng.randint(2, 3))], "flagstone")
        boulders.append((x, side))
        plates.append((x, side * depth))
    end = x + rng.randint(1, 3)
    room.put(area(0, 0, end, 0), "flagstone")
    room.start((0, 0))
    room.exit((end + 1, 0))
    return boulders, plates


def _draw_hall(room: Draft) -> Layout:
    hall(room, SIDE, SIDE, "flagstone")
    xs, ys = (room.rng.sample(range(1, SIDE - 1), 2) for _ in "xy")
    return [(xs[0], ys[0])], [(xs[1], ys[1])]


def _draw_sokoban(room: Draft, count: int) -> Layout:
    """Start from the solved room, and pull the boulders away. Pushing undoes each pull."""
    rng, square = room.rng, area(0, 0, SIDE - 1, SIDE - 1)
    while True:
        last = (SIDE - 1, rng.randrange(SIDE))
        taken = rng.sample([place for place in square if place != last], 7 + count)
        plates, floor = taken[:count], set(square) - set(taken[count:])
        boulders, start = _pull(rng, floor, plates, last)
        gaps = [min(distance(boulder, plate) for plate in plates) for boulder in boulders]
        if min(gaps) > 0 and sum(gaps) >= 2 * count:
            break
    room.put(square, "glass", fixed=True)
    room.put(flood(last, floor), "flagstone")
    room.start(start)
    room.exit((SIDE, last[1]))
    return boulders, plates


def _pull(
    rng: random.Random, floor: set[Place], plates: list[Place], player: Place
) -> tuple[list[Place], Place]:
    """Pull boulders at random, those on plates first. Returns their places, and the player's."""
    boulders = list(plates)
    for _ in range(3 * len(plates)):
        reach = flood(player, floor.difference(boulders))
        pulls = [
            (n, dx, dy)
            for n, (x, y) in enumerate(boulders)
            for dx, dy in STEPS.values()
            if (x + dx, y + dy) in reach and (x + 2 * dx, y + 2 * dy) in reach
        ]
        if not pulls:
            break
        n, dx, dy = rng.choice([pull for pull in pulls if boulders[pull[0]] in plates] or pulls)
        for _ in range(rng.randint(1, 3)):
            x, y = boulders[n]
            if (x + 2 * dx, y + 2 * dy) in reach:
                boulders[n], player = (x + dx, y + dy), (x + 2 * dx, y + 2 * dy)
    return boulders, player


def push_to_plate(bot: BasicBot) -> int:
    """Walk ahead until a boulder is on the plate in front. Returns the number of steps."""
    steps = 0
    while not (bot.look().creature and bot.look().mark):
        bot.step()
        steps += 1
    return steps


def push_along_corridor(bot: BasicBot) -> None:
    push_to_plate(bot)
    leave_along_wall(bot)


def push_into_passages(bot: BasicBot) -> None:
    room, along = bot.room(), bot.facing()
    while bot.room() == room:
        for side in ("left", "right"):
            if bot.look(side).creature:
                bot.turn(side)
                for _ in range(push_to_plate(bot)):
                    bot.step_back()
                break
        bot.step(along)


def push(bot: BasicBot, stand: Place, boulder: Place, known: Known) -> None:
    """Walk round to one side of a boulder, and push it one tile."""
    walk_to(bot, [stand], known)
    bot.step(way_between(stand, boulder))
    look_around(bot, known)


def push_round_corner(bot: BasicBot) -> None:
    """Push the boulder into the plate's column, and then along that column."""
    known: Known = {}
    look_around(bot, known)
    plate = next(tile for tile in known.values() if tile.mark)
    while not goal_of(bot).is_open:
        boulder = bot.find("boulder")[0]
        x, y = boulder.x, boulder.y
        if x != plate.x:
            push(bot, (x - 1 if x < plate.x else x + 1, y), (x, y), known)
        else:
            push(bot, (x, y - 1 if y < plate.y else y + 1), (x, y), known)
    leave(bot, known)


def pushes_to_plates(floor: Collection[Place], plates: Collection[Place]) -> dict[Place, int]:
    """How many pushes take a lone boulder from each place to a plate. Dead places are left out."""
    pushes, queue = dict.fromkeys(plates, 0), list(plates)
    for x, y in queue:
        for dx, dy in COMPASS.values():
            before, stand = (x + dx, y + dy), (x + 2 * dx, y + 2 * dy)
            if before in floor and stand in floor and before not in pushes:
                pushes[before] = pushes[x, y] + 1
                queue.append(before)
    return pushes


def plan_pushes(known: Known, start: Place, door: Place) -> list[Push]:
    """Best-first search, for pushes that fill the plates and leave a way to the door."""
    floor = {place for place, tile in known.items() if tile.free or tile.creature}
    plates = {place for place in floor if known[place].mark}
    pushes_left = pushes_to_plates(floor, plates)
    queue: list[tuple[int, list[Push], Place, set[Place]]] = []
    queue.append((0, [], start, {place for place in floor if known[place].creature}))
    tried = set()
    while queue:
        _, plan, player, boulders = heapq.heappop(queue)
        reach = flood(player, floor - boulders)
        if boulders == plates and any(place in reach for place in neighbours(door)):
            return plan
        # Two positions are the same if the player can walk from one to the other.
        position = frozenset(boulders), min(reach)
        if position in tried:
            continue
        tried.add(position)
        for x, y in boulders:
            for dx, dy in COMPASS.values():
                stand, target = (x - dx, y - dy), (x + dx, y + dy)
                if stand in reach and target in pushes_left and target not in boulders:
                    moved = boulders - {(x, y)} | {target}
                    guess = len(plan) + 3 * sum(pushes_left[place] for place in moved)
                    heapq.heappush(queue, (guess, [*plan, (stand, (x, y))], (x, y), moved))
    return []


def solve_sokoban(bot: BasicBot) -> None:
    known: Known = {}
    look_around(bot, known)
    for stand, boulder in plan_pushes(known, bot.position(), exit_of(bot)):
        push(bot, stand, boulder, known)
    leave(bot, known)


SOLUTIONS = (
    push_along_corridor,
    push_into_passages,
    push_round_corner,
    solve_sokoban,
    solve_sokoban,
)
