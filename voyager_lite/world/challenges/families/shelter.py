"""Wall in the marked tiles, with the player inside, before the test lets the monsters out.

1. A fenced yard with one gap.
2. A larger one, with several.
3. No fence, and a yard of any shape: follow its edge, and wall all of it.
4. Too few blocks for that. New: a longer wall that joins up the ruins around it takes fewer.
5. No blocks at all. New: the broken wall at the edge of the yard must be pulled down for them.
"""

from collections.abc import Collection

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area, beside
from voyager_lite.world.challenges.families._land import (
    limit_changes,
    nearest_first,
    places_of,
)
from voyager_lite.world.challenges.moves import (
    Known,
    face,
    leave,
    look_around,
    neighbours,
    survey,
    walk_to,
)

GROUP = "land"
#: How long the monsters have to find a way in.
SIEGE = 200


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
    outline = sorted({other for place in yard for other in beside(place)} - set(yard))
    if level <= 2:
        gaps = rng.sample(outline, 1 if level == 1 else rng.randint(4, 6))
        room.put([place for place in outline if place not in gaps], "oak_fence", fixed=True)
        blocks = len(gaps)
    else:
        blocks = len(outline) if level == 3 else _draw_ruins(room, field, yard, outline)
    if level == 5:
        room.put(rng.sample(outline, blocks), "cobblestone")
        room.kit["stone_pickaxe"], blocks = 1, 0
    room.kit["cobblestone"] = blocks
    room.test(SIEGE, inputs=[1])
    room.require("creatures", "zombie", mark=1, at_most=0, after_test=True)
    room.require("harm", at_most=0, after_test=True)
    limit_changes(room, blocks, "cave_floor")
    room.ticks = SIEGE + (60, 120, 180, 300, 400)[level - 1]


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


def _draw_ruins(room: Draft, field: list[Place], yard: list[Place], outline: list[Place]) -> int:
    """Scattered bits of fence. Returns the fewest blocks that make a wall of them."""
    outside = set(room.tiles) - set(field)
    while True:
        ruins = {p for p in field if p not in yard + outline and room.rng.random() < 0.27}
        wall, _ = shortest_wall(yard, set(field) - ruins - set(yard), outside)
        if 6 <= len(wall) <= len(outline) - 3:
            room.put(sorted(ruins), "oak_fence", fixed=True)
            return len(wall)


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


def shortest_wall(
    yard: Collection[Place], ground: set[Place], outside: set[Place]
) -> tuple[list[Place], set[Place]]:
    """The fewest tiles of ground that cut a yard off from the outside, and the tiles inside them.

    That is a minimum cut. Paths out that share no tile are added, rerouting the earlier ones if
    need be, until no more will fit. The wall is where the search for one more came to a stop.
    """
    #: For each tile that a path uses, the tile before it on that path.
    before: dict[Place, Place] = {}
    while True:
        # A state is a tile, and whether the search has got through it or only up to it.
        came_from: dict[tuple[Place, bool], tuple[Place, bool]] = {}
        queue = [(place, True) for place in yard]
        for state in queue:
            place, through = state
            if place in outside:
                break
            if through:
                onward = [(p, False) for p in neighbours(place) if p in ground or p in outside]
                onward += [(place, False)] if place in before else []
            else:
                onward = [(before.get(place, place), True)]
            for other in onward:
                if other not in came_from and other[0] not in yard:
                    came_from[other] = state
                    queue.append(other)
        else:
            inside = {place for place, through in queue if through}
            return [place for place, _ in queue if place not in inside], inside
        while (state := came_from[state]) in came_from:
            place, through = state
            if not through and came_from[state][0] == place:
                del before[place]
            elif not through:
                before[place] = came_from[state][0]


def build_wall(bot: BasicBot, known: Known) -> None:
    """Set each block of the shortest wall from the inside, so as not to be shut out."""
    yard = {place for place, tile in known.items() if tile.mark}
    outside = set(places_of(known, "flagstone")) - yard
    wall, inside = shortest_wall(yard, set(places_of(known, "cave_floor")), outside)
    for place in nearest_first(bot, wall):
        walk_to(bot, inside.intersection(neighbours(place)), known)
        face(bot, place, known)
        bot.place("cobblestone")
        known[place] = bot.look()
    leave(bot, known)


def join_ruins(bot: BasicBot) -> None:
    build_wall(bot, survey(bot))


def rebuild_wall(bot: BasicBot) -> None:
    known: Known = {}
    look_around(bot, known)
    while stones := places_of(known, "cobblestone"):
        face(bot, next(nearest_first(bot, stones)), known)
        bot.dig()
        look_around(bot, known)
    join_ruins(bot)


SOLUTIONS = (wall_edge, wall_edge, wall_edge, join_ruins, rebuild_wall)
