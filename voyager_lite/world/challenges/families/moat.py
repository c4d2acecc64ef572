"""Bridge the lava that lies across the way.

1. One moat in a straight corridor.
2. Several moats.
3. The corridor winds.
4. There is too little to build with, so the bridge behind must be taken up again.
5. A lake with islands, and only enough blocks for the shortest crossing.
"""

import heapq

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area, beside
from voyager_lite.world.challenges.moves import (
    Known,
    exit_of,
    look_around,
    neighbours,
    way_between,
)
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
    room.kit["dirt"] = 2 if level == 4 else len(moats)
    room.ticks = 10 * length if level == 4 else 4 * length


def _draw_lake(room: Draft) -> None:
    """It can be seen whole from the shore. What it is bridged with cannot be taken up again."""
    rng = room.rng
    room.put(area(0, 0, 0, 8), "flagstone")
    lake = area(1, 0, 5, 8)
    room.put(lake, "lava")
    room.put(rng.sample(lake, 11), "flagstone")
    room.start((0, 4))
    shore = (6, rng.randrange(9))
    room.put(shore, "flagstone")
    room.exit((7, shore[1]))
    costs, queue = {(0, 4): 0}, [(0, (0, 4))]
    while queue:
        cost, place = heapq.heappop(queue)
        for other in beside(place):
            if other in room.tiles and other not in costs:
                costs[other] = cost + (room.tiles[other]["block"] == "lava")
                heapq.heappush(queue, (costs[other], other))
    room.kit["bridge"] = costs[shore]
    room.ticks = 120


def bridge(bot: BasicBot) -> None:
    """Take a step, over lava if need be."""
    if bot.look().name in ("lava", "flowing_lava"):
        bot.place("dirt")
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


def cheapest_crossing(start: Place, door: Place, known: Known) -> list[Place]:
    """The way to the door with the least lava on it."""
    queue, reached = [(0, 0, [start])], set()
    while True:
        cost, _, path = heapq.heappop(queue)
        if path[-1] == door:
            return path[1:]
        if path[-1] not in reached:
            reached.add(path[-1])
            for other in neighbours(path[-1]):
                name = known[other].name if other in known else "flagstone"
                if name != "bedrock" and (other in known or door in [other, *neighbours(other)]):
                    heapq.heappush(queue, (cost + (name == "lava"), len(path), [*path, other]))


def cross_lake(bot: BasicBot) -> None:
    known: Known = {}
    look_around(bot, known)
    for place in cheapest_crossing(bot.position(), exit_of(bot), known):
        bot.turn(way_between(bot.position(), place))
        if bot.look().name == "lava":
            bot.place("bridge")
        bridge(bot)


SOLUTIONS = (cross_moats, cross_moats, cross_winding_moats, leapfrog, cross_lake)
