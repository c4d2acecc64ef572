"""Defeat creepers, which blow up if the player stays near them, or put their blasts to use.

1. One, in a corridor: strike, and step back to put its fuse out.
2. Several, one behind the other, so that a blow does not always drive one back.
3. One in a hall, where it can come from any side.
4. Four vaults that only a blast can wreck, and four creepers. In armour, lead each to the very
   middle of a vault, or drive it there with blows that take every tick of its fuse.
5. Six vaults and six creepers, and most of the vaults are dead ends.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area
from voyager_lite.world.challenges.families.common.fights import (
    SIDES,
    next_target,
    places_in_view,
    side_with,
)
from voyager_lite.world.challenges.families.common.grid import distance
from voyager_lite.world.challenges.families.puzzles.creeper_blasting import (
    RANGE,
    blast_vaults,
    draw_obsidian_vaults,
)
from voyager_lite.world.challenges.moves import exit_of, goal_of, leave
from voyager_lite.world.challenges.shapes import corridor, hall

GROUP = "fights"


def draw(room: Draft, level: int) -> None:
    if level >= 4:
        draw_obsidian_vaults(room, columns=level - 2, dead_ends=2 if level == 4 else 4)
        return
    rng, count = room.rng, (1, room.rng.randint(2, 3), 1)[level - 1]
    if level <= 2:
        path = corridor(room, rng.randint(11, 14) + 4 * (level - 1), False, "flagstone")
        lairs = path[6 + 5 * (level - 1) :]
    else:
        width, height = rng.randint(9, 12), rng.randint(6, 8)
        hall(room, width, height, "flagstone")
        lairs = area(6, 0, width - 1, height - 1)
    room.change(rng.sample(lairs, count), creature="creeper")
    room.kit["iron_sword"] = 1
    room.require("creatures", "creeper", at_most=0)
    room.require("harm", at_most=0)
    room.ticks = 40 + (40 if level <= 2 else 60) * count


def hit_and_run(bot: BasicBot) -> None:
    room = bot.room()
    while bot.room() == room:
        if bot.look().creature:
            bot.attack()
            if bot.look().creature:
                bot.step_back()
            bot.step_back()
        else:
            bot.step()


def duel(bot: BasicBot) -> None:
    """Turning costs a tick of the fuse. That leaves time only if the blow will drive it back."""
    ends = [exit_of(bot), bot.position()]
    while not goal_of(bot).is_open:
        side = side_with(bot, "creeper")
        if side is None:
            bot.step(bot.way_to(*next_target(bot, "creeper", ends)))
            continue
        if side != "ahead" and bot.look(side, 2).free:
            bot.turn(side)
        bot.attack()
        for creeper in places_in_view(bot, "creeper"):
            back_away(bot, creeper)
    leave(bot)


def back_away(bot: BasicBot, creeper: Place) -> None:
    """Get out of range by a way that is free for as far as it takes."""
    steps = RANGE + 1 - distance(bot.position(), creeper)
    for side in SIDES if steps > 0 else ():
        tiles = [bot.look(side, n) for n in range(1, steps + 1)]
        end = tiles[-1].x, tiles[-1].y
        if all(tile.free for tile in tiles) and distance(end, creeper) > RANGE:
            bot.step(side)
            for _ in tiles[1:]:
                bot.step()
            return


SOLUTIONS = (hit_and_run, hit_and_run, duel, blast_vaults, blast_vaults)
