"""Lead zombies into the marked cells from behind glass, with yourself as bait, and shut them in.

1. One zombie in a short lane: stand by the cell, and shut its door once the zombie is in.
2. A long lane on each side. A zombie follows only from near by, so it must be fetched.
3. Each lane has a cell at both ends, of which one is marked, and the doors start shut.
4. Two zombies share each lane and follow together. A door must be shut between them.
5. The same, but each lever works a door in both lanes, so two cells must be filled at once.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area
from voyager_lite.world.challenges.moves import (
    Known,
    face,
    leave,
    look_around,
    neighbours,
    survey,
    walk_to,
)

GROUP = "fights"
DOORS = ("iron_door", "open_iron_door")


def draw(room: Draft, level: int) -> None:
    rng, length = room.rng, room.rng.randint(*((8, 10) if level == 1 else (16, 20)))
    room.put(area(0, 0, length, 0))
    room.start((0, 0))
    room.exit((length + 1, 0))
    # The lanes end at least two tiles apart, so that each has its own levers, or else together.
    margins = rng.sample([(0, 2), (2, 0)] if level == 1 else [(0, 5), (2, 1), (4, 3)], 2)
    if level == 5:
        margins[1] = margins[0]
    cells = []
    for side, (left, right) in zip((1,) if level == 1 else (1, -1), margins, strict=False):
        columns = list(range(left, length - right + 1))[:: rng.choice([1, -1])]
        cells += _draw_lane(room, level, columns, side)
    for mark, cell in enumerate(cells, 1):
        room.change(cell, mark=mark)
        room.require("creatures", "zombie", mark=mark, at_least=1)
    doors = sum("iron_door" in tile["block"] for tile in room.tiles.values())
    room.require("blocks", "iron_door", at_least=doors)
    room.ticks = (150, 350, 400, 600, 900)[level - 1]


def _draw_lane(room: Draft, level: int, columns: list[int], side: int) -> list[Place]:
    """A lane along one side of the gallery. Returns the cells that must be filled."""
    rng, row = room.rng, 2 * side
    room.put([(x, side) for x in columns], "glass", fixed=True)
    room.put([(x, row) for x in columns])
    for x in [columns[1], columns[-2]] if level >= 3 else [columns[1]]:
        room.put((x, 0), "lever" if level == 3 else "lever_on", fixed=True)
        room.put((x, side), "walled_wire")
        room.put((x, row), "iron_door" if level == 3 else "open_iron_door", fixed=True)
    starts = [(x, row) for x in columns[3:-2]]
    room.change(rng.sample(starts, 2 if level >= 4 else 1), creature="zombie")
    return [(columns[0], row), (columns[-1], row)] if level >= 4 else [(columns[0], row)]


def nearest(places: list[Place], to: Place) -> Place:
    return min((abs(x - to[0]) + abs(y - to[1]), (x, y)) for x, y in places)[1]


def connected(start: Place, known: Known) -> list[Place]:
    """The places that can be walked to from one, nearest first, with no regard for creatures."""
    places = [start]
    for place in places:
        for other in neighbours(place):
            is_open = other in known and (known[other].free or known[other].creature)
            if is_open and other not in places:
                places.append(other)
    return places


def bait_for(cell: Place, known: Known) -> tuple[int, Place]:
    """How far a cell's nearest zombie has to go, and a place a little ahead of it."""
    lane = connected(cell, known)
    steps = next((n for n, place in enumerate(lane) if known[place].creature), len(lane) - 1)
    return steps, lane[max(0, steps - 3)]


def shut_in(bot: BasicBot, cells: list[Place], gallery: list[Place], known: Known) -> None:
    """Fill the cells of one lever, always leading the zombie that is farthest behind."""
    doors = [p for cell in cells for p in neighbours(cell) if p in known and known[p].name in DOORS]
    lever = nearest(gallery, doors[0])
    while True:
        are_in = all(bot.tile(*cell).creature for cell in cells)
        if are_in and all(bot.tile(*door).name == "iron_door" for door in doors):
            return
        can_shut = are_in and not any(bot.tile(*door).creature for door in doors)
        if bot.tile(*lever).name == ("lever_on" if can_shut else "lever"):
            face(bot, lever, known)
            bot.use()
        bot.wait(1)
        look_around(bot, known)
        _, bait = max(bait_for(cell, known) for cell in cells)
        walk_to(bot, [nearest(gallery, bait)], known)
        if bait in cells:
            face(bot, lever, known)


def fill_cells(bot: BasicBot) -> None:
    known = survey(bot)
    gallery = connected(bot.position(), known)
    posts = {place: nearest(gallery, place) for place, tile in known.items() if tile.mark}
    for post in sorted(set(posts.values())):
        walk_to(bot, [post], known)
        shut_in(bot, [cell for cell in posts if posts[cell] == post], gallery, known)
    leave(bot, known)


SOLUTIONS = (fill_cells,) * 5
