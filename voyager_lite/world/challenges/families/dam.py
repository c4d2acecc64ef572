"""Build a few dams, to keep flowing water from the tiles that must stay dry.

1. One channel floods a marked tile.
2. Several channels, and blocks only for those that do harm.
3. The channels fork. New: follow the water upstream, to where one block does the work of several.
4. Three basins are dry until the test opens their sluices. The flood must reach some marked tiles,
   and run out before the marked torches. Nothing can be built on their floors. New: cast a few
   stones there from a bucket of lava and one of water, each of which leaves a pit in the bank.
5. Six basins.
"""

from collections.abc import Collection

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import STEPS, Draft, Place, area, beside
from voyager_lite.world.challenges.families.common.grid import distances, places_of, way_back
from voyager_lite.world.challenges.families.common.rooms import count_marked, limit_changes, walkway
from voyager_lite.world.challenges.families.common.walking import (
    is_beside_mark,
    leave_when_open,
    nearest_first,
    sides_of_walkway,
)
from voyager_lite.world.challenges.families.puzzles.dam_casts import (
    Basin,
    Cast,
    fewest_stones,
    flood,
    is_independent,
    make_cast,
    possible_casts,
    used_by,
)
from voyager_lite.world.challenges.moves import Known, face, leave, survey

GROUP = "land"
#: The marks of the tiles that must stay dry, and of those that must be flooded.
DRY, WET = 1, 2


def draw(room: Draft, level: int) -> None:
    flooding = (room.range("water_flow") + 2) * room.delay("water_spreads")
    if level >= 4:
        _draw_basins(room, rows=level - 3)
        room.test(flooding + 4)
        return
    blocks = _draw_channels(room, level) if level <= 2 else _draw_forks(room)
    room.warm_up = flooding
    room.require("blocks", "cave_floor", mark=DRY, at_least=count_marked(room, DRY))
    room.kit["dirt"] = blocks
    limit_changes(room, blocks, "cave_floor", "flowing_water")
    room.ticks = (50, 90, 300)[level - 1]


def _draw_channels(room: Draft, level: int) -> int:
    """Short channels beside a walkway. It returns the blocks needed."""
    rng = room.rng
    length = rng.randint(8, 12) if level == 1 else rng.randint(17, 22)
    walkway(room, length)
    channels = []
    for y in (-1, 1):
        x = rng.randint(1, 2)
        while (end := x + rng.randint(2, 4)) < length:
            channels.append(area(x, y, end, y)[:: rng.choice([-1, 1])])
            x = end + rng.randint(2, 3)
    rng.shuffle(channels)
    harmful = 1 if level == 1 else rng.randint(3, len(channels) - 1)
    for number, (spring, *channel) in enumerate(channels[:1] if level == 1 else channels):
        room.put(spring, "water", fixed=True)
        room.put(channel)
        if number < harmful:
            room.change(channel[-1], mark=DRY, fixed=True)
    return harmful


def _draw_banks(room: Draft, right: int, top: int, bottom: int) -> None:
    room.put(area(-1, top, right, bottom), "flagstone", fixed=True)
    room.start((-1, room.rng.randint(top, bottom)))
    room.exit((right + 1, room.rng.randint(top, bottom)))


def _dig_branches(room: Draft, roots: list[Place], within: set[Place], most: int) -> set[Place]:
    """Channels that branch from each root, two tiles at a time, and never meet."""
    rng, depth, dug = room.rng, dict.fromkeys(roots, 0), set[Place]()
    growing = [(root, step) for root in roots for step in STEPS.values()]
    while growing:
        (x, y), (dx, dy) = growing.pop(rng.randrange(min(len(growing), 8)))
        end = (x + 2 * dx, y + 2 * dy)
        if end in within and end not in depth and depth[x, y] + 2 <= most:
            depth[end] = depth[x, y] + 2
            dug |= {(x + dx, y + dy), end}
            growing += [(end, step) for step in STEPS.values() if rng.random() < 0.8]
    room.put(sorted(dug))
    return dug


def _dead_ends(channels: set[Place], roots: list[Place]) -> list[Place]:
    joined = channels | set(roots)
    return [p for p in sorted(channels) if sum(other in joined for other in beside(p)) == 1]


def _draw_forks(room: Draft) -> int:
    rng = room.rng
    _draw_banks(room, 15, -1, 9)
    springs = [(rng.choice(columns), rng.choice([2, 4, 6])) for columns in ([2, 4], [10, 12])]
    room.put(springs, "water", fixed=True)
    channels = _dig_branches(room, springs, set(area(0, 0, 14, 8)), room.range("water_flow"))
    steps = distances(springs, channels)
    branches: dict[Place, list[Place]] = {}
    for end in _dead_ends(channels, springs):
        branches.setdefault(way_back(end, steps)[-1], []).append(end)
    harmful = sorted(branches.values(), key=len, reverse=True)[: rng.randint(3, 4)]
    for ends in harmful:
        room.change(ends, mark=DRY, fixed=True)
    return len(harmful)


def _draw_sluice(room: Draft, x: int, y: int) -> None:
    """A piston's head at (x, y) holds a spring back, until the test switches its lever off."""
    room.put((x, y - 1), "water", fixed=True)
    room.put((x, y), "piston_head", facing="west", fixed=True)
    room.put((x + 1, y), "extended_piston", facing="west", fixed=True)
    room.put((x + 1, y - 1), "lever_on", input=1, locked=True)


def _plant_casts(
    room: Draft, basin: Basin, flooded: dict[Place, int], casts: list[Cast]
) -> tuple[list[Cast], list[Place]]:
    """Random casts that together keep some tiles dry, and the tiles that take all of them."""
    rng, steps, made = room.rng, flooded, list[Cast]()
    torch = rng.choice(list(steps)[len(steps) // 2 :])
    while torch in steps and len(made) < 3:
        # Stones at the sluice itself would leave nothing to flood.
        path = set(way_back(torch, steps)[1:-2])
        choices = [cast for cast in casts if not path.isdisjoint(cast[3])]
        rng.shuffle(choices)
        cast = next(
            (c for c in choices if torch not in used_by(c) and is_independent(c, made)), None
        )
        if cast is None:
            break
        made.append(cast)
        steps = flood(basin, made)
    if len(made) < 2 or sum(len(cast[3]) for cast in made) > 4:
        return made, []
    saved = set(flooded).difference(steps, *map(used_by, made))
    for cast in made if saved else []:
        saved &= flood(basin, [other for other in made if other != cast]).keys()
    return made, sorted(saved)


def _draw_basin(room: Draft, left: int, top: int) -> int:
    """Low ground with banks scattered over it. Returns the fewest stones that it takes."""
    rng, reach = room.rng, room.range("water_flow")
    tiles, x = area(left, top, left + 5, top + 7), left + rng.randint(2, 3)
    # The sluice and the tiles beside it are fixed, or power could be brought to keep it shut.
    sluice = set(area(x - 1, top, x + 2, top) + area(x, top + 1, x + 1, top + 1))
    while True:
        low = {place for place in tiles if place in sluice or rng.random() < 0.68}
        loose = set(tiles) - low
        low.remove((x + 1, top))
        basin = (x, top - 1), reach, low
        banks = loose.union(area(left - 1, top - 1, left + 6, top + 8)) - low - sluice
        flooded = flood(basin, [])
        if len(flooded) < 2 * reach + 2:
            continue
        casts = possible_casts(low, banks - {(x, top - 1), (x + 1, top - 1)}, loose)
        for _ in range(6):
            made, saved = _plant_casts(room, basin, flooded, casts)
            wet = list(flood(basin, made, with_pits=False))[3:][-10:] if saved else []
            if len(wet) < 2:
                continue
            dry = rng.sample(saved, min(len(saved), 3))
            plan = fewest_stones(basin, casts, dry, wet)
            if len(plan) >= 2:
                room.put(sorted(loose), "flagstone")
                room.put(sorted(low), fixed=True)
                room.put(dry, "torch", mark=DRY, fixed=True)
                room.change(wet, mark=WET)
                _draw_sluice(room, x, top)
                return sum(len(cast[3]) for cast in plan)


def _draw_basins(room: Draft, rows: int) -> None:
    _draw_banks(room, 20, -2, 10 * rows - 2)
    stones = sum(_draw_basin(room, left, 10 * row) for row in range(rows) for left in (0, 7, 14))
    room.kit.update(lava_bucket=1, water_bucket=1)
    room.require("blocks", "cobblestone", at_most=stones)
    room.require("blocks", "water", "flowing_water", "lava", "flowing_lava", at_most=3 * rows)
    room.require("harm", at_most=0)
    room.require("blocks", "torch", mark=DRY, at_least=count_marked(room, DRY), after_test=True)
    room.require(
        "blocks", "flowing_water", mark=WET, at_least=count_marked(room, WET), after_test=True
    )
    room.ticks = 150 + 100 * rows + 20 * stones


def dam_channels(bot: BasicBot) -> None:
    """Block the water just before each marked tile."""
    for side in sides_of_walkway(bot):
        if is_beside_mark(bot, side, "flowing_water"):
            bot.turn(side)
            bot.place("dirt")
    leave_when_open(bot)


def build_dams(bot: BasicBot, places: Collection[Place], known: Known) -> None:
    for place in nearest_first(bot, places):
        face(bot, place, known)
        bot.place("dirt")


def dam_upstream(bot: BasicBot) -> None:
    """Follow the water from each marked tile back to its spring, and block it there."""
    known = survey(bot)
    steps = distances(places_of(known, "water"), set(places_of(known, "flowing_water")))
    heads = {way_back(place, steps)[-1] for place, tile in known.items() if tile.mark}
    build_dams(bot, sorted(heads), known)
    leave_when_open(bot, known)


def cast_dams(bot: BasicBot) -> None:
    """Plan each basin by itself. A spring's level tells how far it will flow."""
    known = survey(bot)
    low = set(places_of(known, "cave_floor", "torch", "piston_head"))
    banks = set(places_of(known, "flagstone"))
    loose = {place for place in banks if not known[place].fixed}
    plan = []
    for spring in places_of(known, "water"):
        tiles = distances([spring], low | loose)
        dry, wet = ([place for place in tiles if known[place].mark == mark] for mark in (DRY, WET))
        basin = spring, known[spring].level - 1, low.intersection(tiles)
        plan += fewest_stones(
            basin, possible_casts(low, banks, loose.intersection(tiles)), dry, wet
        )
    for cast in plan:
        make_cast(bot, cast, known)
    leave(bot, known)


SOLUTIONS = (dam_channels, dam_channels, dam_upstream, cast_dams, cast_dams)
