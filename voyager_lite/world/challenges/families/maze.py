"""Search a maze, empty its chests, and find the way out.

1. A small maze with no loops and no chest.
2. A larger one, with a chest at a dead end.
3. A larger one still, with several chests, and pits at the other dead ends.
4. The maze has loops and the exit is on an island, so following a wall fails: it takes a map.
5. The same, with too little time to retrace every step: the map must be used for short cuts.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area, beside
from voyager_lite.world.challenges.families._routes import (
    branching_maze,
    dead_ends,
    leave_along_wall,
    step_along_wall,
)
from voyager_lite.world.challenges.moves import (
    Known,
    face,
    goal_of,
    leave,
    look_around,
    neighbours,
    route,
    way_between,
)

GROUP = "routes"
#: For each level: the maze's columns and rows, and the number of chests.
SIZES = ((4, 3, 0), (6, 5, 1), (8, 7, 3), (9, 9, 4), (11, 11, 8))


def draw(room: Draft, level: int) -> None:
    rng, (columns, rows, count) = room.rng, SIZES[level - 1]
    ends: list[Place] = []
    while len(ends) <= count:
        room.wall(list(room.tiles))
        room.put(branching_maze(rng, columns, rows, count + 2), "flagstone")
        start = (0, 2 * rng.randrange(rows))
        door = (2 * columns - 1, 2 * rng.randrange(rows))
        if level >= 4:
            door = _draw_island(room, columns, rows)
        room.exit(door)
        ends = [place for place in dead_ends(room.tiles) if place not in (start, door)]
    room.start(start)
    rng.shuffle(ends)
    if level >= 4:
        _open_loops(room, columns + rows, door, ends)
    if count:
        room.put(ends[:count], "chest", holds={"emerald": 1}, fixed=True)
        room.require("stored", "emerald", at_most=0)
    if level >= 3:
        room.put(ends[count:], "chasm", fixed=True)
    room.ticks = (6 if level in (2, 3) else 3) * len(room.tiles)
    if level == 5:
        room.ticks = len(room.tiles) * 7 // 5
        room.require("ticks", at_most=room.ticks)


def _draw_island(room: Draft, columns: int, rows: int) -> Place:
    """An open ring with a walled cell inside it. Returns that cell, which is for the exit."""
    x, y = (2 * room.rng.randrange(2, side - 2) for side in (columns, rows))
    room.put(area(x - 2, y - 2, x + 2, y + 2), "flagstone")
    room.wall(area(x - 1, y - 1, x + 1, y + 1))
    room.put(room.rng.choice(beside((x, y))), "flagstone")
    return x, y


def _open_loops(room: Draft, count: int, door: Place, ends: list[Place]) -> None:
    """Take out some walls between two cells, but none that would open a dead end or the island."""
    cells = {(x, y) for x, y in room.tiles if x % 2 == y % 2 == 0} - {door, *ends}
    walls = [
        (x + dx, y + dy)
        for x, y in sorted(cells)
        for dx, dy in ((1, 0), (0, 1))
        if (x + 2 * dx, y + 2 * dy) in cells and (x + dx, y + dy) not in room.tiles
    ]
    room.put(room.rng.sample(walls, min(count, len(walls))), "flagstone")


def search_along_wall(bot: BasicBot) -> None:
    """With no loops, a hand on the wall leads to every dead end. A shut exit counts as wall."""
    while not goal_of(bot).is_open:
        step_along_wall(bot)
        if bot.look().holds:
            bot.use()
    leave_along_wall(bot)


def search_with_map(bot: BasicBot) -> None:
    """Always head for the nearest full chest or unseen tile, and then take the shortest way out."""
    known: Known = {}
    look_around(bot, known)
    while not goal_of(bot).conditions[0].met:
        chests = [place for place, tile in known.items() if tile.holds]
        floor = [place for place, tile in known.items() if tile.free]
        unseen = {other for place in floor for other in neighbours(place) if other not in known}
        by_chests = {other: chest for chest in chests for other in neighbours(chest)}
        if bot.position() in by_chests:
            face(bot, by_chests[bot.position()], known)
            bot.use()
        else:
            steps = route(bot.position(), unseen | set(by_chests), known)
            assert steps
            bot.step(way_between(bot.position(), steps[0]))
        look_around(bot, known)
    leave(bot, known)


SOLUTIONS = (
    leave_along_wall,
    search_along_wall,
    search_along_wall,
    search_with_map,
    search_with_map,
)
