"""What the families of the group "routes" share, for drawing rooms and for solving them."""

import random
from collections.abc import Collection

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Place
from voyager_lite.world.challenges.moves import neighbours, way_between
from voyager_lite.world.challenges.shapes import maze

#: The ways to try, in order, for a player who keeps their left hand on the wall.
LEFT_HAND = ("left", "ahead", "right", "back")


def distance(one: Place, other: Place) -> int:
    """The number of steps between two places, with nothing in the way."""
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def flood(start: Place, floor: Collection[Place]) -> dict[Place, int]:
    """The places that can be walked to over some floor, with the number of steps to each."""
    steps, queue = {start: 0}, [start]
    for place in queue:
        for other in neighbours(place):
            if other in floor and other not in steps:
                steps[other] = steps[place] + 1
                queue.append(other)
    return steps


def walk_over(bot: BasicBot, place: Place, floor: Collection[Place]) -> None:
    """Take a shortest walk to a place, over floor that is known to be free."""
    steps = flood(place, floor)
    while (here := bot.position()) != place:
        bot.step(way_between(here, min(steps.keys() & neighbours(here), key=steps.__getitem__)))


def dead_ends(floor: Collection[Place]) -> list[Place]:
    return [place for place in floor if sum(other in floor for other in neighbours(place)) == 1]


def branching_maze(rng: random.Random, columns: int, rows: int, ends: int) -> list[Place]:
    """The floor of a maze that has no loops, and at least some number of dead ends."""
    while True:
        floor = maze(rng, columns, rows)
        if len(dead_ends(set(floor))) >= ends:
            return floor


def step_along_wall(bot: BasicBot) -> None:
    """Take one step with the left hand on the wall. In a corridor, that follows its bends."""
    bot.step(next(way for way in LEFT_HAND if bot.look(way).free))


def leave_along_wall(bot: BasicBot) -> None:
    room = bot.room()
    while bot.room() == room:
        step_along_wall(bot)
