"""What `smelter` and `factory` share: supplies that only a test releases, and lines of hoppers."""

from collections import Counter, deque
from collections.abc import Collection, Mapping
from itertools import pairwise

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import STEPS, Draft, Place, area, beside
from voyager_lite.world.challenges.moves import (
    COMPASS,
    Known,
    exit_of,
    face,
    leave,
    survey,
    way_between,
)
from voyager_lite.world.challenges.shapes import winding_path

#: The mark of the chest that the product must reach. Supply chests have the marks after it.
TARGET = 1
#: The hoppers that a hall's kit has beyond those of the reference solution.
SPARE_HOPPERS = 3

#: A locked hopper that leads from a supply chest, and the tile that it faces.
Outlet = tuple[Place, Place]
#: What to build on each tile, and the tile that it must face (its own, if it faces no way).
Plan = dict[Place, tuple[str, Place]]


def beyond(first: Place, second: Place) -> Place:
    """The next place in a straight line through two places that are side by side."""
    return 2 * second[0] - first[0], 2 * second[1] - first[1]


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


def draw_hall(room: Draft, count: int) -> tuple[list[Outlet], Place, set[Place]]:
    """Draw a hall with pillars over whatever was there. Returns `count` outlets in its long walls
    from west to east, the place of the target chest, and the floor."""
    rng = room.rng
    width, height = rng.randint(15, 19), rng.randint(7, 9)
    inner = [(x, y) for x, y in area(2, 3, width - 3, height - 4) if x % 2 and y % 2]
    floor = set(area(0, 0, width - 1, height - 1)) - set(rng.sample(inner, len(inner) // 2))
    sites = [((x, -1), (x, 0)) for x in range(rng.randint(1, 2), width - 2, 4)]
    sites += [((x, height), (x, height - 1)) for x in range(rng.randint(1, 2), width - 2, 4)]
    target = width, rng.randint(1, height - 3)
    room.tiles.clear()
    room.put(sorted(floor))
    room.put(target, "chest", mark=TARGET, locked=True)
    room.start((0, height // 2))
    room.exit((width, height - 1))
    return sorted(rng.sample(sites, count)), target, floor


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
    room.require("blocks", machine, "hopper", at_least=_fewest_parts(room))
    total = Counter[str]()
    for mark, items in supplies.items():
        room.require("stored", *items, mark=mark, at_least=sum(items.values()))
        total.update(items)
    names = dict.fromkeys([*total, *map(room.name, products)])
    room.require("stored", *names, at_most=total.total())
    room.require("stored", products[-1], mark=TARGET, at_least=count, after_test=True)


def _fewest_parts(room: Draft) -> int:
    """The tiles that lie between the target chest and the farthest supply chest."""
    layer = [place for place, tile in room.tiles.items() if tile.get("mark") == TARGET]
    seen, steps, farthest = set(layer), 0, 0
    while layer:
        if any(room.tiles[place].get("mark", 0) > TARGET for place in layer):
            farthest = steps
        layer = list({other for p in layer for other in beside(p) if other in room.tiles} - seen)
        seen.update(layer)
        steps += 1
    return farthest - 1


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


def add_line(
    start: Outlet, ends: Collection[Place], plan: Plan, free: set[Place], ways: list[Place]
) -> list[Place]:
    """Plan the shortest line of hoppers from a container, by a tile beside it, to one of `ends`.

    A hopper draws from the tile behind it. So the first must have its back to the container, and
    no other may have its back to anything that is built. Returns the line, or [] if there is none.
    """
    queue, seen = deque([list(start)]), set(start)
    while queue:
        line = queue.popleft()
        x, y = line[-1]
        for dx, dy in ways:
            ahead, behind = (x + dx, y + dy), (x - dx, y - dy)
            if behind != line[-2] and (len(line) == 2 or behind in plan):
                continue
            if ahead in ends:
                for place, after in pairwise([*line[1:], ahead]):
                    plan[place] = "hopper", after
                    free.difference_update([place, beyond(after, place)])
                return line[1:]
            if ahead in free and ahead not in seen:
                seen.add(ahead)
                queue.append([*line, ahead])
    return []


def add_output_line(
    machine: Place, ends: Collection[Place], plan: Plan, free: set[Place], ways: list[Place]
) -> list[Place]:
    """The same from a machine, by the first of its sides that will do."""
    for dx, dy in ways:
        side = machine[0] + dx, machine[1] + dy
        if side in free and (line := add_line((machine, side), ends, plan, free, ways)):
            return line
    return []


#: The order in which a plan tries directions, as the hall is drawn.
WAYS_AS_DRAWN = list(STEPS.values())


def read_hall(bot: BasicBot) -> tuple[Known, list[Outlet], Place, set[Place], list[Place]]:
    """Walk round a hall. Returns its tiles, all that `draw_hall` does, and the four directions.

    Outlets and directions are ordered from the player's first pose. So a plan comes out the same
    however the hall is turned or mirrored.
    """
    (x, y), (door_x, door_y), (dx, dy) = bot.position(), exit_of(bot), COMPASS[bot.facing()]
    side = (-dy, dx) if (door_y - y) * dx > (door_x - x) * dy else (dy, -dx)
    ways = [(dx, dy), side, (-dx, -dy), (-side[0], -side[1])]
    known = survey(bot)
    outlets = [
        (place, (place[0] + COMPASS[tile.facing][0], place[1] + COMPASS[tile.facing][1]))
        for place, tile in known.items()
        if tile.name == "hopper"
    ]
    outlets.sort(key=lambda outlet: [outlet[0][0] * a + outlet[0][1] * b for a, b in ways])
    target = next(place for place, tile in known.items() if tile.mark == TARGET)
    floor = {place for place, tile in known.items() if tile.free and not tile.fixed}
    return known, outlets, target, floor, ways


def build(bot: BasicBot, plan: Plan, loads: Mapping[Place, tuple[str, int]], known: Known) -> None:
    """Build a plan, nearest tile first. Put each load in its container, and go to the test."""
    todo = list(plan)
    while todo:
        x, y = bot.position()
        place = min(todo, key=lambda p: abs(abs(p[0] - x) + abs(p[1] - y) - 1))
        todo.remove(place)
        item, faces = plan[place]
        face(bot, place, known)
        bot.place(item, None if faces == place else way_between(place, faces))
        if place in loads:
            bot.put(*loads[place])
        known[place] = bot.look()
    leave(bot, known)
