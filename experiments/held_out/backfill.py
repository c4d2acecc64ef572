"""Fill every marked tile of a cave with rubble, without walling yourself in.

1. A straight tunnel: fill it behind you.
2. A winding one, of which some tiles need no filling.
3. It has side passages, which must be filled from their ends before they are passed.
4. The tunnels form loops, so there may be no dead end to start from.
5. An open cavern with pillars, and too little time to keep crossing it for the farthest tile.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area, beside
from voyager_lite.world.challenges.moves import exit_of, face, neighbours, way_between
from voyager_lite.world.challenges.shapes import corridor, hall, maze

GROUP = "land"


def draw(room: Draft, level: int) -> None:
    cave = _draw_tunnel(room, level) if level <= 3 else _draw_cave(room, level)
    marked = room.rng.sample(cave, 3 * len(cave) // 4) if level == 2 else cave
    room.change(marked, mark=1)
    room.require("blocks", "cobblestone", mark=1, at_least=len(marked))
    room.kit["cobblestone"] = len(marked)
    room.ticks = 30 + (5 if level == 5 else 10) * len(cave)


def _draw_tunnel(room: Draft, level: int) -> list[Place]:
    """Like `_draw_cave`, this returns all the floor but the tile before the exit."""
    rng = room.rng
    path = corridor(room, rng.randint(*[(5, 10), (14, 22), (12, 16)][level - 1]), level > 1)
    cave = path[:-1]
    for tip in rng.sample(path[1:-2], 5 if level == 3 else 0):
        end = tip
        for _ in range(rng.randint(1, 3)):
            rock = [p for p in beside(end) if p not in room.tiles]
            if onward := [p for p in rock if sum(q in room.tiles for q in beside(p)) == 1]:
                end = rng.choice(onward)
                room.put(end)
                cave.append(end)
    return cave


def _draw_cave(room: Draft, level: int) -> list[Place]:
    rng = room.rng
    width, height = 2 * rng.randint(4, 5) + 1, 2 * rng.randint(3, 4) + 1
    places = hall(room, width, height)
    if level == 4:
        tunnels = maze(rng, width // 2 + 1, height // 2 + 1)
        rock = [place for place in places if place not in tunnels]
        loops = rng.sample([(x, y) for x, y in rock if (x + y) % 2], 5)
        room.wall([place for place in rock if place not in loops])
    else:
        pillars = [(x, y) for x, y in area(1, 1, width - 2, height - 2) if x % 2 and y % 2]
        room.wall(rng.sample(pillars, len(pillars) // 2))
    room.wall(area(width, 0, width, height - 1))
    room.start((0, rng.randrange(0, height, 2)))
    row = rng.randrange(0, height, 2)
    room.exit((width + 1, row))
    room.put((width, row))
    return [place for place in places if place in room.tiles]


def fill_behind(bot: BasicBot) -> None:
    if bot.look("back").mark:
        bot.turn("back")
        bot.place("cobblestone")


def fill_tunnel(bot: BasicBot) -> None:
    room, previous = bot.room(), bot.position()
    while bot.room() == room:
        here = bot.position()
        onward = next(p for p in neighbours(here) if p != previous and bot.tile(*p).free)
        bot.step(way_between(here, onward))
        previous = here
        if bot.room() == room:
            fill_behind(bot)


def fill_cave(bot: BasicBot) -> None:
    """Search depth first from the exit, and fill each tile on backing out of it."""
    face(bot, exit_of(bot), {})
    trail, visited = [bot.position()], {bot.position()}
    while trail:
        here = trail[-1]
        onward = [p for p in neighbours(here) if p not in visited and bot.tile(*p).free]
        if onward and onward[0] != exit_of(bot):
            trail.append(onward[0])
            visited.add(onward[0])
            bot.step(way_between(here, onward[0]))
        else:
            trail.pop()
            bot.step(way_between(here, trail[-1] if trail else exit_of(bot)))
            if trail:
                fill_behind(bot)


SOLUTIONS = (fill_tunnel, fill_tunnel, fill_cave, fill_cave, fill_cave)
