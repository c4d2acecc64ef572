"""Parts of rooms, and of their goals, that several families draw."""

import random

from voyager_lite.world.challenges.draft import Draft, Place, area
from voyager_lite.world.challenges.families.common.grid import dead_ends
from voyager_lite.world.challenges.shapes import maze


def walkway(room: Draft, length: int, fixed: bool = True) -> None:
    """A straight path from (0, 0) to the exit. Whatever needs work is drawn beside it."""
    room.put(area(0, 0, length - 1, 0), "flagstone", fixed=fixed)
    room.start((0, 0))
    room.exit((length, 0))


def branching_maze(rng: random.Random, columns: int, rows: int, ends: int) -> list[Place]:
    """The floor of a maze that has no loops, and at least some number of dead ends."""
    while True:
        floor = maze(rng, columns, rows)
        if len(dead_ends(set(floor))) >= ends:
            return floor


def limit_changes(room: Draft, most: int, ground: str, *also: str) -> None:
    """Let only so many tiles of some ground be dug or built on, whatever the player has brought.

    Call it last. `also` names what that ground may turn into by itself.
    """
    drawn = sum(tile["block"] in (ground, room.name(ground)) for tile in room.tiles.values())
    room.require("blocks", ground, *also, at_least=drawn - most)


def count_marked(room: Draft, mark: int) -> int:
    return sum(tile.get("mark") == mark for tile in room.tiles.values())
