"""Reading and changing the tiles of the window. Here, x and y count from the window's corner."""

import numpy as np

from voyager_lite.world.engine import tile_sets
from voyager_lite.world.engine.jit import helper
from voyager_lite.world.engine.layout import (
    BLOCK_BITS,
    BLOCK_MASK,
    BLOCKS,
    CHUNK,
    DX,
    DY,
    LIVELY,
    MOST_PLANTS,
    NOBODY,
    SPAN,
    STRIDES,
    THE_PLAYER,
    WINDOW,
    Row,
    State,
    Tables,
)


@helper
def spot(x: int, y: int) -> int:
    """A tile's index in `world.cells`. The mask only shows the compiler that it is not negative."""
    return (y * WINDOW + x) & 0xFFFF


@helper
def ahead(world: State) -> int:
    """The spot that the player faces."""
    return spot(world.x + DX[world.facing], world.y + DY[world.facing])


@helper
def chunk_of(x: int, y: int) -> int:
    return (y & 0xFF) // CHUNK * SPAN + (x & 0xFF) // CHUNK


@helper
def steps_to(world: State, x: int, y: int) -> int:
    return abs(world.x - x) + abs(world.y - y)


@helper
def is_lively(world: State, x: int, y: int) -> bool:
    """Whether time passes on a tile: it is near the player, and its neighbours are live."""
    inside = (min(x, y) > 0) & (max(x, y) < WINDOW - 1)
    return inside & (steps_to(world, x, y) < LIVELY)


@helper
def is_inner(at: int) -> bool:
    """Whether a tile and its four neighbours are in the window."""
    return WINDOW <= at < WINDOW * (WINDOW - 1) and 0 < at % WINDOW < WINDOW - 1


@helper
def in_room(world: State) -> bool:
    """In a room, the window holds that room alone, and does not slide."""
    return world.room_floor != 0


@helper
def floor_of(rules: Tables, world: State) -> int:
    """What mining leaves here."""
    return world.room_floor if in_room(world) else rules.layers[world.layer].floor


@helper
def part_at(rules: Tables, world: State, at: int) -> Row:
    return rules.mechanics.parts[world.cells[at] & BLOCK_MASK]


@helper
def wake(world: State, at: int) -> None:
    """Have the mechanics look at a tile at the end of this tick."""
    if is_inner(at):
        tile_sets.add(world.awake, at)


@helper
def wake_neighbours(rules: Tables, world: State, at: int) -> None:
    """Wake the four tiles beside one, and those on the far side of any crossings."""
    for way in range(4):
        other = at + STRIDES[way]
        while is_inner(other) and part_at(rules, world, other).crosses:
            wake(world, other)
            other += STRIDES[way]
        wake(world, other)


@helper
def occupant(cell: int) -> int:
    return int(np.int64(cell)) >> BLOCK_BITS


@helper
def thing_in(cell: int) -> int:
    """The creature in a cell or, failing that, its block."""
    return cell & BLOCK_MASK if occupant(cell) == NOBODY else BLOCKS + occupant(cell)


@helper
def is_free(rules: Tables, cell: int) -> bool:
    """Whether the player can step into a cell, and come to no harm there."""
    return rules.passage[cell] & THE_PLAYER != 0 and rules.blocks[cell & BLOCK_MASK].burns == 0


@helper
def occupy(world: State, at: int, kind: int) -> None:
    world.cells[at] = world.cells[at] & BLOCK_MASK | kind << BLOCK_BITS


@helper
def is_member(rules: Tables, group: Row, value: int) -> bool:
    found = False
    for m in range(group.first, group.first + group.size):
        found |= rules.members[m] == value
    return found


@helper
def set_block(rules: Tables, world: State, at: int, block: int) -> None:
    """Change a tile for good, and start its clock if it is a plant."""
    if world.cells[at] & BLOCK_MASK == block:
        return
    x, y = at % WINDOW, at // WINDOW
    world.cells[at] = occupant(world.cells[at]) << BLOCK_BITS | block
    world.changed |= 1 << chunk_of(x, y)
    if rules.has_mechanics:
        wake(world, at)
        wake_neighbours(rules, world, at)
    if rules.blocks[block].grows_into or rules.blocks[block].trampled:
        _plant(world, world.left + x, world.top + y)


@helper
def _plant(world: State, x: int, y: int) -> None:
    """Start a plant's clock. When all the clocks are taken, the last one starts over here."""
    index = min(world.n_plants, MOST_PLANTS - 1)
    for i in range(world.n_plants):
        plant = world.plants[i]
        if plant.x == x and plant.y == y and plant.layer == world.layer:
            index = i
    world.n_plants = max(world.n_plants, index + 1)
    plant = world.plants[index]
    plant.x, plant.y, plant.layer, plant.age = x, y, world.layer, 0
