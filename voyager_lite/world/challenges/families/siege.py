"""Last out a night of zombies unharmed, by barring a chokepoint with the few blocks that you have.

1. A corridor, with a spawner at its far end. One block bars it, and is dug up again at dawn.
2. There is a spawner at each end, so the corridor must be barred on both sides.
3. A hall, and one block: a niche must be found before dusk.
4. Chambers joined by doorways. Only one that has no spawner can be shut off with the one block.
5. More chambers, two blocks, and doorways that cannot be built in: the refuge is several chambers.
"""

from itertools import combinations

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area, beside
from voyager_lite.world.challenges.families._fights import SIDES, distance
from voyager_lite.world.challenges.moves import (
    Known,
    goal_of,
    leave,
    neighbours,
    survey,
    walk_to,
    way_between,
)
from voyager_lite.world.challenges.shapes import corridor, hall

GROUP = "fights"
#: From the middle of one chamber to the middle of the next.
PITCH = 4


def draw(room: Draft, level: int) -> None:
    if level <= 2:
        dusk = _draw_corridor(room, level)
    else:
        dusk = _draw_hall(room) if level == 3 else _draw_chambers(room, level)
    waves = (4, 4, 5, 10, 10)[level - 1]
    dawn = dusk + waves * room.delay("spawn_zombie") + room.rng.randint(0, 20)
    room.night = dusk, dawn
    room.kit["oak_planks"] = (1, 2, 1, 1, 2)[level - 1]
    room.require("ticks", at_least=dawn)
    room.require("harm", at_most=0)
    room.ticks = dawn + (60 if level <= 3 else 150)


def _draw_corridor(room: Draft, level: int) -> int:
    """Like the other layouts, this returns the tick of dusk."""
    rng = room.rng
    while True:
        room.tiles.clear()
        path = corridor(room, rng.randint(*[(5, 8), (12, 18)][level - 1]), level == 2, "flagstone")
        ends = [(path[-1], path[-2]), (path[0], path[1])][:level]
        if all(_add_spawner(room, *end) for end in ends):
            return 15


def _add_spawner(room: Draft, end: Place, before: Place) -> bool:
    """Widen the end of a corridor for a spawner, if there is space. The spawner gets two open
    sides, or the player could stop it by standing on the only one."""
    side = room.rng.choice([-1, 1])
    dx, dy = side * (end[1] - before[1]), side * (end[0] - before[0])
    floor, spawner = (end[0] + dx, end[1] + dy), (before[0] + dx, before[1] + dy)
    if room.tiles.keys() & {*beside(floor), *beside(spawner)} != {end, before}:
        return False
    room.put(floor, "flagstone")
    room.put(spawner, "zombie_spawner", fixed=True)
    return True


def _draw_hall(room: Draft) -> int:
    rng = room.rng
    width, height = rng.randint(7, 10), rng.randint(5, 7)
    hall(room, width, height, "flagstone")
    room.put((rng.randint(1, width - 2), rng.choice([-1, height])), "flagstone")
    spawners = [(x, rng.randint(1, height - 2)) for x in (2, width - 3)]
    room.put(spawners, "zombie_spawner", fixed=True)
    return 2 * (width + height) + 10


def _draw_chambers(room: Draft, level: int) -> int:
    """A grid of chambers, whose floors cannot be built on, with a doorway in every inner wall
    but some of the refuge's. Some others have no spawner either, but too many ways in."""
    rng, columns, blocks = room.rng, level - 1, level - 3
    middles = [(x * PITCH, y * PITCH) for x, y in area(0, 0, columns - 1, 2)]
    doorways = {
        ((a[0] + b[0]) // 2, (a[1] + b[1]) // 2): {a, b}
        for a, b in combinations(middles, 2)
        if distance(a, b) == PITCH
    }
    first = rng.choice(middles[::columns])
    pairs = [pair for pair in doorways.values() if first not in pair]
    refuge = rng.choice(pairs) if level == 5 else {rng.choice(sorted(set(middles) - {first}))}
    ways_in = [place for place, pair in doorways.items() if len(pair & refuge) == 1]
    for place in rng.sample(ways_in, len(ways_in) - blocks):
        del doorways[place]
    empty = set(refuge)
    for middle in rng.sample(middles, len(middles)):
        joined = [pair - {middle} for pair in doorways.values() if middle in pair]
        if middle != first and len(joined) > blocks and empty.isdisjoint(set().union(*joined)):
            empty.add(middle)
    for x, y in middles:
        room.put(area(x - 1, y - 1, x + 1, y + 1), "flagstone", fixed=True)
        if (x, y) not in empty:
            room.put((x, y), "zombie_spawner", fixed=True)
    for place, pair in doorways.items():
        if level == 5 and (pair == refuge or (place not in ways_in and rng.random() < 0.3)):
            room.put(place, "flagstone", fixed=True)
        else:
            room.put(place)
    room.start((-1, first[1]))
    room.exit(((columns - 1) * PITCH + 2, rng.randrange(3) * PITCH))
    return 15 * len(middles)


def hold_out(bot: BasicBot) -> None:
    """Wait for dawn, dig up the block ahead, and leave."""
    while not goal_of(bot).is_open:
        bot.wait()
    bot.dig()
    leave(bot)


def bar_ahead(bot: BasicBot) -> None:
    bot.place("oak_planks")
    hold_out(bot)


def face_open_side(bot: BasicBot) -> None:
    bot.turn(next(side for side in SIDES if bot.look(side).free))


def bar_both_sides(bot: BasicBot) -> None:
    """Get clear of the spawner beside the start first."""
    for _ in range(2):
        face_open_side(bot)
        bot.step()
    bot.turn("back")
    bot.place("oak_planks")
    face_open_side(bot)
    bar_ahead(bot)


def hide_in_niche(bot: BasicBot) -> None:
    """Keep the left hand on the wall, until there is only one way to go."""
    bot.turn("left")
    while sum(bot.look(side).free for side in SIDES) > 1:
        bot.step(next(side for side in ("left", "ahead", "right") if bot.look(side).free))
    face_open_side(bot)
    bar_ahead(bot)


def safe_places(bars: tuple[Place, ...], known: Known) -> set[Place]:
    """The places that no spawner's zombies could reach, if some doorways were barred."""
    safe = {place for place, tile in known.items() if tile.free and place not in bars}
    reached = [place for place, tile in known.items() if tile.name == "zombie_spawner"]
    while reached:
        for other in neighbours(reached.pop()):
            if other in safe:
                safe.remove(other)
                reached.append(other)
    return safe


def bar_doorways(bot: BasicBot, blocks: int = 1) -> None:
    """Try every choice of doorways on the map, and bar the first that leaves a refuge."""
    known = survey(bot)
    doorways = [place for place, tile in known.items() if tile.free and not tile.fixed]
    bars = next(bars for bars in combinations(doorways, blocks) if safe_places(bars, known))
    refuge = safe_places(bars, known)
    for bar in bars:
        walk_to(bot, refuge.intersection(neighbours(bar)), known)
        bot.turn(way_between(bot.position(), bar))
        bot.place("oak_planks")
        known[bar] = bot.look()
    hold_out(bot)


def bar_two_doorways(bot: BasicBot) -> None:
    bar_doorways(bot, 2)


SOLUTIONS = (bar_ahead, bar_both_sides, hide_in_niche, bar_doorways, bar_two_doorways)
