"""Turn lava into obsidian on the marked tiles, and take no harm.

1. Pools of lava, with a bucket of water for each.
2. One bucket for them all. New: pour it beside the lava, and take it up again.
3. Each pool lies behind its own flow, which hardens only to cobblestone. New: mine through that.
4. A foundry: fill the moulds beside the ponds from a chest of lava buckets, and pick up every pile
   of offcuts, with no wasted move. New: search for such a round, as each casting blocks the way.
5. More moulds and piles.
"""

from itertools import accumulate

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, beside
from voyager_lite.world.challenges.families.common.grid import places_of
from voyager_lite.world.challenges.families.common.rooms import walkway
from voyager_lite.world.challenges.families.common.walking import leave_when_open, sides_of_walkway
from voyager_lite.world.challenges.families.puzzles.perfect_rounds import (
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

GROUP = "land"


def draw(room: Draft, level: int) -> None:
    marked, offcuts = (_draw_pools(room, level), 0) if level <= 3 else _draw_foundry(room, level)
    room.require("blocks", "obsidian", mark=1, at_least=marked)
    if level not in (2, 3):
        # These tiles can be built on, so obsidian that was brought or picked up must not be spent.
        room.require("gained", "obsidian", at_least=offcuts)
    room.require("harm", at_most=0)


def _draw_pool(room: Draft, x: int, y: int, flows: bool) -> Place:
    """A pool in the wall at (x, y), or at the end of a tunnel that it floods as far as there."""
    depth = room.rng.randint(1, room.range("lava_flow")) if flows else 0
    *tunnel, pool = [(x, y + (step if y > 0 else -step)) for step in range(depth + 1)]
    room.put(tunnel)
    room.put(pool, "lava")
    return pool


def _draw_pools(room: Draft, level: int) -> int:
    rng = room.rng
    pools = rng.randint(*[(1, 2), (4, 5), (3, 4)][level - 1])
    columns = list(accumulate(rng.randint(2, 4) for _ in range(pools)))
    walkway(room, columns[-1] + 2, fixed=False)
    for x in columns:
        pool = _draw_pool(room, x, rng.choice([-1, 1]), flows=level == 3)
        room.change(pool, mark=1, fixed=level > 1)
    room.kit.update(water_bucket=pools if level == 1 else 1, stone_pickaxe=int(level == 3))
    room.warm_up = room.range("lava_flow") * (room.delay("lava_spreads") + 1)
    room.ticks = 50 + pools * (6, 16, 60)[level - 1]
    return pools


def _draw_foundry(room: Draft, level: int) -> tuple[int, int]:
    """Returns the numbers of moulds and of piles. No pile is by a pond, so no water ever flows."""
    rng, count = room.rng, 92 if level == 4 else 101

    def add_job(blocks: Blocks, place: Place) -> Blocks:
        def touches(place: Place, block: str) -> bool:
            return any(blocks.get(other) == block for other in beside(place))

        if touches(place, "water"):
            return {place: "mould"}
        ponds = [other for other in beside(place) if other in OPEN_GROUND and other not in blocks]
        if ponds and rng.random() < 0.1 and not touches(ponds[0], "pile"):
            return {place: "mould", ponds[0]: "water"}
        return {place: "pile"}

    blocks = None
    while blocks is None or "mould" not in blocks.values():
        blocks = plant_from_chest(rng, count, add_job, ["pile"])
    moulds, piles = planted(blocks, "mould"), planted(blocks, "pile")
    draw_field(room, blocks, {"lava_bucket": len(moulds)}, count)
    room.put(moulds, "flagstone", mark=1)
    room.put(piles, "dropped_items", holds={"obsidian": 1})
    room.put(planted(blocks, "water"), "water", fixed=True)
    return len(moulds), len(piles)


def quench_pools(bot: BasicBot) -> None:
    for side in sides_of_walkway(bot):
        if bot.look(side).name == "lava":
            bot.turn(side)
            bot.use("water_bucket")
    leave_when_open(bot)


def harden(bot: BasicBot) -> None:
    """Harden the lava ahead: step aside, pour water where the player stood, and take it back."""
    here, facing = bot.position(), bot.facing()
    if bot.look("back").free:
        bot.step_back()
    else:
        bot.step(next(way for way in ("left", "right") if bot.look(way).free))
        bot.turn(way_between(bot.position(), here))
    bot.use("water_bucket")
    bot.use("bucket")
    bot.step()
    if bot.facing() != facing:
        bot.turn(facing)


def tunnel_to_pool(bot: BasicBot) -> None:
    """Go up a flow of lava, a tile at a time, until its source is ahead."""
    while bot.look().name == "flowing_lava":
        harden(bot)
        bot.dig()
        bot.step()


def harden_pools(bot: BasicBot) -> None:
    for side in sides_of_walkway(bot):
        if bot.look(side).name in ("lava", "flowing_lava"):
            on_walkway = bot.position()
            bot.turn(side)
            tunnel_to_pool(bot)
            harden(bot)
            while bot.position() != on_walkway:
                bot.step_back()
    leave_when_open(bot)


def cast(bot: BasicBot) -> None:
    known = fetch_supplies(bot)
    moulds = [place for place, tile in known.items() if tile.mark]
    jobs = moulds + places_of(known, "dropped_items")
    for place in follow_round(bot, plan_round(known, jobs, moulds, [bot.position()], exit_of(bot))):
        bot.use("lava_bucket" if place in moulds else None)
    bot.wait()
    bot.step(way_between(bot.position(), exit_of(bot)))


SOLUTIONS = (quench_pools, harden_pools, harden_pools, cast, cast)
