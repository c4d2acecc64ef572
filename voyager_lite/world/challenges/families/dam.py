"""Keep flowing water from the marked tiles, with few blocks.

1. One channel floods a marked tile.
2. Several channels, and blocks only for those that do harm.
3. The channels fork. New: follow the water upstream, to where one block does the work of several.
4. The channels are dry until the test opens the sluices, and the water washes the marked torches
   away. New: work out how far it will get, since some torches are out of its reach.
5. Open basins, too wide to close off. New: make the water go a longer way, so that it runs out.
"""

from collections.abc import Collection

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import STEPS, Draft, Place, area, beside
from voyager_lite.world.challenges.families._land import (
    distances,
    is_beside_mark,
    leave_when_open,
    limit_changes,
    nearest_first,
    places_of,
    sides_of_walkway,
    walkway,
    way_back,
)
from voyager_lite.world.challenges.moves import Known, face, leave, survey

GROUP = "land"


def draw(room: Draft, level: int) -> None:
    drawers = (_draw_channels, _draw_channels, _draw_forks, _draw_sluices, _draw_basins)
    blocks = drawers[level - 1](room, level)
    marked = sum("mark" in tile for tile in room.tiles.values())
    flooding = (room.range("water_flow") + 2) * room.delay("water_spreads")
    if level <= 3:
        room.warm_up = flooding
        room.require("blocks", "cave_floor", mark=1, at_least=marked)
    else:
        room.test(flooding + 4)
        room.require("blocks", "torch", mark=1, at_least=marked, after_test=True)
    room.kit["dirt"] = blocks
    limit_changes(room, blocks, "cave_floor", "flowing_water")
    room.ticks = (50, 90, 300, 350, 350)[level - 1]


def _draw_channels(room: Draft, level: int) -> int:
    """Short channels beside a walkway. It returns the blocks needed, as the other layouts do."""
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
            room.change(channel[-1], mark=1, fixed=True)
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


def _draw_forks(room: Draft, level: int) -> int:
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
        room.change(ends, mark=1, fixed=True)
    return len(harmful)


def _draw_sluice(room: Draft, x: int) -> None:
    """A piston holds a spring back from (x, 0), until the test switches its lever off."""
    room.put((x, -2), "water", fixed=True)
    room.put((x, -1), "piston_head", facing="west", fixed=True)
    room.put((x + 1, -1), "extended_piston", facing="west", fixed=True)
    room.put((x + 1, -2), "lever_on", input=1, locked=True)
    room.put((x, 0), fixed=True)
    # Or a source of power could be set down here, to keep the sluice shut.
    room.change((x + 1, 0), fixed=True)


def _draw_sluices(room: Draft, level: int) -> int:
    rng, reach = room.rng, room.range("water_flow")
    _draw_banks(room, 19, -3, 9)
    mouths = [(rng.choice(columns), 0) for columns in ([2, 4], [8, 10], [14, 16])]
    channels = _dig_branches(room, mouths, set(area(0, 0, 18, 8)), reach + 3)
    for x, _ in mouths:
        _draw_sluice(room, x)
    # At a mouth, the water has already come two tiles.
    steps = distances(mouths, channels)
    flooded = [place for place in steps if 3 <= steps[place] <= reach - 2]
    torches = rng.sample(flooded, min(len(flooded), 5))
    torches += [end for end in _dead_ends(channels, mouths) if steps[end] + 2 > reach]
    room.put(torches, "torch", mark=1, fixed=True)
    return len({way_back(torch, steps)[-1] for torch in torches if steps[torch] + 2 <= reach})


def _draw_basins(room: Draft, level: int) -> int:
    """Two blocks are tried out in each basin, and the torches go on tiles that those keep dry."""
    rng, reach, blocks = room.rng, room.range("water_flow"), 0
    _draw_banks(room, 20, -3, reach - 1)
    for left in (0, 7, 14):
        x = left + rng.randint(2, 3)
        spring, inlet = (x, -2), {(x, -1), (x, 0)}
        saved: list[Place] = []
        while len(saved) < 3:
            tiles = area(left, 0, left + 5, reach - 2)
            basin = [p for p in tiles if (p[1] < 2 or rng.random() < 0.85) and p not in inlet]
            wet = distances([spring], inlet.union(basin), reach)
            sites = [place for place in wet if 2 < wet[place] < reach and place != (x + 1, 0)]
            tried = rng.sample(sites, min(len(sites), 2))
            rest = inlet.union(basin).difference(tried)
            still_wet = distances([spring], rest, reach)
            saved = [place for place in wet if place in rest and place not in still_wet]
        room.put(basin)
        _draw_sluice(room, x)
        torches = rng.sample(saved, min(len(saved), 5))
        room.put(torches, "torch", mark=1, fixed=True)
        free = {place for place in basin if "fixed" not in room.tiles[place]}
        blocks += len(fewest_dams(spring, reach, inlet.union(basin), torches, free))
    return blocks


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


def fewest_dams(
    spring: Place, reach: int, low: set[Place], marked: list[Place], sites: set[Place]
) -> list[Place]:
    """Breadth-first search. Any path that the water still has needs a block somewhere on it."""
    plans: list[list[Place]] = [[]]
    for dams in plans:
        wet = distances([spring], low.difference(dams), reach)
        flooded = [place for place in marked if place in wet]
        if not flooded:
            break
        plans.extend([*dams, place] for place in way_back(flooded[0], wet) if place in sites)
    return dams


def dam_before_flood(bot: BasicBot) -> None:
    """Simulate the flood from each spring, whose level tells how far it will flow."""
    known = survey(bot)
    low = set(places_of(known, "cave_floor", "torch", "piston_head"))
    sites = {place for place in low if not known[place].fixed}
    marked = [place for place in known if known[place].mark]
    dams = []
    for spring in places_of(known, "water"):
        dams += fewest_dams(spring, known[spring].level - 1, low, marked, sites)
    build_dams(bot, dams, known)
    leave(bot, known)


SOLUTIONS = (dam_channels, dam_channels, dam_upstream, dam_before_flood, dam_before_flood)
