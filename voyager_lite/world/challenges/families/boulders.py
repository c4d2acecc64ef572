"""Push a boulder onto every plate. A boulder cannot be pulled, so one push too many is fatal.

1. One boulder, in a straight corridor.
2. Several, in side passages that go on past their plates.
3. One in a hall. It must be pushed along two sides, so the player must walk round it.
4. A Sokoban room with eighteen boulders or more: too many to search push by push. They wall each
   other off, so it takes the right plate for each, and the right order.
5. A more crowded one.
"""

from itertools import pairwise

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area
from voyager_lite.world.challenges.families.common.bitboards import (
    board_of,
    corner_of,
    index_of,
    place_at,
)
from voyager_lite.world.challenges.families.common.walking import leave_along_wall, walk_over
from voyager_lite.world.challenges.families.puzzles.sokoban import draw_warehouse, plan_paths
from voyager_lite.world.challenges.moves import (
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
#: For each top level: the side of the room, and the least number of boulders.
WAREHOUSES = {4: (10, 18), 5: (10, 19)}


def draw(room: Draft, level: int) -> None:
    if level <= 3:
        boulders, plates = (_draw_corridor, _draw_passages, _draw_hall)[level - 1](room)
    else:
        boulders, plates = draw_warehouse(room, *WAREHOUSES[level])
    room.put(plates, "stone_pressure_plate", mark=1, fixed=True)
    room.change(boulders, creature="boulder")
    room.require("creatures", "boulder", mark=1, at_least=len(plates))
    room.ticks = (30, 120, 60, 1000, 1200)[level - 1]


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


def solve_sokoban(bot: BasicBot) -> None:
    known: Known = {}
    look_around(bot, known)
    door = exit_of(bot)
    floor = {place for place, tile in known.items() if tile.free or tile.creature} - {door}
    corner = corner_of(floor)
    (last,) = floor.intersection(neighbours(door))
    plan = plan_paths(
        board_of(floor, corner),
        [index_of(place, corner) for place in sorted(floor) if known[place].mark],
        [index_of(place, corner) for place in sorted(floor) if known[place].creature],
        index_of(bot.position(), corner),
        index_of(last, corner),
    )
    free = {place for place in floor if not known[place].creature}
    for path in plan:
        for here, there in pairwise(path):
            boulder = place_at(here, corner)
            walk_over(bot, place_at(2 * here - there, corner), free)
            bot.step(way_between(bot.position(), boulder))
            free ^= {boulder, place_at(there, corner)}
    walk_over(bot, last, free)
    bot.step(way_between(last, door))


SOLUTIONS = (
    push_along_corridor,
    push_into_passages,
    push_round_corner,
    solve_sokoban,
    solve_sokoban,
)
