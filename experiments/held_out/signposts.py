"""Read the arrows on the floor to find buried ore, with no digging to spare for a guess.

1. One arrow in a straight gallery points at the rock that hides the ore.
2. Several, on both sides. Only the marked arrows tell the truth.
3. A hall of arrows: go the way the marked one points, and turn at each that you meet.
4. Several such trails, which cross pits, so they must be followed on a map.
5. The ore lies deep in a mass of rock, where the lines of two arrows with the same mark cross.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import STEPS, Draft, Place, area
from voyager_lite.world.challenges.moves import COMPASS, Known, face, leave, survey
from voyager_lite.world.challenges.shapes import hall

GROUP = "routes"


def draw(room: Draft, level: int) -> None:
    ores, digs = _draw_bearings(room) if level == 5 else _draw_trails(room, level)
    room.put(ores, "diamond_ore")
    stone = sum(tile["block"] == "stone" for tile in room.tiles.values())
    room.require("gained", "diamond", at_least=len(ores))
    room.require("blocks", "stone", at_least=stone - digs)
    room.kit["iron_pickaxe"] = 1
    room.ticks = (80, 160, 200, 400, 500)[level - 1]


def _draw_trails(room: Draft, level: int) -> tuple[list[Place], int]:
    """Like `_draw_bearings`, this returns the ore's places, and how much stone may be dug."""
    rng, count = room.rng, (1, 3, 1, 3)[level - 1]
    width, height = rng.randint(*[(7, 11), (15, 20), (9, 12), (12, 15)][level - 1]), 1
    if level >= 3:
        height = rng.choice([7, 9])
    floor = set(hall(room, width, height, "flagstone"))
    room.put(area(0, -1, width - 1, -1) + area(0, height, width - 1, height), "stone")
    pits = [(x, y) for x, y in sorted(floor) if level == 4 and x % 2 and y % 2 and x < width - 1]
    room.put(pits, "chasm", fixed=True)
    spots = [place for place in sorted(floor) if place[0] and place not in pits]
    ways = [way for way in STEPS if level >= 3 or way in ("north", "south")]
    ores: dict[Place, Place] = {}
    while len(ores) < count:
        signs = rng.sample(spots, len(spots) // 3 if level > 1 else 1)
        arrows = {place: rng.choice(ways) for place in signs}
        steps, ores = {place: STEPS[way] for place, way in arrows.items()}, {}
        for first in arrows:
            passed = trail(first, steps, floor)
            x, y = passed[-1]
            is_long = level <= 2 or sum(place in arrows for place in passed) >= 3
            if y in (-1, height) and is_long and (not pits or set(pits) & set(passed)):
                ores[x, y - 1 if y < 0 else y + 1] = first
    for place, way in arrows.items():
        room.put(place, "repeater", facing=way, fixed=True)
    buried = rng.sample(sorted(ores), count)
    room.change([ores[place] for place in buried], mark=1)
    return buried, count


def _draw_bearings(room: Draft) -> tuple[list[Place], int]:
    rng, side = room.rng, room.rng.randint(11, 14)
    hall(room, side, side, "flagstone")
    room.put(area(1, 1, side - 2, side - 2), "stone")
    inner = range(3, side - 3)
    ores = list(zip(rng.sample(inner, 3), rng.sample(inner, 3), strict=True))
    for mark, (x, y) in enumerate(ores, 1):
        in_column = rng.choice([((x, 0), "south"), ((x, side - 1), "north")])
        in_row = rng.choice([((0, y), "east"), ((side - 1, y), "west")])
        for place, way in (in_column, in_row):
            room.put(place, "repeater", facing=way, fixed=True, mark=mark)
    return ores, sum(min(x, y, side - 1 - x, side - 1 - y) - 1 for x, y in ores)


def trail(first: Place, arrows: dict[Place, Place], floor: set[Place]) -> list[Place]:
    """The places that the arrows lead over, up to the first that is off the floor or repeated."""
    places, step = [first], arrows[first]
    while places[-1] in floor and (places[-1] not in arrows or places.count(places[-1]) == 1):
        step = arrows.get(places[-1], step)
        places.append((places[-1][0] + step[0], places[-1][1] + step[1]))
    return places


def tunnel(bot: BasicBot, places: list[Place], known: Known) -> None:
    for place in places:
        face(bot, place, known)
        if not bot.look().free:
            bot.dig()
        known[place] = bot.look()


def follow_trails(bot: BasicBot) -> None:
    known = survey(bot)
    arrows = {p: COMPASS[str(tile.facing)] for p, tile in known.items() if tile.name == "repeater"}
    floor = {place for place, tile in known.items() if tile.free or tile.name == "chasm"}
    for first in [place for place in arrows if known[place].mark]:
        before, rock = trail(first, arrows, floor)[-2:]
        tunnel(bot, [rock, (2 * rock[0] - before[0], 2 * rock[1] - before[1])], known)
    leave(bot, known)


def take_bearings(bot: BasicBot) -> None:
    """Tunnel to each crossing from the nearest side, which need not be where its arrows are."""
    known = survey(bot)
    gallery = [place for place, tile in known.items() if tile.free]
    for mark in (1, 2, 3):
        pair = [tile for tile in known.values() if tile.mark == mark]
        x = next(tile.x for tile in pair if tile.facing in ("north", "south"))
        y = next(tile.y for tile in pair if tile.facing in ("east", "west"))
        depth, (left, top) = min((abs(p[0] - x) + abs(p[1] - y), p) for p in gallery)
        dx, dy = (x - left) // depth, (y - top) // depth
        tunnel(bot, [(left + n * dx, top + n * dy) for n in range(1, depth + 1)], known)
    leave(bot, known)


SOLUTIONS = (follow_trails, follow_trails, follow_trails, follow_trails, take_bearings)
