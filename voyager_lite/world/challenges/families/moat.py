"""Bridge the lava that lies across the way.

1. One moat in a straight corridor.
2. Several moats.
3. The corridor winds.
4. There is too little to build with, so the bridge behind must be taken up again.
5. A lake with islands, and only enough bridges for the best crossing: it takes scouting and a plan.
"""

import heapq
from collections.abc import Collection

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area
from voyager_lite.world.challenges.moves import exit_of, neighbours, survey, way_between
from voyager_lite.world.challenges.shapes import corridor

GROUP = "routes"


def draw(room: Draft, level: int) -> None:
    room.require("harm", at_most=0)
    if level == 5:
        _draw_lake(room)
        return
    rng = room.rng
    length = rng.randint(*[(7, 14), (14, 20), (22, 34), (26, 38)][level - 1])
    path = corridor(room, length, bends=level >= 3, floor="flagstone")
    moats: list[Place] = []
    at = rng.randint(1, 4)
    while at < length - 1 and (level > 1 or not moats):
        end = min(at + rng.randint(2, 5), length - 1)
        moats += path[at:end]
        at = end + rng.randint(1, 4)
    room.put(moats, "lava")
    room.require("blocks", "lava", at_most=0)
    room.kit["dirt"] = 2 if level == 4 else len(moats)
    room.ticks = 10 * length if level == 4 else 4 * length


def _draw_lake(room: Draft) -> None:
    """All of it can be seen, through glass, from a gallery on each side. Bridges stay where put."""
    rng, length = room.rng, room.rng.randint(16, 20)
    lake, door = area(1, -3, length, 3), (length + 1, rng.randint(-3, 3))
    room.put(area(0, -5, length, 5), "flagstone")
    room.put(area(1, -4, length, -4) + area(1, 4, length, 4), "glass", fixed=True)
    room.start((0, 0))
    room.exit(door)
    lava = set(rng.sample(lake, len(lake) * 2 // 3))
    room.put(sorted(lava), "lava")
    crossing = cheapest_crossing((0, 0), door, {*area(0, -3, length, 3), door}, lava)
    room.kit["bridge"] = len(lava.intersection(crossing))
    room.ticks = 350


def bridge(bot: BasicBot, block: str = "dirt") -> None:
    """Take a step, over lava if need be."""
    if bot.look().name in ("lava", "flowing_lava"):
        bot.place(block)
    bot.step()


def cross_moats(bot: BasicBot) -> None:
    room = bot.room()
    while bot.room() == room:
        bridge(bot)


def follow_bend(bot: BasicBot) -> None:
    if bot.look().name == "bedrock":
        bot.turn("right" if bot.look("left").name == "bedrock" else "left")


def cross_winding_moats(bot: BasicBot) -> None:
    room = bot.room()
    while bot.room() == room:
        follow_bend(bot)
        bridge(bot)


def leapfrog(bot: BasicBot) -> None:
    """After each step, dig up the block that was just left."""
    room = bot.room()
    while bot.room() == room:
        follow_bend(bot)
        bridge(bot)
        if bot.room() == room and bot.look("back").name == "dirt":
            bot.turn("back")
            bot.dig()
            bot.turn("back")


def cheapest_crossing(
    start: Place, door: Place, ground: Collection[Place], lava: Collection[Place]
) -> list[Place]:
    """The way to the door with the least lava on it, and the shortest of those."""
    queue, reached = [(0, 0, [start])], {start}
    while True:
        cost, steps, path = heapq.heappop(queue)
        if path[-1] == door:
            return path[1:]
        for other in neighbours(path[-1]):
            if other in ground and other not in reached:
                reached.add(other)
                heapq.heappush(queue, (cost + (other in lava), steps + 1, [*path, other]))


def cross_lake(bot: BasicBot) -> None:
    """Look at the whole lake, and only then choose where to cross."""
    known, door = survey(bot), exit_of(bot)
    lava = {place for place, tile in known.items() if tile.name == "lava"}
    ground = lava | {place for place, tile in known.items() if tile.free} | {door}
    for place in cheapest_crossing(bot.position(), door, ground, lava):
        if (way := way_between(bot.position(), place)) != bot.facing():
            bot.turn(way)
        bridge(bot, "bridge")


SOLUTIONS = (cross_moats, cross_moats, cross_winding_moats, leapfrog, cross_lake)
