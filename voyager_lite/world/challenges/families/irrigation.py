"""Bring water to dry crops, or to the marked tiles of dry channels.

1. Dig a trench from a spring to a bed.
2. New: carry the water in a bucket, from each spring to a hollow beside the next bed.
3. One bucket for each long row of beds: dig a trench, and fill it from the middle.
4. Dry channels, in which some marked tiles must be flooded and others stay dry. New: water flows
   only so far, so search for the places of a few buckets and dams together.
5. Wider channels, in which a dam holds back less.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area, beside
from voyager_lite.world.challenges.families.common.grid import distances, places_of
from voyager_lite.world.challenges.families.common.rooms import count_marked, limit_changes, walkway
from voyager_lite.world.challenges.families.common.walking import (
    leave_when_open,
    nearest_first,
    sides_of_walkway,
)
from voyager_lite.world.challenges.families.puzzles.shields import plan_shields, plant_marks
from voyager_lite.world.challenges.moves import (
    Known,
    exit_of,
    face,
    goal_of,
    neighbours,
    survey,
    walk_to,
    way_between,
)
from voyager_lite.world.challenges.shapes import maze

GROUP = "land"


def draw(room: Draft, level: int) -> None:
    if level >= 4:
        _draw_channels(room, level)
        return
    crops = (_draw_ditch, _draw_hollows, _draw_rows)[level - 1](room)
    room.put(crops, "young_wheat", mark=1, fixed=True)
    room.require("blocks", "wheat", mark=1, at_least=len(crops))
    # The crops have time to grow once, but not for one bucket to go from bed to bed.
    room.ticks = room.delay("grow_wheat") + (70, 80, 220)[level - 1]


def _draw_ditch(room: Draft) -> list[Place]:
    rng = room.rng
    first, ditch, bed = rng.randint(1, 3), rng.randint(1, 4), rng.randint(1, 3)
    row = area(first, 1, first + ditch + bed, 1)[:: rng.choice([-1, 1])]
    walkway(room, first + len(row) + rng.randint(1, 3))
    room.put(row[0], "water", fixed=True)
    room.put(row[1:-bed], "grass_block")
    return row[-bed:]


def _draw_hollows(room: Draft) -> list[Place]:
    """A spring, then perhaps a hollow with nothing to water, and then a hollow with a bed."""
    rng, x, crops = room.rng, 0, []
    for _ in range(3):
        x, y = x + rng.randint(1, 2), rng.choice([-1, 1])
        room.put((x, y), "water")
        if rng.random() < 0.6:
            room.put((x + 1, -y))
        x, y = x + rng.randint(3, 4), rng.choice([-1, 1])
        room.put((x, y))
        crops += [(x + dx, 2 * y) for dx in range(-rng.randint(0, 1), rng.randint(1, 2))]
        x += 1
    walkway(room, x + 1)
    room.kit["bucket"] = 1
    return crops


def _draw_rows(room: Draft) -> list[Place]:
    """Moisture cannot pass between the beds of a row, and a bucket at one end falls short."""
    rng, longest, crops = room.rng, min(2 * room.range("water_flow") + 1, 17), []
    for y in (-1, 1):
        first = rng.randint(1, 3)
        last = first + longest - rng.randint(1, 3)
        room.put(area(first, y, last, y), "grass_block")
        crops += [(x, 2 * y) for x in [*range(first, last - 1, rng.randint(2, 4)), last]]
    end = rng.randint(max(x for x, _ in crops) + 2, 21)
    room.put(area(0, 0, end, 0), "flagstone", fixed=True)
    room.start((0, 0))
    room.exit((end, rng.choice([-1, 1])))
    room.kit["water_bucket"] = 2
    return crops


def _draw_channels(room: Draft, level: int) -> None:
    """The banks of a maze are all joined, and stay so when their loose ends are worn away."""
    rng, land = room.rng, area(-1, -1, 19, 19)
    channels = set(maze(rng, 10, 10))
    for _ in range(2 if level == 4 else 4):
        for place in area(0, 0, 18, 18):
            is_loose_end = sum(other not in channels for other in beside(place)) == 1
            if is_loose_end and rng.random() < 0.6:
                channels.add(place)
    room.put(land, "flagstone", fixed=True)
    room.put(sorted(channels))
    room.start((-1, rng.randint(0, 18)))
    room.exit((20, rng.randint(0, 18)))
    # A well that cannot be drawn from, but whose level tells how far water flows.
    room.put((rng.randint(0, 18), -2), "water", fixed=True)
    by_bank = [place for place in channels if not channels.issuperset(beside(place))]
    most = 10 if level == 4 else 13
    buckets, dams = plant_marks(room, channels, by_bank, room.range("water_flow"), most)
    room.kit.update(water_bucket=buckets, dirt=dams)
    room.require("blocks", "flowing_water", mark=1, at_least=count_marked(room, 1))
    room.require("blocks", "flowing_water", mark=2, at_most=0)
    room.require("blocks", "water", at_most=buckets + 1)
    limit_changes(room, buckets + dams, "cave_floor", "flowing_water")
    room.ticks = 2000


def dig_turf(bot: BasicBot, way: str) -> bool:
    if bot.look(way).name != "grass_block":
        return False
    bot.turn(way)
    return bot.dig()


def dig_ditch(bot: BasicBot) -> None:
    for side in sides_of_walkway(bot):
        dig_turf(bot, side)
    leave_when_open(bot)


def carry_water(bot: BasicBot) -> None:
    for side in sides_of_walkway(bot):
        if bot.look(side).name == "water":
            bot.turn(side)
            bot.use("bucket")
        elif bot.look(side).name == "cave_floor" and bot.look(side, 2).mark:
            bot.turn(side)
            bot.use("water_bucket")
    leave_when_open(bot)


def pour(bot: BasicBot, places: list[Place], known: Known) -> None:
    for place in nearest_first(bot, places):
        face(bot, place, known)
        bot.use("water_bucket")


def water_rows(bot: BasicBot) -> None:
    """Water flows both ways, so from the middle of a trench it goes twice as far."""
    trenches: dict[str, list[Place]] = {}
    for side in sides_of_walkway(bot):
        if dig_turf(bot, side):
            trenches.setdefault(side, []).append((bot.look().x, bot.look().y))
    pour(bot, [trench[len(trench) // 2] for trench in trenches.values()], {})
    leave_when_open(bot)


def walk_over_banks(bot: BasicBot, goal: Place, banks: set[Place]) -> None:
    """Walk up to a place, and never through a channel, which the water may cut off."""
    steps = distances([goal], banks)
    while steps[here := bot.position()] > 1:
        nearer = next(other for other in neighbours(here) if steps.get(other) == steps[here] - 1)
        bot.step(way_between(here, nearer))


def flood_channels(bot: BasicBot) -> None:
    """Build the dams while all is dry, and then pour each bucket from a bank."""
    known = survey(bot)
    reach = known[places_of(known, "water")[0]].level - 1
    _, _, sources, changes = goal_of(bot).conditions
    buckets = (sources.at_most or 0) - sources.count
    dams = changes.count - (changes.at_least or 0) - buckets
    channels = places_of(known, "cave_floor")
    banks = set(places_of(known, "flagstone"))
    by_bank = [place for place in channels if any(other in banks for other in neighbours(place))]
    sites, shields = plan_shields(known, channels, by_bank, reach, buckets, dams)
    for place in nearest_first(bot, shields):
        face(bot, place, known)
        bot.place("dirt")
    walk_to(bot, banks, known)
    for place in nearest_first(bot, sites):
        walk_over_banks(bot, place, banks)
        bot.turn(way_between(bot.position(), place))
        bot.use("water_bucket")
    walk_over_banks(bot, exit_of(bot), banks)
    leave_when_open(bot)


SOLUTIONS = (dig_ditch, carry_water, water_rows, flood_channels, flood_channels)
