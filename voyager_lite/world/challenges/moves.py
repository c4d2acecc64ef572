"""Getting about in a room, for the reference solutions. Like them, this runs in the sandbox."""

from collections import deque
from collections.abc import Collection

from voyager_lite.records.rooms import RoomGoal, Tile
from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Place

#: The tiles that have been seen, by place.
Known = dict[Place, Tile]
COMPASS = {"east": (1, 0), "south": (0, 1), "west": (-1, 0), "north": (0, -1)}
#: No room is wider than this, so no route is longer in either direction.
SIDE = 24


def goal_of(bot: BasicBot) -> RoomGoal:
    goal = bot.goal()
    assert goal is not None
    return goal


def exit_of(bot: BasicBot) -> Place:
    door = goal_of(bot).exit
    assert door is not None
    return door


def neighbours(place: Place) -> list[Place]:
    return [(place[0] + dx, place[1] + dy) for dx, dy in COMPASS.values()]


def way_between(here: Place, there: Place) -> str:
    """The compass direction from a place to one beside it."""
    return list(COMPASS)[neighbours(here).index(there)]


def look_around(bot: BasicBot, known: Known) -> None:
    for tile in bot.find():
        known[tile.x, tile.y] = tile


def route(start: Place, goals: Collection[Place], known: Known) -> list[Place] | None:
    """The shortest walk to one of some places. It hopes that unseen tiles are free."""
    came_from, queue = {start: start}, deque([start])
    while queue:
        place = queue.popleft()
        if place in goals:
            steps = []
            while place != start:
                steps.append(place)
                place = came_from[place]
            return steps[::-1]
        for other in neighbours(place):
            in_reach = max(abs(other[0] - start[0]), abs(other[1] - start[1])) < SIDE
            is_free = other not in known or (known[other].free and known[other].name != "open_gate")
            if in_reach and is_free and other not in came_from:
                came_from[other] = place
                queue.append(other)
    return None


def walk_to(bot: BasicBot, goals: Collection[Place], known: Known) -> bool:
    """Walk to the nearest of some places, and plan again whenever the way turns out to be shut."""
    while (steps := route(bot.position(), goals, known)) is not None:
        for place in steps:
            if place not in known or not bot.tile(*place).free:
                look_around(bot, known)
                break
            bot.step(way_between(bot.position(), place))
        else:
            return True
    return False


def face(bot: BasicBot, place: Place, known: Known) -> bool:
    """Walk up to a place, and face it."""
    if not walk_to(bot, neighbours(place), known):
        return False
    way = way_between(bot.position(), place)
    if bot.facing() != way:
        bot.turn(way)
    return True


def survey(bot: BasicBot) -> Known:
    """Walk about until every tile beside one that can be reached has been seen."""
    known: Known = {}
    while True:
        look_around(bot, known)
        unseen = {other for place in known for other in neighbours(place) if other not in known}
        steps = route(bot.position(), unseen, known)
        if steps is None:
            return known
        walk_to(bot, [steps[-2]], known)


def leave(bot: BasicBot, known: Known | None = None) -> bool:
    """Walk to the exit, and go through it."""
    return face(bot, exit_of(bot), known or {}) and bot.step()
