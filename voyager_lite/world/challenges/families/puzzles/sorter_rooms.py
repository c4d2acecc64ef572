"""The halls of `smelter` and `factory`, whose chests hold a mixture that has to be sorted."""

from collections import Counter

from voyager_lite.world.challenges.draft import Draft, Place, area
from voyager_lite.world.challenges.families.common.grid import distance
from voyager_lite.world.challenges.families.common.hopper_lines import (
    TARGET,
    Outlet,
    draw_supply,
    fewest_parts,
)
from voyager_lite.world.challenges.families.puzzles.sorter_planner import Hall, try_plan
from voyager_lite.world.challenges.moves import COMPASS, Known
from voyager_lite.world.rules.rooms import MOST_NAMES

SUPPLY, WASTE = TARGET + 1, TARGET + 2
#: Items that neither smelt nor burn.
JUNK = ("gravel", "feather", "rotten_flesh", "spider_eye")
#: The kit has the hoppers for the best plan of so many random tries.
TRIES = 16

Stacks = list[tuple[str, int]]


def _feeds(outlets: list[Outlet], machines: int, in_parallel: bool) -> list[list[Outlet]]:
    """Either each machine has a chest of its own, or all chests feed the line before the first."""
    if in_parallel:
        return [[outlet] for outlet in outlets]
    return [outlets, *([] for _ in range(machines - 1))]


def draw_hall(
    room: Draft, chests: list[Stacks], machine: str, count: int, in_parallel: bool
) -> int:
    """A hall with pillars, with its supplies in the north wall and its kit of parts.

    It is drawn to need `count` machines. Returns the number of hoppers in the kit.
    """
    rng, sizes = room.rng, list[int]()
    while not sizes:
        width, height = min(21, 5 * count + rng.randint(2, 3)), rng.randint(9, 10)
        inner = [(x, y) for x, y in area(1, 2, width - 5, height - 2) if x % 2 and y % 2]
        floor = set(area(0, 0, width - 1, height - 1)) - set(rng.sample(inner, count + 1))
        # Both chests lie behind the tile (x, y), which has two ways in.
        x, y = width - 1, rng.randint(3, 5)
        floor.difference_update(area(x - 1, 0, x, y - 2), [(x - 1, y - 1), (x - 1, y + 1)])
        target, waste = (x + 1, y), (x, y - 2)
        first, apart = (1, 5) if in_parallel else (rng.randint(1, 3), 2)
        outlets = [((first + apart * n, -1), (first + apart * n, 0)) for n in range(len(chests))]
        hall = floor, _feeds(outlets, count, in_parallel), target, waste
        sizes = [len(plan[1]) for _ in range(TRIES) if (plan := try_plan(hall, rng))]
    room.put(sorted(floor))
    room.put(target, "chest", mark=TARGET, locked=True)
    room.put(waste, "chest", mark=WASTE, locked=True)
    for outlet, stacks in zip(outlets, chests, strict=True):
        draw_supply(room, outlet, stacks, SUPPLY)
    room.start((0, height // 2))
    room.exit((width, height - 1))
    room.kit.update({machine: count, "hopper": min(sizes)})
    room.require("blocks", machine, at_least=count)
    room.require("blocks", machine, "hopper", at_least=fewest_parts(room))
    return min(sizes)


def require_sorting(
    room: Draft, chests: list[Stacks], products: dict[str, int], junk: list[str]
) -> None:
    """All the products and all the junk must reach their chests, during the one test.

    As in `require_output`, nothing may be loaded before it. The kit has one of each supply, with
    which a line can be tried out by hand.
    """
    supplies = Counter[str]()
    for stacks in chests:
        for item, count in stacks:
            supplies[item] += count
    room.kit.update(list(supplies))
    names = [*supplies, *products]
    for first in range(0, len(names), MOST_NAMES):
        some = names[first : first + MOST_NAMES]
        total = sum(supplies[item] for item in some)
        if total:
            room.require("stored", *some, mark=SUPPLY, at_least=total)
        room.require("stored", *some, at_most=total)
    thrown = sum(supplies[item] for item in junk)
    room.require("stored", *junk, mark=WASTE, at_least=thrown, after_test=True)
    room.require("stored", *products, mark=TARGET, at_least=sum(products.values()), after_test=True)


def allow_time(room: Draft, test: int) -> None:
    room.test(test)
    room.ticks = (
        test + 150 + 60 * (room.kit["furnace"] + room.kit["crafter"]) + 7 * room.kit["hopper"]
    )


def read_hall(known: Known, machines: int, in_parallel: bool) -> Hall:
    """The hall as the planner takes it, with the outlet farthest from the waste chest first."""
    chests: dict[int, Place] = {tile.mark: place for place, tile in known.items()}
    outlets = [
        ((x, y), (x + COMPASS[tile.facing][0], y + COMPASS[tile.facing][1]))
        for (x, y), tile in known.items()
        if tile.name == "hopper"
    ]
    outlets.sort(key=lambda outlet: -distance(outlet[0], chests[WASTE]))
    floor = {place for place, tile in known.items() if tile.free and not tile.fixed}
    return floor, _feeds(outlets, machines, in_parallel), chests[TARGET], chests[WASTE]
