"""Bridge the lava that lies across the way, or dig a moat for it.

1. One moat in a straight corridor.
2. Several moats.
3. The corridor winds.
4. Dig a moat instead: take up all the turf, with the shovel from a chest and no wasted move. New:
   search for such a round, and foresee which of the holes the lava springs will fill.
5. More turf, and more springs.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place
from voyager_lite.world.challenges.families.common.grid import distances, places_of
from voyager_lite.world.challenges.families.puzzles.perfect_rounds import (
    FIELD,
    OPEN_GROUND,
    Blocks,
    draw_field,
    fetch_supplies,
    follow_round,
    plan_round,
    plant_from_chest,
    planted,
)
from voyager_lite.world.challenges.moves import exit_of, way_between
from voyager_lite.world.challenges.shapes import corridor

GROUP = "routes"


def draw(room: Draft, level: int) -> None:
    room.require("harm", at_most=0)
    if level >= 4:
        _draw_turf(room, level)
        return
    rng = room.rng
    length = rng.randint(*[(7, 14), (14, 20), (22, 34)][level - 1])
    path = corridor(room, length, bends=level == 3, floor="flagstone")
    moats: list[Place] = []
    at = rng.randint(1, 4)
    while at < length - 1 and (level > 1 or not moats):
        end = min(at + rng.randint(2, 5), length - 1)
        moats += path[at:end]
        at = end + rng.randint(1, 4)
    room.put(moats, "lava")
    room.require("blocks", "lava", at_most=0)
    room.kit["dirt"] = len(moats)
    room.ticks = 4 * length


def _draw_turf(room: Draft, level: int) -> None:
    """The round that is planted never steps into a hole that a spring is near enough to fill."""
    count, share_near = (88, 0.08) if level == 4 else (97, 0.12)
    near = set[Place]()

    def add_turf(blocks: Blocks, place: Place) -> Blocks:
        return {place: "hot turf" if place in near else "turf"}

    blocks = None
    while blocks is None:
        near.clear()
        springs: list[Place] = []
        while len(near) < share_near * len(OPEN_GROUND):
            springs.append(room.rng.choice(sorted(OPEN_GROUND - near)))
            near.update(distances(springs[-1:], FIELD, room.range("lava_flow")))
        blocks = plant_from_chest(room.rng, count, add_turf, ["turf"], springs)
    draw_field(room, blocks, {"iron_shovel": 1}, count)
    room.put(planted(blocks, "turf", "hot turf"), "grass_block")
    room.put(springs, "lava", fixed=True)
    room.require("blocks", "grass_block", at_most=0)


def bridge(bot: BasicBot) -> None:
    """Take a step, over lava if need be."""
    if bot.look().name in ("lava", "flowing_lava"):
        bot.place("dirt")
    bot.step()


def cross_moats(bot: BasicBot) -> None:
    room = bot.room()
    while bot.room() == room:
        bridge(bot)


def follow_bend(bot: BasicBot) -> None:
    if bot.look().name == "bedrock":
        bot.turn("right" if bot.look("left").name == "bedrock" else "left")


def cross_winding_moats(bot: BasicBot) -> None:
    room = bot.room()
    while bot.room() == room:
        follow_bend(bot)
        bridge(bot)


def dig_moat(bot: BasicBot) -> None:
    known = fetch_supplies(bot)
    turf, springs = places_of(known, "grass_block"), places_of(known, "lava")
    flooded = distances(springs, set(turf), known[springs[0]].level - 1)
    closing = [place for place in turf if place in flooded]
    for _ in follow_round(bot, plan_round(known, turf, closing, [bot.position()], exit_of(bot))):
        bot.dig()
    bot.step(way_between(bot.position(), exit_of(bot)))


SOLUTIONS = (cross_moats, cross_moats, cross_winding_moats, dig_moat, dig_moat)
