"""Dig out all the ore or clay, plug the lava that lies in it, and leave unharmed.

1. A straight seam, with lava in it and the ore at its end.
2. A seam that winds, with lava on both sides of it.
3. A vein of ore that winds through solid rock, and must be followed.
4. An open pit of clay, with pockets of lava to plug before they are opened. New: there is no time
   for a wasted move, so search for a round in which each step or turn ends facing more work.
5. A larger pit.
"""

import random

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area, beside
from voyager_lite.world.challenges.families.common.grid import distance, places_of
from voyager_lite.world.challenges.families.common.walking import leave_along_wall
from voyager_lite.world.challenges.families.puzzles.perfect_rounds import (
    Blocks,
    draw_field,
    fetch_supplies,
    follow_round,
    plan_round,
    plant_from_chest,
    planted,
)
from voyager_lite.world.challenges.moves import COMPASS, exit_of, way_between
from voyager_lite.world.challenges.shapes import winding_path

GROUP = "routes"
#: What digging the rock gives.
PLUG = "cobbled_deepslate"


def draw(room: Draft, level: int) -> None:
    room.require("blocks", "gold_ore" if level <= 3 else "clay", at_most=0)
    room.require("blocks", "flowing_lava", at_most=0)
    room.require("harm", at_most=0)
    if level <= 3:
        _draw_seam(room, level)
    else:
        _draw_pit(room, level)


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
    room.kit.update({"iron_pickaxe": 1, PLUG: len(lava)})
    room.ticks = 10 * length


def _draw_pit(room: Draft, level: int) -> None:
    """The round that is planted plugs each pocket of lava before it digs the clay beside it."""
    rng, count = room.rng, 83 if level == 4 else 92

    def add_job(blocks: Blocks, place: Place) -> Blocks:
        is_intact = place not in blocks and all(blocks.get(p) != "clay" for p in beside(place))
        return {place: "lava" if is_intact and rng.random() < 0.4 else "clay"}

    blocks = None
    while blocks is None or "lava" not in blocks.values():
        blocks = plant_from_chest(rng, count, add_job, ["clay", "lava"])
    lava = planted(blocks, "lava")
    draw_field(room, blocks, {"iron_shovel": 1, "dirt": len(lava)}, count)
    room.put(planted(blocks, "clay"), "clay")
    room.put(lava, "lava")
    room.require("blocks", "lava", at_most=0)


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


def clear_pit(bot: BasicBot) -> None:
    known = fetch_supplies(bot)
    jobs = places_of(known, "clay", "lava")
    for place in follow_round(bot, plan_round(known, jobs, [], [bot.position()], exit_of(bot))):
        if known[place].name == "lava":
            bot.place("dirt")
        else:
            bot.dig()
    bot.step(way_between(bot.position(), exit_of(bot)))


SOLUTIONS = (dig_through_lava, dig_seam, dig_vein, clear_pit, clear_pit)
