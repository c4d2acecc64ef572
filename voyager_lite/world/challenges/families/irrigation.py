"""Bring water to dry crops, so that they ripen.

1. Dig a trench from a spring to a bed.
2. New: carry the water in a bucket, from each spring to a hollow beside the next bed.
3. One bucket for each long row of beds: dig a trench, and fill it from the middle.
4. Beds around two springs, with little digging allowed. New: plan each trench, since water flows
   only so far and the paving cannot be dug.
5. Six beds and two buckets. New: choose which beds share a bucket, and where it goes.
"""

from itertools import combinations

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area, beside
from voyager_lite.world.challenges.families._land import (
    distances,
    leave_when_open,
    limit_changes,
    nearest_first,
    places_of,
    sides_of_walkway,
    walkway,
    way_back,
)
from voyager_lite.world.challenges.moves import Known, face, survey

GROUP = "land"


def draw(room: Draft, level: int) -> None:
    if level <= 3:
        crops = (_draw_ditch, _draw_hollows, _draw_rows)[level - 1](room)
    else:
        crops, digging = _draw_meadow(room, level)
    room.put(crops, "young_wheat", mark=1, fixed=True)
    room.require("blocks", "wheat", mark=1, at_least=len(crops))
    if level >= 4:
        limit_changes(room, digging, "grass_block")
    # The crops have time to grow once, but not for one bucket to go from bed to bed.
    room.ticks = room.delay("grow_wheat") + (70, 80, 220, 300, 330)[level - 1]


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


def _draw_meadow(room: Draft, level: int) -> tuple[list[Place], int]:
    """Beds at the ends of trenches that are left undug. Returns the crops, and the tiles to dig."""
    rng, each = room.rng, 2 if level == 4 else 3
    while True:
        sources = [(rng.randint(x, x + 2), rng.randint(3, 7)) for x in (3, 10)]
        grass = {place for place in area(0, 0, 15, 10) if rng.random() < 0.78} | set(sources)
        beds = _lay_out_beds(room, sources, grass, each)
        if len(beds) == 2 * each:
            break
    room.put(area(-1, -1, 16, 11), "flagstone", fixed=True)
    room.put(sorted(grass), "grass_block")
    room.start((-1, rng.randint(0, 10)))
    room.exit((17, rng.randint(0, 10)))
    digging = sum(len(trench) for _, trench in beds)
    if level == 4:
        room.put(sources, "water", fixed=True)
    else:
        room.kit["water_bucket"] = len(sources)
        digging += len(sources)
        # A well that cannot be drawn from, but whose level tells how far water flows.
        room.put((rng.randint(0, 15), -2), "water", fixed=True)
    return [place for bed, _ in beds for place in bed], digging


def _lay_out_beds(
    room: Draft, sources: list[Place], grass: set[Place], each: int
) -> list[tuple[list[Place], list[Place]]]:
    """Up to `each` beds for a source, each with its shortest trench. They are near its limit."""
    reach, corners = room.range("water_flow"), area(0, 0, 14, 9)
    beds: list[tuple[list[Place], list[Place]]] = []
    sown, taken = set[Place](), {place for source in sources for place in beside(source)}
    for number, source in enumerate(sources, 1):
        steps = distances([source], grass - set(sources), reach)
        room.rng.shuffle(corners)
        for x, y in corners:
            bed = [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)]
            if len(beds) == number * each or not taken.isdisjoint(bed):
                continue
            edge = [other for place in bed for other in beside(place) if other not in bed]
            end = min(edge, key=lambda place: steps.get(place, 99))
            if steps.get(end, 0) >= reach - 2 and sown.isdisjoint(trench := way_back(end, steps)):
                beds.append((bed, trench))
                sown.update(bed)
                taken.update(area(x - 2, y - 2, x + 3, y + 3), trench)
    return beds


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


def steps_to_beds(known: Known) -> list[dict[Place, int]]:
    """For each bed, the tiles of trench that it takes to reach it from each place."""
    crops, beds = set(places_of(known, "young_wheat")), []
    ground = set(places_of(known, "grass_block", "water"))
    while crops:
        bed = distances([min(crops)], crops)
        crops.difference_update(bed)
        beds.append(distances(bed, ground))
    return beds


def dig_all(bot: BasicBot, places: set[Place], known: Known) -> None:
    for place in nearest_first(bot, sorted(places)):
        face(bot, place, known)
        bot.dig()


def dig_trenches(bot: BasicBot) -> None:
    """Join each bed to its nearest spring."""
    known = survey(bot)
    springs, trenches = places_of(known, "water"), set()
    for steps in steps_to_beds(known):
        spring = min(springs, key=lambda place: steps.get(place, 99))
        trenches.update(way_back(spring, steps)[1:])
    dig_all(bot, trenches, known)
    leave_when_open(bot, known)


def best_site(beds: list[dict[Place, int]], reach: int) -> tuple[int, Place]:
    """The least digging with which one bucket reaches some beds, and where it is then poured."""
    sites = [p for p in beds[0] if all(1 <= steps.get(p, 0) <= reach + 1 for steps in beds)]
    return min([(sum(steps[p] for steps in beds), p) for p in sites], default=(999, (0, 0)))


def share_buckets(bot: BasicBot) -> None:
    """Try every way to halve the beds, and take the one with the least digging."""
    known = survey(bot)
    beds, reach, plans = steps_to_beds(known), known[places_of(known, "water")[0]].level - 1, []
    for chosen in combinations(range(len(beds)), len(beds) // 2):
        halves = [[bed for n, bed in enumerate(beds) if (n in chosen) == c] for c in (True, False)]
        plans.append([(*best_site(half, reach), half) for half in halves])
    plan = min(plans, key=lambda plan: sum(digging for digging, _, _ in plan))
    paths = [way_back(site, steps) for _, site, half in plan for steps in half]
    dig_all(bot, {place for path in paths for place in path[1:]}, known)
    pour(bot, [site for _, site, _ in plan], known)
    leave_when_open(bot, known)


SOLUTIONS = (dig_ditch, carry_water, water_rows, dig_trenches, share_buckets)
