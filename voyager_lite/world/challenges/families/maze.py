"""Search a maze, empty its chests, and find the way out.

1. A small maze with no loops and no chest.
2. A larger one, with a chest at a dead end.
3. A larger one still, with several chests, and pits at the other dead ends.
4. The walls cannot be mined, but a piston can push them, and there are some twenty chests. There
   is so little room that most pushes seal off a chest, so all must be planned before the first.
5. A larger one.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place
from voyager_lite.world.challenges.families.common.grid import dead_ends
from voyager_lite.world.challenges.families.common.rooms import branching_maze
from voyager_lite.world.challenges.families.common.walking import leave_along_wall, step_along_wall
from voyager_lite.world.challenges.families.puzzles.sliding_walls import (
    draw_sliding_walls,
    slide_walls,
)
from voyager_lite.world.challenges.moves import goal_of

GROUP = "routes"
#: For each of the first levels: the maze's columns and rows, and the number of chests.
SIZES = ((4, 3, 0), (6, 5, 1), (8, 7, 3))


def draw(room: Draft, level: int) -> None:
    if level >= 4:
        draw_sliding_walls(room, side=level + 6)
        return
    rng, (columns, rows, count) = room.rng, SIZES[level - 1]
    ends: list[Place] = []
    while len(ends) <= count:
        room.wall(list(room.tiles))
        room.put(branching_maze(rng, columns, rows, count + 2), "flagstone")
        start = (0, 2 * rng.randrange(rows))
        door = (2 * columns - 1, 2 * rng.randrange(rows))
        room.exit(door)
        ends = [place for place in dead_ends(room.tiles) if place not in (start, door)]
    room.start(start)
    rng.shuffle(ends)
    if count:
        room.put(ends[:count], "chest", holds={"emerald": 1}, fixed=True)
        room.require("stored", "emerald", at_most=0)
    if level == 3:
        room.put(ends[count:], "chasm", fixed=True)
    room.ticks = (3 if level == 1 else 6) * len(room.tiles)


def search_along_wall(bot: BasicBot) -> None:
    """With no loops, a hand on the wall leads to every dead end. A shut exit counts as wall."""
    while not goal_of(bot).is_open:
        step_along_wall(bot)
        if bot.look().holds:
            bot.use()
    leave_along_wall(bot)


SOLUTIONS = (leave_along_wall, search_along_wall, search_along_wall, slide_walls, slide_walls)
