"""What `smelter` and `factory` share: supplies that only a test releases, and lines of hoppers."""

from collections import Counter
from collections.abc import Mapping

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, beside
from voyager_lite.world.challenges.families.common.grid import beyond, distances
from voyager_lite.world.challenges.moves import way_between
from voyager_lite.world.challenges.shapes import winding_path

#: The mark of the chest that the product must reach. Supply chests have the marks after it.
TARGET = 1

#: A locked hopper that leads from a supply chest, and the tile that it faces.
Outlet = tuple[Place, Place]


def draw_supply(room: Draft, outlet: Outlet, items: list[tuple[str, int]], mark: int) -> None:
    """A locked chest behind a locked hopper. A lever stops that hopper until the test starts."""
    (x, y), front = outlet
    room.put(beyond(front, (x, y)), "chest", holds=items, mark=mark, locked=True)
    room.put((x, y), "hopper", facing=way_between((x, y), front), locked=True)
    room.put((x + front[1] - y, y + front[0] - x), "lever_on", input=1, locked=True)


def draw_corridor(room: Draft, length: int, bends: bool) -> tuple[Outlet, list[Place]]:
    """A corridor that ends at the target chest. Returns an outlet behind the start, for a supply,
    and the tiles to build on. The first two and the last two of those lie in a straight line."""
    while True:
        path = winding_path(room.rng, length + 4, bends)
        *floor, intake, target = path[2:]
        doors = [door for door in beside(intake) if door not in path]
        doors = [door for door in doors if sum(other in path for other in beside(door)) == 1]
        is_straight = path[4] == (4, 0) and beyond(floor[-1], intake) == target
        is_clear = all(x > 2 or abs(y) > 2 for x, y in path[4:])
        xs, ys = zip(*path, strict=True)
        # A lever and the exit stick out to the sides, which widens a corridor that bends.
        fits = not bends or max(max(xs) - min(xs), max(ys) - min(ys)) < 19
        if doors and is_straight and is_clear and fits:
            break
    room.put(floor)
    room.put(intake, "hopper", facing=way_between(intake, target), locked=True)
    room.put(target, "chest", mark=TARGET, locked=True)
    room.start(floor[0])
    room.exit(room.rng.choice(doors))
    return (path[1], path[2]), floor


def require_output(
    room: Draft,
    machine: str,
    supplies: Mapping[int, Mapping[str, int]],
    products: list[str],
    count: int,
) -> None:
    """The last of `products` must be made during the test, from the `supplies` (given by mark).

    The test starts only while the supplies are in their chests and nothing else is loaded. So
    nothing can be carried by hand, whether it was brought in or released by an earlier test. As
    that leaves only one test, it does not start until enough has been built for it to be passed.
    """
    room.require("blocks", machine, at_least=len(products))
    room.require("blocks", machine, "hopper", at_least=fewest_parts(room))
    total = Counter[str]()
    for mark, items in supplies.items():
        room.require("stored", *items, mark=mark, at_least=sum(items.values()))
        total.update(items)
    names = dict.fromkeys([*total, *map(room.name, products)])
    room.require("stored", *names, at_most=total.total())
    room.require("stored", products[-1], mark=TARGET, at_least=count, after_test=True)


def fewest_parts(room: Draft) -> int:
    """The tiles that lie between the target chest and the farthest supply chest."""
    marks = {place: tile.get("mark", 0) for place, tile in room.tiles.items()}
    steps = distances([place for place in marks if marks[place] == TARGET], room.tiles)
    return max(steps[place] for place in steps if marks[place] > TARGET) - 1


def build_behind(bot: BasicBot, item: str) -> None:
    """Step on along a corridor, and build on the tile just left. The player ends up facing it."""
    for way in ("ahead", "left", "right"):
        if bot.look(way).free:
            bot.step(way)
            break
    bot.turn("back")
    bot.place(item, "back")


def lay_hoppers(bot: BasicBot) -> None:
    """Fill the rest of a corridor with hoppers, up to the one that is already there."""
    while bot.look("ahead", 0).name != "hopper":
        build_behind(bot, "hopper")
        bot.turn("back")
