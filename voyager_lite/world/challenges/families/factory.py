"""Build a line of hoppers and crafters that makes a product from the supplies of locked chests.

1. A corridor from one chest. The crafter must be shown what to make.
2. More chests lie to the sides. Each needs a hopper that feeds the line before the crafter.
3. Two crafters, of which the first makes a part for the second. Chests of one mark supply one
   crafter, and a supply that reaches the wrong crafter jams the line.
4. A hall, with the inputs of three products and some junk mixed up in the same chests. The junk
   must reach a chest of its own. New: draw off what a crafter refuses, with hoppers that are timed
   to act in the right order. There are few hoppers, lines cannot cross, and the products and the
   junk must get through one tile without mixing.
5. Four products.
"""

import math

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft
from voyager_lite.world.challenges.families.common.hopper_lines import (
    TARGET,
    draw_corridor,
    draw_supply,
    require_output,
)
from voyager_lite.world.challenges.families.puzzles.sorter_planner import build_sorters
from voyager_lite.world.challenges.families.puzzles.sorter_rooms import (
    JUNK,
    allow_time,
    draw_hall,
    read_hall,
    require_sorting,
)
from voyager_lite.world.challenges.moves import goal_of, leave, survey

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
}
#: The products of a hall, where each is made straight from the supplies.
HALL_PRODUCTS = (
    *("clock", "compass", "cookie", "spyglass", "paper", "sugar", "bread", "bone_meal", "bucket"),
    *("bricks", "glass_bottle", "flower_pot", "quartz_block", "glowstone"),
    *("blaze_powder", "prismarine", "nether_wart_block", "magma_cream"),
)
#: The supplies of the first crafter have this mark, and those of each later one the next.
FIRST_SUPPLY = TARGET + 1


def draw(room: Draft, level: int) -> None:
    if level <= 3:
        _draw_one_line(room, level)
    else:
        _draw_mixed_chests(room, level - 1)


def _draw_one_line(room: Draft, level: int) -> None:
    crafters = 2 if level == 3 else 1
    product = room.rng.choice([item for item in PARTS if len(PARTS[item]) + 1 == crafters])
    products = [*PARTS[product], product]
    supplies, count, work = _supplies(room, products, room.rng.randint(2, 3))
    chests = [(mark, stack) for mark, items in supplies.items() for stack in items.items()]
    if level == 1:
        outlet, floor = draw_corridor(room, room.rng.randint(3, 8), bends=False)
        draw_supply(room, outlet, [stack for _, stack in chests], FIRST_SUPPLY)
        tiles = len(floor)
    else:
        tiles = _draw_side_chests(room, chests)
    require_output(room, "crafter", supplies, products, count)
    room.kit.update(products, crafter=crafters, hopper=tiles - crafters)
    test = work + (tiles + 6) * room.delay("hop")
    room.test(test)
    room.ticks = 2 * test + 30 + 15 * tiles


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


def _choose_products(room: Draft, count: int) -> list[str]:
    """Products that have no item in common, or the first crafter would take all of it."""
    chosen, taken = list[str](), set[str]()
    # A recipe that takes one of these may take the other in its place.
    rubble = {room.name("cobblestone"), room.name("cobbled_deepslate")}
    for product in room.rng.sample(HALL_PRODUCTS, len(HALL_PRODUCTS)):
        items = {room.name(product), *room.recipe(product)[0]}
        if len(items) <= 3 and taken.isdisjoint(items):
            chosen.append(product)
            taken |= items if items.isdisjoint(rubble) else items | rubble
    return chosen[:count]


def _draw_mixed_chests(room: Draft, crafters: int) -> None:
    rng, products, stacks = room.rng, {}, []
    for product in _choose_products(room, crafters):
        (needs, makes), batches = room.recipe(product), rng.randint(2, 3)
        products[product] = batches * makes
        stacks += [(item, batches * amount) for item, amount in needs.items()]
    junk = rng.choice([item for item in JUNK if room.name(item) not in dict(stacks)])
    stacks.append((junk, rng.randint(3, 6)))
    rng.shuffle(stacks)
    chests = [stacks[first :: crafters - 1] for first in range(crafters - 1)]
    hoppers = draw_hall(room, chests, "crafter", len(products), in_parallel=False)
    require_sorting(room, chests, products, [junk])
    room.kit.update(list(products))
    moved = sum(count for _, count in stacks) + sum(products.values())
    allow_time(room, (moved + hoppers + 10) * room.delay("hop") + 3 * room.delay("assemble"))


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


def sort_and_craft(bot: BasicBot) -> None:
    """Every item is offered to each crafter in turn, so no recipe has to be known."""
    known, products = survey(bot), list(goal_of(bot).conditions[-1].names)
    hall = read_hall(known, len(products), in_parallel=False)
    build_sorters(bot, hall, "crafter", known, products)


SOLUTIONS = (*[build_in_corridor] * 3, sort_and_craft, sort_and_craft)
