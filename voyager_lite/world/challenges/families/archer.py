"""Defeat skeletons, which shoot along rows and columns, without being hit.

1. One, in a corridor with two lanes: change lanes when an arrow comes.
2. A narrow corridor: run ahead of each arrow to the nearest niche.
3. Five in a hall, who shoot from any side, and sometimes down two lanes at once.
4. A causeway over a chasm, with no niche: a place to dodge to must be built first.
5. They stand on islands, which must be bridged to under crossfire, with no block to spare.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area
from voyager_lite.world.challenges.families._fights import SIDES, distance, next_target
from voyager_lite.world.challenges.moves import (
    COMPASS,
    Known,
    exit_of,
    goal_of,
    leave,
    look_around,
    neighbours,
    route,
    way_between,
)
from voyager_lite.world.challenges.shapes import corridor, hall

GROUP = "fights"
#: The kit of a causeway has a block for every so many tiles.
LEDGE_SPACING = 5
#: The places that arrows are flying toward, with the ticks until the first gets there.
Fire = dict[Place, int]


def draw(room: Draft, level: int) -> None:
    rng = room.rng
    if level == 1:
        length = rng.randint(9, 14)
        hall(room, length, 2, "flagstone")
        posts = [(length - 1, rng.randrange(2))]
    elif level == 3:
        width, height = rng.randint(16, 20), rng.randint(5, 6)
        hall(room, width, height, "flagstone")
        posts = rng.sample(area(7, 0, width - 1, height - 1), 5)
    elif level == 5:
        posts = _draw_islands(room, rng.randint(14, 19))
    else:
        posts = _draw_narrow_way(room, rng.randint(18, 20), has_niches=level == 2)
    room.change(posts, creature="skeleton")
    room.kit["iron_sword"] = 1
    room.require("creatures", "skeleton", at_most=0)
    room.require("harm", at_most=0)
    room.ticks = 40 + (50 if level <= 3 else 80) * len(posts)


def _draw_narrow_way(room: Draft, length: int, has_niches: bool) -> list[Place]:
    """Like the islands, this returns the places of the skeletons."""
    rng = room.rng
    if has_niches:
        xs = [0, *(x + rng.randint(0, 2) for x in range(3, length - 3, 4)), length - 1]
        room.put([(x, rng.choice([-1, 1])) for x in xs], "flagstone")
    else:
        room.put(area(0, -1, length - 1, 1), "chasm")
        room.kit["bridge"] = -(-length // LEDGE_SPACING)
    path = corridor(room, length, False, "flagstone")
    return [path[rng.randint(7, 8)], path[rng.randint(12, 14)], path[-1]]


def _draw_islands(room: Draft, length: int) -> list[Place]:
    """Islands of one tile lie on both sides of a road that is two tiles wide."""
    rng = room.rng
    room.put(area(0, -4, length - 1, 5), "chasm")
    hall(room, length, 2, "flagstone")
    islands = []
    for x in range(rng.randint(4, 5), length, 4):
        gap = rng.randint(2, 3)
        islands.append((x, rng.choice([-1 - gap, 2 + gap])))
        room.kit["bridge"] += gap
    room.put(islands, "flagstone")
    return islands


def is_over(bot: BasicBot) -> bool:
    return goal_of(bot).is_open and not bot.find("arrow")


def lines_of_fire(bot: BasicBot) -> Fire:
    """An arrow flies a tile in each tick, until it hits something."""
    fire: Fire = {}
    for arrow in bot.find("arrow"):
        dx, dy = COMPASS[arrow.facing]
        for ticks in range(1, 6):
            place = arrow.x + dx * ticks, arrow.y + dy * ticks
            if bot.tile(*place).creature == "skeleton":
                break
            fire[place] = min(ticks, fire.get(place, ticks))
    return fire


def dodge(bot: BasicBot, fire: Fire) -> bool:
    """If the player is in a line of fire, step out of it, toward a way out, or away."""
    here = bot.position()
    if here not in fire:
        return False

    def danger(step: Place) -> tuple[bool, bool, int]:
        ways_out = [p for p in neighbours(step) if p not in fire and bot.tile(*p).free]
        return step in fire, not ways_out, -fire.get(step, 0)

    steps = [step for step in neighbours(here) if bot.tile(*step).free and fire.get(step) != 1]
    if steps:
        bot.step(way_between(here, min(steps, key=danger)))
    return bool(steps)


def advance(bot: BasicBot, side: str, fire: Fire) -> None:
    """Strike what is on one side, or step there once that is out of the lines of fire."""
    tile = bot.look(side)
    if tile.creature == "skeleton" and tile == bot.look():
        bot.attack()
    elif (tile.x, tile.y) in fire:
        bot.wait()
    else:
        bot.step(side)


def side_toward(bot: BasicBot, place: Place) -> str:
    """The side that leads nearest to a place, of those that are free or are that place."""
    tiles = {side: bot.look(side) for side in SIDES}
    sides = [s for s, tile in tiles.items() if tile.free or (tile.x, tile.y) == place]
    return min(sides, key=lambda s: distance((tiles[s].x, tiles[s].y), place), default="ahead")


def close_in(bot: BasicBot, ends: list[Place], fire: Fire) -> None:
    """A tick of going for the nearest skeleton. One next to the player has no room to shoot."""
    advance(bot, side_toward(bot, next_target(bot, "skeleton", ends)), fire)


def dodge_and_charge(bot: BasicBot) -> None:
    ends = [exit_of(bot), bot.position()]
    while not is_over(bot):
        fire = lines_of_fire(bot)
        if not dodge(bot, fire):
            close_in(bot, ends, fire)
    leave(bot)


def bridge(bot: BasicBot, way: str) -> None:
    """A tick of the work of laying a bridge beside the player."""
    if bot.facing() == way:
        bot.place("bridge")
    else:
        bot.turn(way)


def build_ledges(bot: BasicBot) -> None:
    """Always have a ledge not far behind."""
    start, ends = bot.position(), [exit_of(bot), bot.position()]
    side = next(way for way in COMPASS if bot.look(way).name == "chasm")
    while not is_over(bot):
        fire = lines_of_fire(bot)
        if dodge(bot, fire):
            continue
        is_due = distance(start, bot.position()) % LEDGE_SPACING == 0
        if is_due and bot.look(side).name == "chasm" and bot.look(side, 0).name != "bridge":
            bridge(bot, side)
        else:
            close_in(bot, ends, fire)
    leave(bot)


def gap_to(island: Place, known: Known) -> list[Place]:
    """The shortest straight line of chasm from an island to a road, or [] if none is known."""
    gaps = []
    for dx, dy in COMPASS.values():
        gap, (x, y) = [], (island[0] + dx, island[1] + dy)
        while (x, y) in known and known[x, y].name == "chasm":
            gap.append((x, y))
            x, y = x + dx, y + dy
        ground = [p for p in neighbours((x, y)) if p in known and known[p].name == "flagstone"]
        if (x, y) in known and (len(ground) >= 2 or known[x, y].name == "bridge"):
            gaps.append(gap)
    return min(gaps, key=len, default=[])


def storm_islands(bot: BasicBot) -> None:
    """Take the skeletons in turn. Each bridge is straight, to run back along before an arrow."""
    start, ends = bot.position(), [exit_of(bot), bot.position()]
    known: Known = {}
    while not is_over(bot):
        fire = lines_of_fire(bot)
        if dodge(bot, fire):
            continue
        look_around(bot, known)
        here = bot.position()
        foes = [place for place in known if known[place].creature == "skeleton"]
        target = min(
            foes, key=lambda foe: distance(foe, start), default=next_target(bot, "skeleton", ends)
        )
        gap = gap_to(target, known) if foes else []
        target = gap[-1] if gap else target
        steps = route(here, neighbours(target), known)
        if steps is None:
            bot.wait()
        elif gap and not steps:
            bridge(bot, way_between(here, target))
        else:
            advance(bot, way_between(here, [*steps, target][0]), fire)
    leave(bot)


SOLUTIONS = (dodge_and_charge, dodge_and_charge, dodge_and_charge, build_ledges, storm_islands)
