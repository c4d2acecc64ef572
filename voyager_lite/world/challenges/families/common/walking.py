"""Ways of walking and looking around that the solutions of several families share."""

from collections.abc import Collection, Iterable, Iterator

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Place
from voyager_lite.world.challenges.families.common.grid import distance, distances
from voyager_lite.world.challenges.moves import (
    COMPASS,
    Known,
    exit_of,
    face,
    goal_of,
    neighbours,
    way_between,
)

#: The ways to try, in order, for a player who keeps their left hand on the wall.
LEFT_HAND = ("left", "ahead", "right", "back")


def walk_over(bot: BasicBot, place: Place, floor: Collection[Place]) -> None:
    """Take a shortest walk to a place, over floor that is known to be free."""
    steps = distances([place], floor)
    while (here := bot.position()) != place:
        bot.step(way_between(here, min(steps.keys() & neighbours(here), key=steps.__getitem__)))


def nearest_first(bot: BasicBot, places: Iterable[Place]) -> Iterator[Place]:
    """Each of some places in turn, always the one that takes the fewest steps to get beside."""
    left = list(places)
    while left:
        here = bot.position()
        place = min(left, key=lambda other: abs(distance(here, other) - 1))
        left.remove(place)
        yield place


def step_along_wall(bot: BasicBot) -> None:
    """Take one step with the left hand on the wall. In a corridor, that follows its bends."""
    bot.step(next(way for way in LEFT_HAND if bot.look(way).free))


def leave_along_wall(bot: BasicBot) -> None:
    room = bot.room()
    while bot.room() == room:
        step_along_wall(bot)


def sides_of_walkway(bot: BasicBot) -> Iterator[str]:
    """Walk straight on to the exit. At each tile, yield the compass direction of either side."""
    ways, along, door = list(COMPASS), bot.facing(), exit_of(bot)
    while door not in neighbours(bot.position()):
        bot.step(along)
        yield ways[ways.index(along) - 1]
        yield ways[ways.index(along) - 3]


def is_beside_mark(bot: BasicBot, way: str, name: str) -> bool:
    """Whether the tile that lies one way has some block, and a marked tile next to it."""
    tile = bot.look(way)
    return tile.name == name and any(bot.tile(*p).mark for p in neighbours((tile.x, tile.y)))


def leave_when_open(bot: BasicBot, known: Known | None = None) -> None:
    face(bot, exit_of(bot), known or {})
    while not goal_of(bot).is_open:
        bot.wait(2)
    bot.step()


def measure_light(bot: BasicBot) -> int:
    """How far a torch shines. One is set down for a moment."""
    bot.turn(next(way for way in ("ahead", "left", "right", "back") if bot.look(way).free))
    bot.place("torch")
    reach = bot.look("ahead", 0).light
    bot.dig()
    return reach
