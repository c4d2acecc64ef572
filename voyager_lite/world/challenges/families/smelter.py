"""Build a line that smelts the ore of locked chests into another chest, with no help by hand.

1. A straight corridor: a furnace with fuel, and then hoppers.
2. A winding one, and more ore than one coal can smelt.
3. The product must be smelted twice, so two furnaces share the fuel.
4. A hall with three chests, each of ore, coal and junk, and too little time for one furnace. The
   junk jams a line, and must reach a chest of its own. New: draw off what a furnace refuses, with
   hoppers that are timed to act in the right order. There are few hoppers, lines cannot cross, and
   the products and the junk must get through one tile without mixing.
5. Four chests.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft
from voyager_lite.world.challenges.families.common.hopper_lines import (
    build_behind,
    draw_corridor,
    draw_supply,
    lay_hoppers,
    require_output,
)
from voyager_lite.world.challenges.families.puzzles.sorter_planner import build_sorters
from voyager_lite.world.challenges.families.puzzles.sorter_rooms import (
    JUNK,
    SUPPLY,
    allow_time,
    draw_hall,
    read_hall,
    require_sorting,
)
from voyager_lite.world.challenges.moves import goal_of, leave, survey

GROUP = "machines"
SMELTS_PER_COAL = 8


def draw(room: Draft, level: int) -> None:
    if level <= 3:
        _draw_one_line(room, level)
    else:
        _draw_mixed_chests(room, level - 1)


def _draw_one_line(room: Draft, level: int) -> None:
    rng = room.rng
    length = rng.randint(*[(3, 8), (9, 18), (12, 20)][level - 1])
    count = rng.randint(*[(3, 8), (9, 20), (9, 16)][level - 1])
    if level == 3:
        ore, products = "cobblestone", ["stone", "smooth_stone"]
    else:
        metal = rng.choice(["iron", "gold", "copper"])
        ore, products = f"raw_{metal}", [f"{metal}_ingot"]
    outlet, _ = draw_corridor(room, length, bends=level > 1)
    draw_supply(room, outlet, [(ore, count)], SUPPLY)
    require_output(room, "furnace", {SUPPLY: {room.name(ore): count}}, products, count)
    furnaces = len(products)
    room.kit.update(furnace=furnaces, hopper=length - furnaces, coal=furnaces * coal_for(count))
    test = (count + 3) * room.delay("smelt") + (length + 6) * room.delay("hop")
    room.test(test)
    room.ticks = 2 * test + 30 + 15 * length


def _draw_mixed_chests(room: Draft, furnaces: int) -> None:
    rng = room.rng
    metal, junk = rng.choice(["iron", "gold", "copper"]), rng.sample(JUNK, 2)
    counts = [rng.randint(32, 40) for _ in range(furnaces)]
    chests = []
    for count in counts:
        # The early junk is all of one kind, so that it can wait in one hopper while ore goes by.
        first, last = ((item, rng.randint(2, 4)) for item in junk)
        early = rng.sample([first, ("coal", coal_for(count))], 2)
        chests.append([*early, (f"raw_{metal}", count), last])
    hoppers = draw_hall(room, chests, "furnace", furnaces, in_parallel=True)
    require_sorting(room, chests, {f"{metal}_ingot": sum(counts)}, junk)
    # The pace is set by the busiest furnace, or by the hopper that all the ingots go through.
    smelt, hop = room.delay("smelt"), room.delay("hop")
    allow_time(room, max(max(counts) * smelt, sum(counts) * hop) + (hoppers + 20) * hop)


def coal_for(count: int) -> int:
    return -(-count // SMELTS_PER_COAL)


def add_furnace(bot: BasicBot) -> None:
    """Build a furnace behind the player, with fuel for all that the goal asks for."""
    build_behind(bot, "furnace")
    bot.put("coal", coal_for(goal_of(bot).conditions[-1].at_least or 0))
    bot.turn("back")


def smelt_once(bot: BasicBot) -> None:
    add_furnace(bot)
    lay_hoppers(bot)
    leave(bot)


def smelt_twice(bot: BasicBot) -> None:
    """A hopper draws only from behind, so the second furnace needs a straight stretch too."""
    add_furnace(bot)
    while True:
        build_behind(bot, "hopper")
        bot.turn("back")
        if bot.look().free and bot.look("ahead", 2).name != "bedrock":
            break
    smelt_once(bot)


def sort_and_smelt(bot: BasicBot) -> None:
    known = survey(bot)
    hall = read_hall(known, dict(goal_of(bot).kit)["furnace"], in_parallel=True)
    build_sorters(bot, hall, "furnace", known, [])


SOLUTIONS = (smelt_once, smelt_once, smelt_twice, sort_and_smelt, sort_and_smelt)
