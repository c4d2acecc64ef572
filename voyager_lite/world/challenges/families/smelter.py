"""Build a line that smelts the ore of locked chests into another chest, with no help by hand.

1. A straight corridor: a furnace with fuel, and then hoppers.
2. A winding one, and more ore than one coal can smelt.
3. The product must be smelted twice, so two furnaces share the fuel.
4. A hall with three chests, and too little time for one furnace. There is just enough fuel, and
   so few hoppers that the three lines must merge.
5. The ore is mixed with gravel, which jams a line. A hopper that already holds gravel takes
   nothing else, and so can draw it off.
"""

from collections import Counter

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place
from voyager_lite.world.challenges.families._production import (
    SPARE_HOPPERS,
    TARGET,
    WAYS_AS_DRAWN,
    Outlet,
    Plan,
    add_output_line,
    beyond,
    build,
    build_behind,
    draw_corridor,
    draw_hall,
    draw_supply,
    lay_hoppers,
    read_hall,
    require_output,
)
from voyager_lite.world.challenges.moves import goal_of, leave

GROUP = "machines"
SMELTS_PER_COAL = 8
SUPPLY = TARGET + 1


def draw(room: Draft, level: int) -> None:
    if level <= 3:
        _draw_one_line(room, level)
    else:
        _draw_three_lines(room, with_gravel=level == 5)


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


def _draw_three_lines(room: Draft, with_gravel: bool) -> None:
    rng, plan = room.rng, None
    while plan is None:
        outlets, target, floor = draw_hall(room, 3)
        plan = plan_furnaces(outlets, target, floor, WAYS_AS_DRAWN, with_gravel)
    counts = [SMELTS_PER_COAL * coal for coal in rng.choice([(2, 2, 3), (2, 3, 3), (2, 3, 4)])]
    rng.shuffle(counts)
    for outlet, count in zip(outlets, counts, strict=True):
        items = [("raw_iron", count)]
        if with_gravel:
            first = rng.randint(2, count - 2)
            items = [
                ("raw_iron", first),
                ("gravel", rng.randint(2, 5)),
                ("raw_iron", count - first),
            ]
        draw_supply(room, outlet, items, SUPPLY)
    total, parts = sum(counts), Counter(item for item, _ in plan.values())
    require_output(room, "furnace", {SUPPLY: {room.name("raw_iron"): total}}, ["iron_ingot"], total)
    room.kit.update(parts, coal=coal_for(total), gravel=3 if with_gravel else 0)
    room.kit["hopper"] += SPARE_HOPPERS
    # The pace is set by the busiest furnace, or by the hopper that all the ingots go through.
    smelt, hop = room.delay("smelt"), room.delay("hop")
    longest = max(_length_from(place, plan) for place in plan)
    test = max(max(counts) * smelt, total * hop) + smelt + (longest + 10) * hop
    room.test(test)
    room.ticks = 2 * test + 200 + 10 * len(plan)


def _length_from(place: Place, plan: Plan) -> int:
    """How many hoppers an item goes through from a place, before it comes to something else."""
    is_hopper = place in plan and plan[place][0] == "hopper"
    return 1 + _length_from(plan[place][1], plan) if is_hopper else 0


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


def plan_furnaces(
    outlets: list[Outlet], target: Place, floor: set[Place], ways: list[Place], with_filters: bool
) -> Plan | None:
    """A furnace at each outlet, whose line joins the nearest one that leads to the target."""
    plan: Plan = {}
    free, furnaces = set(floor), []
    for outlet, front in outlets:
        furnace = front
        if with_filters:
            # The filter has its back to the hopper that feeds the furnace, and faces nothing.
            furnace, side = beyond(outlet, front), (front[0] + ways[0][0], front[1] + ways[0][1])
            plan[front], plan[side] = ("hopper", furnace), ("hopper", beyond(front, side))
            free.discard(beyond(front, side))
        plan[furnace] = "furnace", furnace
        furnaces.append(furnace)
    free.difference_update(plan)
    ends = {target}
    for furnace in reversed(furnaces):
        line = add_output_line(furnace, ends, plan, free, ways)
        if not line:
            return None
        ends.update(line)
    return plan


def smelt_in_parallel(bot: BasicBot, with_filters: bool = False) -> None:
    known, outlets, target, floor, ways = read_hall(bot)
    plan = plan_furnaces(outlets, target, floor, ways, with_filters)
    assert plan is not None
    loads = {}
    for outlet, front in outlets:
        fuel = "coal", coal_for(known[beyond(front, outlet)].holds["raw_iron"])
        if with_filters:
            loads[beyond(outlet, front)] = fuel
            loads[front[0] + ways[0][0], front[1] + ways[0][1]] = "gravel", 1
        else:
            loads[front] = fuel
    build(bot, plan, loads, known)


def filter_and_smelt(bot: BasicBot) -> None:
    smelt_in_parallel(bot, with_filters=True)


SOLUTIONS = (smelt_once, smelt_once, smelt_twice, smelt_in_parallel, filter_and_smelt)
