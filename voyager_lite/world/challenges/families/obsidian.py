"""Turn lava into obsidian on the marked tiles, and take no harm.

1. Pools of lava, with a bucket of water for each.
2. One bucket for them all. New: pour it beside the lava, and take it up again.
3. Each pool lies behind its own flow, which hardens only to cobblestone. New: mine through that.
4. The marked tiles are an empty mould. New: carry lava to it, and cast it from the inside out.
5. The mould is a cramped cave, and the lava must be fetched from behind its flow, unspoiled.
"""

from itertools import accumulate

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area, beside
from voyager_lite.world.challenges.families._land import (
    distances,
    leave_when_open,
    nearest_first,
    places_of,
    sides_of_walkway,
    walkway,
    way_back,
)
from voyager_lite.world.challenges.moves import (
    face,
    look_around,
    neighbours,
    survey,
    walk_to,
    way_between,
)
from voyager_lite.world.challenges.shapes import hall

GROUP = "land"


def draw(room: Draft, level: int) -> None:
    marked = _draw_pools(room, level) if level <= 3 else _draw_foundry(room, level)
    room.require("blocks", "obsidian", mark=1, at_least=marked)
    if level not in (2, 3):
        # These tiles can be built on, so obsidian that was brought along must not be spent.
        room.require("gained", "obsidian", at_least=0)
    room.require("harm", at_most=0)
    room.kit.update(water_bucket=marked if level == 1 else 1, bucket=int(level >= 4))
    room.kit["stone_pickaxe"] = int(level in (3, 5))
    room.warm_up = room.range("lava_flow") * (room.delay("lava_spreads") + 1)
    room.ticks = 50 + marked * (6, 16, 60, 70, 130)[level - 1]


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
    return pools


def _draw_foundry(room: Draft, level: int) -> int:
    """A hall with a pool in its wall for each tile of the mould."""
    rng = room.rng
    width, height = rng.randint(15, 17), 7 if level == 4 else 3
    hall(room, width, height, "flagstone")
    x, size = rng.randint(4, width - 5), rng.randint(6, 7)
    if level == 4:
        mould, space = [(x, 3), *beside((x, 3))], area(x - 2, 2, x + 2, 4)
    else:
        mould, space = [(x, height)], area(x - 3, height + 1, x + 3, height + 4)
    while len(mould) < size:
        place = rng.choice(beside(rng.choice(mould)))
        if place in space and place not in mould:
            mould.append(place)
    room.put(mould, "flagstone", mark=1)
    for column in rng.sample(range(1, width - 1, 2), size):
        _draw_pool(room, column, -1, flows=level == 5)
    return size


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
    """Fill the farthest tile of the mould first, so that the way to the others stays open."""
    start = bot.position()
    known = survey(bot)
    steps = distances([start], {place for place, tile in known.items() if tile.free})
    lavas = places_of(known, "lava", "flowing_lava")
    pools = nearest_first(bot, [p for p in lavas if any(n in steps for n in neighbours(p))])
    for place in [place for place in steps if known[place].mark][::-1]:
        face(bot, next(pools), known)
        tunnel_to_pool(bot)
        bot.use("bucket")
        look_around(bot, known)
        walk_to(bot, [way_back(place, steps)[1]], known)
        face(bot, place, known)
        bot.use("lava_bucket")
        harden(bot)
        known[place] = bot.look()
    leave_when_open(bot, known)


SOLUTIONS = (quench_pools, harden_pools, harden_pools, cast, cast)
