"""Signals, such as power, flow and light.

A carrier's level is one less than the strongest that arrives. Levels settle within a tick, and
whatever takes time is a reaction.
"""

from voyager_lite.world.engine import tile_sets
from voyager_lite.world.engine.cells import is_inner, part_at, wake_neighbours
from voyager_lite.world.engine.jit import helper
from voyager_lite.world.engine.layout import NONE, OPPOSITE, STRIDES, Mechanics, State, Tables
from voyager_lite.world.engine.mechanics.layout import (
    CARRIES,
    CROSSES,
    FACING,
    LEVEL,
    LIGHT,
    LIGHT_SIGNAL,
    SENDS_AHEAD,
    SENDS_ASIDE,
    SENDS_BEHIND,
)

#: A level is at most 30, and falls or spreads by at least one in each pass. So this is never
#: reached; it only makes plain that a tick's work is bounded.
_MOST_PASSES = 100


@helper
def arriving_from(
    rules: Tables, world: State, mechanics: Mechanics, at: int, signal: int, way: int
) -> int:
    """The strength of a signal that comes to a tile from the neighbour that lies one way."""
    other = at + STRIDES[way]
    while part_at(rules, world, other).sends[signal] & CROSSES and is_inner(other):
        other += STRIDES[way]
    sends = part_at(rules, world, other).sends[signal]
    if not sends:
        return 0
    facing = mechanics.tiles[other, FACING]
    side = (
        SENDS_BEHIND if facing == way else SENDS_AHEAD if facing == OPPOSITE[way] else SENDS_ASIDE
    )
    if sends & side:
        return rules.mechanics.strengths[signal]
    if sends & CARRIES:
        return mechanics.tiles[other, LIGHT if signal == LIGHT_SIGNAL else LEVEL]
    return 0


@helper
def arriving(rules: Tables, world: State, mechanics: Mechanics, at: int, signal: int) -> int:
    strongest = 0
    for way in range(4):
        strongest = max(strongest, arriving_from(rules, world, mechanics, at, signal, way))
    return strongest


@helper
def level_at(rules: Tables, world: State, mechanics: Mechanics, at: int) -> int:
    """The level that a tile shows: its signal's, or the smelts that a machine has heat for."""
    part = part_at(rules, world, at)
    if part.signal != NONE and not part.sends[part.signal] & CARRIES:
        return rules.mechanics.strengths[part.signal]
    return mechanics.tiles[at, LEVEL]


@helper
def _update(
    rules: Tables, world: State, mechanics: Mechanics, at: int, signal: int, column: int
) -> None:
    level = 0
    if signal != NONE and part_at(rules, world, at).sends[signal] & CARRIES:
        level = max(0, arriving(rules, world, mechanics, at, signal) - 1)
    if level != mechanics.tiles[at, column]:
        mechanics.tiles[at, column] = level
        wake_neighbours(rules, world, at)


@helper
def settle(rules: Tables, world: State, mechanics: Mechanics) -> None:
    """Bring the levels of the awake tiles up to date. Each tile that this reaches is `visited`."""
    for _ in range(_MOST_PASSES):
        if not world.awake.rows:
            return
        tile_sets.move_all(world.awake, mechanics.visiting)
        while mechanics.visiting.rows:
            at = tile_sets.pop(mechanics.visiting)
            tile_sets.add(mechanics.visited, at)
            part = part_at(rules, world, at)
            _update(rules, world, mechanics, at, LIGHT_SIGNAL, LIGHT)
            if not part.machine:
                _update(rules, world, mechanics, at, part.signal, LEVEL)
