"""Find the way out of a maze.

1. A small maze with no loops.
2. A larger one.
3. A larger one still, with pits at some dead ends.
4. The exit is in the middle, cut off from the outer wall by loops, so following a wall fails.
5. The same, with too little time to wander: the way must be planned from what has been seen.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, area, beside
from voyager_lite.world.challenges.moves import Known, leave, look_around
from voyager_lite.world.challenges.shapes import maze

GROUP = "routes"


def draw(room: Draft, level: int) -> None:
    rng = room.rng
    columns, rows = ((3, 3), (6, 5), (8, 7), (9, 9), (11, 11))[level - 1]
    floor = maze(rng, columns, rows)
    room.put(floor)
    start = (0, 2 * rng.randrange(rows))
    room.start(start)
    room.ticks = 2 * len(floor) + 10
    if level <= 3:
        last = (2 * columns - 2, 2 * rng.randrange(rows))
        room.exit((last[0] + 1, last[1]))
    else:
        # An open ring around the exit's cell leaves it on an island.
        x, y = (2 * rng.randrange(2, side - 2) for side in (columns, rows))
        room.put(area(x - 2, y - 2, x + 2, y + 2))
        room.wall(area(x - 1, y - 1, x + 1, y + 1))
        last = rng.choice(beside((x, y)))
        room.put(last)
        room.exit((x, y))
        room.ticks = 2 * len(floor) if level == 4 else len(floor) + 40
    if level >= 3:
        ends = [p for p in room.tiles if sum(other in room.tiles for other in beside(p)) == 1]
        room.put([p for p in ends if p in floor and p != start and last not in beside(p)], "chasm")


def follow_wall(bot: BasicBot) -> None:
    """Keep the left hand on the wall."""
    room = bot.room()
    while bot.room() == room:
        bot.step(next(way for way in ("left", "ahead", "right", "back") if bot.look(way).free))


def head_for_exit(bot: BasicBot) -> None:
    """Map the maze on the way, and always take the shortest route that could exist."""
    known: Known = {}
    look_around(bot, known)
    leave(bot, known)


SOLUTIONS = (follow_wall, follow_wall, follow_wall, head_for_exit, head_for_exit)
