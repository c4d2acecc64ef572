"""What the families of the group "land" share, for drawing rooms and for solving them."""

from collections.abc import Collection, Iterable, Iterator

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area
from voyager_lite.world.challenges.moves import (
    COMPASS,
    Known,
    exit_of,
    face,
    goal_of,
    neighbours,
)


def walkway(room: Draft, length: int, fixed: bool = True) -> None:
    """A straight path from (0, 0) to the exit. Whatever needs work is drawn beside it."""
    room.put(area(0, 0, length - 1, 0), "flagstone", fixed=fixed)
    room.start((0, 0))
    room.exit((length, 0))


def limit_changes(room: Draft, most: int, ground: str, *also: str) -> None:
    """Let only so many tiles of some ground be dug or built on, whatever the player has brought.

    Call it last. `also` names what that ground may turn into by itself.
    """
    drawn = sum(tile["block"] in (ground, room.name(ground)) for tile in room.tiles.values())
    room.require("blocks", ground, *also, at_least=drawn - most)


def distances(
    starts: Iterable[Place], ground: Collection[Place], most: int = 999
) -> dict[Place, int]:
    """The steps over some ground to each place that is at most so far away, nearest first."""
    steps = dict.fromkeys(starts, 0)
    queue = list(steps)
    for x, y in queue:
        if steps[x, y] < most:
            for other in ((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)):
                if other in ground and other not in steps:
                    steps[other] = steps[x, y] + 1
                    queue.append(other)
    return steps


def way_back(place: Place, steps: dict[Place, int]) -> list[Place]:
    """A shortest path from a place back to a start of `distances`, without that start."""
    path = []
    while steps[place]:
        path.append(place)
        place = next(other for other in neighbours(place) if steps.get(other) == steps[place] - 1)
    return path


def places_of(known: Known, *names: str) -> list[Place]:
    return [place for place, tile in known.items() if tile.name in names]


def nearest_first(bot: BasicBot, places: Iterable[Place]) -> Iterator[Place]:
    """Each of some places in turn, always the one that takes the fewest steps to get beside."""
    left = list(places)
    while left:
        x, y = bot.position()
        place = min(left, key=lambda p: abs(abs(p[0] - x) + abs(p[1] - y) - 1))
        left.remove(place)
        yield place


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
