"""Build a line of hoppers and crafters that makes a product from the supplies of locked chests.

1. A corridor from one chest. The crafter must be shown what to make.
2. More chests lie to the sides. Each needs a hopper that feeds the line before the crafter.
3. Two crafters, of which the first makes a part for the second. Chests of one mark supply one
   crafter, and a supply that reaches the wrong crafter jams the line.
4. The same in a hall, with few hoppers, whose lines cannot cross.
5. Three crafters, with their chests in any order.
"""

import math

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place
from voyager_lite.world.challenges.families._production import (
    SPARE_HOPPERS,
    TARGET,
    WAYS_AS_DRAWN,
    Outlet,
    Plan,
    add_line,
    add_output_line,
    beyond,
    build,
    draw_corridor,
    draw_hall,
    draw_supply,
    read_hall,
    require_output,
)
from voyager_lite.world.challenges.moves import goal_of, leave

GROUP = "machines"
#: For a product, the parts that are made on the way to it, in order. Each is the input that takes
#: longest to get in the recipe of the next, so it stays an input in a world with other recipes.
PARTS = {
    "clock": [],
    "compass": [],
    "cookie": [],
    "spyglass": [],
    "chain": ["iron_nugget"],
    "golden_carrot": ["gold_nugget"],
    "map": ["compass"],
    "repeater": ["redstone_torch"],
    "pumpkin_pie": ["sugar"],
    "carrot_on_a_stick": ["stick", "fishing_rod"],
    "writable_book": ["paper", "book"],
}
#: The supplies of the first crafter have this mark, and those of each later one the next.
FIRST_SUPPLY = TARGET + 1


def draw(room: Draft, level: int) -> None:
    crafters = (1, 1, 2, 2, 3)[level - 1]
    product = room.rng.choice([item for item in PARTS if len(PARTS[item]) + 1 == crafters])
    products = [*PARTS[product], product]
    supplies, count, work = _supplies(room, products, room.rng.randint(2, 3))
    chests = [(mark, stack) for mark, items in supplies.items() for stack in items.items()]
    if level == 1:
        outlet, floor = draw_corridor(room, room.rng.randint(3, 8), bends=False)
        draw_supply(room, outlet, [stack for _, stack in chests], FIRST_SUPPLY)
        tiles = len(floor)
    elif level <= 3:
        tiles = _draw_side_chests(room, chests)
    else:
        tiles = _draw_hall(room, chests, crafters) + SPARE_HOPPERS
    require_output(room, "crafter", supplies, products, count)
    room.kit.update(products, crafter=crafters, hopper=tiles - crafters)
    test = work + (tiles + 6) * room.delay("hop")
    room.test(test)
    room.ticks = 2 * test + (30 if level <= 3 else 200) + 15 * tiles


def _supplies(
    room: Draft, products: list[str], batches: int
) -> tuple[dict[int, dict[str, int]], int, int]:
    """For some batches of the last product: the supplies by mark, how many of it they make, and
    the ticks that it takes to craft and to move everything, one thing after another."""
    supplies, count, ticks = {}, batches * room.recipe(products[-1])[1], 0
    wanted = count
    for stage in reversed(range(len(products))):
        needs, makes = room.recipe(products[stage])
        batches = math.ceil(wanted / makes)
        items = {item: amount * batches for item, amount in needs.items()}
        ticks += batches * room.delay("assemble")
        ticks += (sum(items.values()) + batches * makes) * room.delay("hop")
        if stage:
            wanted = items.pop(room.name(products[stage - 1]))
        supplies[FIRST_SUPPLY + stage] = items
    return dict(sorted(supplies.items())), count, ticks


def _draw_side_chests(room: Draft, chests: list[tuple[int, tuple[str, int]]]) -> int:
    """The first chest is behind the start. Returns the number of tiles to build on."""
    rng = room.rng
    xs = [rng.randint(1, 2)]
    for _ in chests[1:]:
        xs.append(xs[-1] + rng.randint(3, 4))
    outlet, floor = draw_corridor(room, xs[-1] + rng.randint(1, 3), bends=False)
    draw_supply(room, outlet, [chests[0][1]], chests[0][0])
    for x, (mark, stack) in zip(xs[1:], chests[1:], strict=True):
        side = rng.choice([-1, 1])
        room.put((x, side))
        draw_supply(room, ((x, 2 * side), (x, side)), [stack], mark)
    return len(floor) + len(chests) - 1


def _draw_hall(room: Draft, chests: list[tuple[int, tuple[str, int]]], crafters: int) -> int:
    """Returns the number of tiles that the reference solution builds on."""
    plan = None
    while plan is None:
        outlets, target, floor = draw_hall(room, len(chests))
        if crafters == 3:
            room.rng.shuffle(chests)
        marks = {outlet: mark for outlet, (mark, _) in zip(outlets, chests, strict=True)}
        plan = plan_crafters(marks, crafters, target, floor, WAYS_AS_DRAWN)
    for outlet, (mark, stack) in zip(outlets, chests, strict=True):
        draw_supply(room, outlet, [stack], mark)
    return len(plan)


def products_of(bot: BasicBot) -> list[str]:
    """What each crafter makes, in order."""
    product = goal_of(bot).conditions[-1].names[0]
    return [*PARTS[product], product]


def feed_from_sides(bot: BasicBot) -> None:
    """Put a hopper that faces the player in any gap beside the corridor."""
    along = bot.facing()
    for side in ("left", "right"):
        if bot.look(side).name == "cave_floor":
            bot.turn(side)
            bot.place("hopper", "back")
            bot.turn(along)


def build_stage(bot: BasicBot, product: str, next_mark: int) -> None:
    """Lay hoppers, and then a crafter just before the end or the next crafter's first chest."""
    while True:
        feed_from_sides(bot)
        bot.step()
        marks = [bot.look(side, 3).mark for side in ("left", "right")]
        is_last = next_mark in marks or bot.look("ahead", 0).name == "hopper"
        bot.turn("back")
        bot.place("crafter" if is_last else "hopper", "back")
        if is_last:
            bot.put(product)
        bot.turn("back")
        if is_last:
            return


def build_in_corridor(bot: BasicBot) -> None:
    for mark, product in enumerate(products_of(bot), FIRST_SUPPLY):
        build_stage(bot, product, mark + 1)
    leave(bot)


def plan_crafters(
    marks: dict[Outlet, int], crafters: int, target: Place, floor: set[Place], ways: list[Place]
) -> Plan | None:
    """Work back from the target. A crafter stands at its last outlet, and the others join it."""
    # Something will stand at every outlet, so no earlier line may turn its back to one.
    plan: Plan = {front: ("hopper", front) for _, front in marks}
    free, ends = floor - set(plan), {target}
    for mark in reversed(range(FIRST_SUPPLY, FIRST_SUPPLY + crafters)):
        outlets = [outlet for outlet in marks if marks[outlet] == mark]
        crafter = outlets.pop()[1]
        plan[crafter] = "crafter", crafter
        if not add_output_line(crafter, ends, plan, free, ways):
            return None
        ends = {crafter}
        for outlet in reversed(outlets):
            line = add_line(outlet, ends, plan, free, ways)
            if not line:
                return None
            ends.update(line)
    return plan


def build_in_hall(bot: BasicBot) -> None:
    products = products_of(bot)
    known, outlets, target, floor, ways = read_hall(bot)
    marks = {(outlet, front): known[beyond(front, outlet)].mark for outlet, front in outlets}
    plan = plan_crafters(marks, len(products), target, floor, ways)
    assert plan is not None
    samples = {front: (products[mark - FIRST_SUPPLY], 1) for (_, front), mark in marks.items()}
    samples = {place: sample for place, sample in samples.items() if plan[place][0] == "crafter"}
    build(bot, plan, samples, known)


SOLUTIONS = (build_in_corridor, build_in_corridor, build_in_corridor, build_in_hall, build_in_hall)
