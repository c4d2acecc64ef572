"""Break or light the spawners that make zombies, and leave no zombie standing.

1. One blocks a corridor.
2. Two block a winding corridor, and the second is at work while the first is broken.
3. They are set in the walls and cannot be broken, but light stops them.
4. A cave full of them, and two torches. No zombie may appear all night, but a moment's light starts
   a spawner's timer again, so one torch is carried on a round with few ticks to spare.
5. More spawners, and three torches. Where two are left standing decides whether a round exists.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, beside
from voyager_lite.world.challenges.families.common.fights import side_with
from voyager_lite.world.challenges.families.puzzles.patrols import (
    draw_cave,
    patrol_and_light,
    patrol_and_light_with_two,
)
from voyager_lite.world.challenges.moves import goal_of, leave
from voyager_lite.world.challenges.shapes import corridor

GROUP = "fights"
#: A zombie strikes as soon as it arrives, so no fight is free. This allows three blows.
MOST_HARM = 9


def draw(room: Draft, level: int) -> None:
    if level >= 4:
        draw_cave(room, standing=level - 3)
        return
    _draw_corridor(room, level)
    room.kit["iron_sword"] = 1
    room.require("creatures", "zombie", at_most=0)
    room.require("harm", at_most=MOST_HARM)


def _draw_corridor(room: Draft, level: int) -> None:
    rng = room.rng
    length = rng.randint(*[(6, 10), (11, 15), (14, 18)][level - 1])
    path = corridor(room, length, bends=level > 1, floor="flagstone")
    room.change(path[rng.randint(2, 3)], creature="zombie")
    room.ticks = 80 + 4 * length
    if level <= 2:
        halves = [path[4:]] if level == 1 else [path[4:7], path[8:]]
        room.put([rng.choice(half) for half in halves], "zombie_spawner")
        room.kit["iron_pickaxe"] = 1
        room.require("blocks", "zombie_spawner", at_most=0)
        return
    for stretch in (path[4:7], path[-5:-1]):
        sites = [(place, wall) for place in stretch for wall in beside(place)]
        sites = [
            (place, wall)
            for place, wall in sites
            if wall not in room.tiles and sum(other in room.tiles for other in beside(wall)) == 1
        ]
        place, wall = rng.choice(sites)
        room.put(wall, "zombie_spawner", fixed=True)
        # Light that reaches the tiles on both sides is strong enough to reach the spawner too.
        room.change([place, *(other for other in beside(place) if other in path)], mark=1)
    room.kit["torch"] = 2
    room.require("dark", mark=1, at_most=0)


def defend(bot: BasicBot) -> bool:
    """Defeat any zombie that is next to the player, and face the same way again."""
    side, way = side_with(bot, "zombie"), bot.facing()
    if side is None:
        return False
    if side != "ahead":
        bot.turn(side)
    while bot.look().creature == "zombie":
        bot.attack()
    if bot.facing() != way:
        bot.turn(way)
    return True


def recover(bot: BasicBot) -> None:
    """Rest until the player could live through another such room. Health is the first meter."""
    health = next(iter(bot.observe().meters))
    while bot.count(health) <= MOST_HARM:
        bot.wait()


def clear_corridor(bot: BasicBot) -> None:
    while not goal_of(bot).is_open:
        ahead = bot.look()
        if defend(bot):
            continue
        if ahead.name == "zombie_spawner" and not ahead.fixed:
            bot.dig()
        elif ahead.mark and not ahead.light:
            bot.place("torch")
        elif ahead.free:
            bot.step()
        else:
            left = bot.look("left")
            bot.turn("right" if left.name == "bedrock" or left.fixed else "left")
    recover(bot)
    leave(bot)


SOLUTIONS = (
    clear_corridor,
    clear_corridor,
    clear_corridor,
    patrol_and_light,
    patrol_and_light_with_two,
)
