"""Dig all the ore out of rock that hides lava, plug the lava that you open, and come back unharmed.

1. A straight seam, with lava in it and the ore at its end.
2. A seam that winds, with lava on both sides of it.
3. A vein of ore that winds through solid rock, and must be followed.
4. Ore is scattered out of sight, so the rock must be searched.
5. The same, but most of the rock must be left standing. A tunnel in every third row shows it all.
"""

import random

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area, beside
from voyager_lite.world.challenges.families._routes import distance, leave_along_wall
from voyager_lite.world.challenges.moves import COMPASS, goal_of, leave, survey, walk_to
from voyager_lite.world.challenges.shapes import winding_path

GROUP = "routes"
#: What digging the rock gives.
PLUG = "cobbled_deepslate"


def draw(room: Draft, level: int) -> None:
    room.require("blocks", "gold_ore", at_most=0)
    room.require("blocks", "flowing_lava", at_most=0)
    room.require("harm", at_most=0)
    room.kit["iron_pickaxe"] = 1
    if level <= 3:
        _draw_seam(room, level)
    else:
        _draw_rock(room, level)


def _draw_seam(room: Draft, level: int) -> None:
    rng = room.rng
    length = rng.randint(*[(6, 10), (13, 18), (14, 19)][level - 1])
    start, *seam = winding_path(rng, length, bends=level > 1)
    door = (-1, 0)
    while any(distance(door, place) < 2 for place in seam):
        start, *seam = winding_path(rng, length)
    sides = sorted({side for place in seam for side in beside(place)} - {start, *seam})
    # Lava beside the start would be open from the first tick.
    sides = [place for place in sides if distance(place, start) > 1 and distance(place, door) > 1]
    if level == 3:
        xs, ys = zip(start, door, *seam, strict=True)
        rock = area(min(xs) - 1, min(ys) - 1, max(xs) + 1, max(ys) + 1)
        room.put([place for place in rock if distance(place, door) > 1], "deepslate")
    room.put(seam, "gold_ore" if level == 3 else "deepslate")
    room.put(seam[-1], "gold_ore")
    lava = [rng.choice(seam[1:-1])] if level == 1 else _spaced(rng, sides, 5)
    room.put(lava, "lava")
    room.put(start)
    room.start(start)
    room.exit(door)
    room.kit[PLUG] = len(lava)
    room.ticks = 10 * length


def _draw_rock(room: Draft, level: int) -> None:
    """A gallery runs along the face of the rock."""
    rng = room.rng
    depth, width = (rng.randint(8, 11), 9) if level == 4 else (rng.randint(13, 17), 15)
    rock, hidden = area(1, 0, depth, width - 1), area(2, 0, depth, width - 1)
    room.put(area(0, 0, 0, width - 1))
    room.put(rock, "deepslate")
    lava = _spaced(rng, hidden, len(rock) // 10)
    ore = rng.sample([place for place in hidden if place not in lava], 2 * level - 2)
    room.put(lava, "lava")
    room.put(ore, "gold_ore")
    y = rng.randrange(width)
    room.start((0, y))
    room.exit((-1, y))
    if level == 5:
        standing = len(rock) - len(lava) - len(ore)
        room.require("blocks", "deepslate", at_least=standing - len(rock) * 2 // 5)
    room.kit[PLUG] = 4
    room.ticks = 4 * len(rock)


def _spaced(rng: random.Random, places: list[Place], most: int) -> list[Place]:
    """Places for lava. No tile is beside two of them, so there is always time to plug a leak."""
    chosen: list[Place] = []
    for place in rng.sample(places, len(places)):
        if len(chosen) < most and all(distance(place, other) > 2 for other in chosen):
            chosen.append(place)
    return chosen


def dig_in(bot: BasicBot, way: str = "ahead") -> None:
    """Dig out one tile and step into it. Plug any lava that this has opened, before it flows."""
    if way != "ahead":
        bot.turn(way)
    bot.dig()
    bot.step()
    heading = bot.facing()
    for side in COMPASS:
        if bot.look(side).name == "lava":
            bot.turn(side)
            bot.place(PLUG)
            bot.turn(heading)


def follow(bot: BasicBot, blocks: tuple[str, ...]) -> None:
    """Dig on for as long as one of some blocks is beside the player. Then walk back to the exit."""
    while ways := [way for way in ("ahead", "left", "right") if bot.look(way).name in blocks]:
        dig_in(bot, ways[0])
    leave_along_wall(bot)


def dig_through_lava(bot: BasicBot) -> None:
    """Lava in the way is plugged, and the plug is then dug out like the rock."""
    follow(bot, ("gold_ore", "deepslate", PLUG))


def dig_seam(bot: BasicBot) -> None:
    follow(bot, ("gold_ore", "deepslate"))


def dig_vein(bot: BasicBot) -> None:
    follow(bot, ("gold_ore",))


def dig_branch(bot: BasicBot, way: str) -> None:
    """Tunnel to the far wall, take the ore that shows on either side, and walk back."""
    bot.turn(way)
    length = 0
    while bot.look().name != "bedrock" and not goal_of(bot).conditions[0].met:
        dig_in(bot)
        length += 1
        for side in ("left", "right"):
            if bot.look(side).name == "gold_ore":
                dig_in(bot, side)
                bot.step_back()
                bot.turn(way)
    for _ in range(length):
        bot.step_back()


def branch_mine(bot: BasicBot) -> None:
    into_rock = bot.facing()
    known = survey(bot)
    gallery = sorted(place for place, tile in known.items() if tile.free)
    for mouth in gallery[1::3]:
        if not goal_of(bot).is_open:
            walk_to(bot, [mouth], known)
            dig_branch(bot, into_rock)
    leave(bot, known)


SOLUTIONS = (dig_through_lava, dig_seam, dig_vein, branch_mine, branch_mine)
