"""Defeat monsters that blow up beside whoever stays near them, and take no harm.

1. One, in a corridor.
2. Several, one behind the other.
3. One in a hall, where it can come from any side.
4. Two in a hall.
5. Three in a hall.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, area
from voyager_lite.world.challenges.moves import (
    Known,
    goal_of,
    leave,
    look_around,
    route,
    way_between,
)
from voyager_lite.world.challenges.shapes import corridor, hall

GROUP = "fights"


def draw(room: Draft, level: int) -> None:
    rng = room.rng
    if level <= 2:
        path = corridor(room, rng.randint(14, 20), bends=False, floor="flagstone")
        lairs = rng.sample(path[8:], 1 if level == 1 else rng.randint(2, 3))
    else:
        width, height = rng.randint(12, 15), rng.randint(7, 9)
        hall(room, width, height, "flagstone")
        lairs = rng.sample(area(8, 0, width - 1, height - 1), level - 2)
    room.change(lairs, creature="creeper")
    room.kit["iron_sword"] = 1
    room.require("creatures", "creeper", at_most=0)
    room.require("harm", at_most=0)
    room.ticks = 100 + 120 * len(lairs)


def hit_and_run(bot: BasicBot) -> None:
    """Strike when it is beside the player, and step back to put its fuse out."""
    room = bot.room()
    while bot.room() == room:
        if bot.look().creature:
            bot.attack()
            bot.step_back()
        elif bot.look("ahead", 2).creature:
            bot.wait()
        else:
            bot.step()


def keep_distance(bot: BasicBot) -> None:
    """The same from any side, and out of the range of all the others."""
    known: Known = {}
    while not goal_of(bot).is_open:
        x, y = bot.position()
        foes = [(tile.x, tile.y) for tile in bot.find("creeper")]
        nearest = min([abs(a - x) + abs(b - y) for a, b in foes], default=99)
        if nearest == 1:
            bot.turn(way_between((x, y), foes[0]))
            bot.attack()
            bot.step_back()
        elif nearest <= 4:
            bot.wait()
        else:
            look_around(bot, known)
            steps = route((x, y), foes or [goal_of(bot).exit or (x, y)], {})
            bot.step(way_between((x, y), steps[0]) if steps else "ahead")
    leave(bot)


SOLUTIONS = (hit_and_run, hit_and_run, keep_distance, keep_distance, keep_distance)
