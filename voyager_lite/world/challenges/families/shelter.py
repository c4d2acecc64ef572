"""Wall in the marked tiles, with the player inside, before the test lets the monsters out.

1. A fenced yard with one gap.
2. A larger one, with several.
3. No fence, and a yard of any shape: follow its edge, and wall all of it.
4. Six gaps and no blocks, but a bucket of water and one of lava. Lava that has flowed into a gap
   turns to stone if water comes before it cools. It flows over paving once that is scooped away.
5. Eight gaps, and all but one are paved.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import STEPS, Draft, Place, area, beside
from voyager_lite.world.challenges.families.common.grid import distances, places_of
from voyager_lite.world.challenges.families.common.rooms import limit_changes
from voyager_lite.world.challenges.families.common.walking import nearest_first
from voyager_lite.world.challenges.moves import (
    Known,
    face,
    leave,
    neighbours,
    survey,
    walk_to,
    way_between,
)

GROUP = "land"
#: How long the monsters have to find a way in.
SIEGE = 200
#: How far the fence of the top levels is from the middle of the yard.
FENCE = 5


def draw(room: Draft, level: int) -> None:
    rng, edge = room.rng, (4, 5, 5, 6, 6)[level - 1]
    room.put(area(-edge, -edge, edge, edge), "flagstone", fixed=True)
    field = area(1 - edge, 1 - edge, edge - 1, edge - 1)
    room.put(field)
    _draw_cages(room, edge)
    yard = _yard(room, level)
    room.put(yard, "flagstone", mark=1, fixed=True)
    room.exit((0, 0))
    west = min(x for x, _ in yard)
    room.start(rng.choice([place for place in yard if place[0] == west]), "west")
    room.test(SIEGE, inputs=[1])
    room.require("creatures", "zombie", mark=1, at_most=0, after_test=True)
    room.require("harm", at_most=0, after_test=True)
    room.ticks = SIEGE + (60, 120, 180, 240, 290)[level - 1]
    if level >= 4:
        room.put([place for place in field if place not in yard], "flagstone", fixed=True)
        _draw_broken_fence(room, gaps=6 if level == 4 else 8, paved=4 if level == 4 else 7)
        return
    gaps = outline = sorted({other for place in yard for other in beside(place)} - set(yard))
    if level <= 2:
        gaps = rng.sample(outline, 1 if level == 1 else rng.randint(4, 6))
        room.put([place for place in outline if place not in gaps], "oak_fence", fixed=True)
    room.kit["cobblestone"] = len(gaps)
    limit_changes(room, len(gaps), "cave_floor")


def _draw_cages(room: Draft, edge: int) -> None:
    """All around the walls, monsters wait behind doors that the test's levers open."""
    for along in range(1 - edge, edge):
        for dx, dy in ((1, 0), (0, 1), (-1, 0), (0, -1)):
            door, *cage = [
                (dx * n + dy * along, dy * n + dx * along) for n in range(edge + 1, edge + 4)
            ]
            if (along + edge) % 2:
                room.put(door, "iron_door", fixed=True)
                room.put(cage, "flagstone", creature="zombie", fixed=True)
            else:
                room.put(door, "lever", input=1, locked=True)


def _yard(room: Draft, level: int) -> list[Place]:
    """The tiles around the exit at (0, 0), and more. Each row is unbroken, so it has no holes."""
    rng, most = room.rng, (2, 3, 3, 1, 1)[level - 1]
    left, top, right, bottom = (rng.randint(1, most) for _ in range(4))
    if level != 3:
        return area(-left, -top, right, bottom)
    yard = []
    for y in range(-top, bottom + 1):
        yard += area(-rng.randint(1, most), y, rng.randint(1, most), y)
    return yard


def _draw_broken_fence(room: Draft, gaps: int, paved: int) -> None:
    """Only the gaps, and a few tiles just inside each, can be poured on."""
    rng, inside = room.rng, area(1 - FENCE, 1 - FENCE, FENCE - 1, FENCE - 1)
    fence = [place for place in area(-FENCE, -FENCE, FENCE, FENCE) if place not in inside]
    fence += [(x, y) for x, y in inside if abs(x) == abs(y) == FENCE - 1]
    room.put(fence, "glass", fixed=True)  # lava would set a wooden one alight
    halves = [(dx, dy, sign) for dx, dy in STEPS.values() for sign in (-1, 1)]
    for number, (dx, dy, sign) in enumerate(rng.sample(halves, gaps)):
        width = rng.randint(1, 3)
        first = rng.randint(1, 4 - width)
        patch = [
            (dx * out + dy * sign * along, dy * out + dx * sign * along)
            for along in range(first, first + width)
            for out in (FENCE - 1, FENCE)
        ]
        room.put(patch, "flagstone" if number < paved else "cave_floor")
    room.kit.update(water_bucket=1, lava_bucket=1)


def wall_edge(bot: BasicBot) -> None:
    """Go once around the marked tiles with the left hand on their edge, and close every gap."""
    bot.turn("right")
    been = set()
    while (bot.position(), bot.facing()) not in been:
        been.add((bot.position(), bot.facing()))
        sides = [bot.look(way) for way in ("left", "ahead", "right", "back")]
        for tile in sides:
            way = bot.way_to(tile.x, tile.y)
            if tile.mark:
                bot.step(way)
                break
            if tile.free:
                bot.turn(way)
                bot.place("cobblestone")
    leave(bot)


def plan_casts(known: Known) -> dict[Place, list[Place]]:
    """For each gap, a tile to pour on and the tiles beside it, which close the gap as stone."""
    floor = {place for place, tile in known.items() if tile.free}
    loose = {place for place in floor if not known[place].fixed}
    yard = [place for place in floor if known[place].mark]
    inside = distances(yard, floor - loose).keys()
    outside = floor - loose - inside
    casts, left = {}, set(loose)
    while left:
        patch = distances([min(left)], loose).keys()
        left -= patch
        for site in sorted(patch):
            stones = [place for place in neighbours(site) if place in patch]
            reached = distances(inside, (patch - stones) | outside)
            if outside.isdisjoint(reached) and inside & neighbours(site):
                casts[site] = stones
                break
    return casts


def strip_paving(bot: BasicBot, place: Place, known: Known) -> None:
    """Scooping up a fluid leaves low ground, which lava can flow over."""
    face(bot, place, known)
    bot.use("water_bucket")
    bot.use("bucket")


def cast_stone(bot: BasicBot, stones: list[Place]) -> None:
    """Let lava flow from the tile ahead onto some beside it, and put water there before it cools.

    The lava must be scooped up first, or the water would turn its source to stone too.
    """
    bot.use("lava_bucket")
    while bot.tile(*stones[0]).name != "flowing_lava":
        bot.wait()
    bot.use("bucket")
    bot.use("water_bucket")
    bot.use("bucket")


def cast_wall(bot: BasicBot) -> None:
    """Close each gap from inside, standing on paving that the lava cannot flow onto."""
    known = survey(bot)
    casts, paving = plan_casts(known), set(places_of(known, "flagstone"))
    firm = {place for place in paving if known[place].fixed}
    inside = distances([place for place in firm if known[place].mark], firm)
    for site in nearest_first(bot, casts):
        for stone in nearest_first(bot, [place for place in casts[site] if place in paving]):
            strip_paving(bot, stone, known)
        walk_to(bot, inside.keys() & neighbours(site), known)
        bot.turn(way_between(bot.position(), site))
        cast_stone(bot, casts[site])
        known.update({stone: bot.tile(*stone) for stone in casts[site]})
    leave(bot, known)


SOLUTIONS = (wall_edge, wall_edge, wall_edge, cast_wall, cast_wall)
