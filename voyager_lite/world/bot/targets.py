"""Where the nearest of something lies. The basic Bot and compiled practice both sense by this."""

import numpy as np

from voyager_lite.world.engine.cells import in_room, is_free, occupant, spot
from voyager_lite.world.engine.jit import helper, kernel
from voyager_lite.world.engine.layout import (
    BLOCK_MASK,
    BLOCKS,
    DX,
    DY,
    RIGHT_OF,
    STRIDES,
    THINGS,
    WINDOW,
    Array,
    Mechanics,
    State,
    Tables,
)
from voyager_lite.world.engine.mechanics.layout import (
    LABEL_MASK,
    MARK,
)
from voyager_lite.world.engine.mechanics.sight import sees

#: A target is a block's or a creature's id, the exit, or the exit plus a mark's number.
EXIT = THINGS
#: The distance to what is not in view.
FAR = 99
_SIDE = range(-5, 6)
#: The offsets (ahead, to the right) of the view's tiles, nearest first, without the player's own.
_NEAREST_FIRST = np.array(
    sorted(
        ((ahead, right) for ahead in _SIDE for right in _SIDE),
        key=lambda at: (abs(at[0]) + abs(at[1]), -at[0], at[1]),
    )[1:]
)


@helper
def _is_target(world: State, mechanics: Mechanics, at: int, target: int) -> bool:
    if target < BLOCKS:
        return world.cells[at] & BLOCK_MASK == target
    if target < EXIT:
        return occupant(world.cells[at]) == target - BLOCKS
    return mechanics.tiles[at, MARK] & LABEL_MASK == target - EXIT


@helper
def locate(rules: Tables, world: State, mechanics: Mechanics, target: int) -> tuple[int, int]:
    """How far ahead and to the right the nearest target in view is, or (FAR, 0).

    The goal says where the exit is, so that need not be in view.
    """
    ahead, right = world.facing, RIGHT_OF[world.facing]
    if target == EXIT:
        door = mechanics.room.goal.exit if in_room(world) else 0
        dx, dy = door % WINDOW - world.x, door // WINDOW - world.y
        if door:
            return dx * DX[ahead] + dy * DY[ahead], dx * DX[right] + dy * DY[right]
        return FAR, 0
    for n in range(len(_NEAREST_FIRST)):
        forward, across = _NEAREST_FIRST[n, 0], _NEAREST_FIRST[n, 1]
        dx, dy = forward * DX[ahead] + across * DX[right], forward * DY[ahead] + across * DY[right]
        if not _is_target(world, mechanics, spot(world.x + dx, world.y + dy), target):
            continue
        if abs(dx) <= rules.view_x and abs(dy) <= rules.view_y and sees(rules, world, dx, dy):
            return forward, across
    return FAR, 0


@helper
def way_of(world: State, side: int) -> int:
    """The compass way that lies some right turns from the one that the player faces."""
    way = world.facing
    for _ in range(side):
        way = RIGHT_OF[way]
    return way


@helper
def side_of(rules: Tables, world: State, forward: int, across: int) -> int:
    """The right turns to the side on which an offset mostly lies. A free tile wins a tie."""
    along, aside = 0 if forward >= 0 else 2, 1 if across > 0 else 3
    if abs(forward) != abs(across) or forward == 0:
        return along if abs(forward) >= abs(across) else aside
    there = spot(world.x, world.y) + STRIDES[way_of(world, along)]
    return along if is_free(rules, world.cells[there]) else aside


@kernel
def sense_target(tables: Array, states: Array, mechanics: Array, target: int) -> tuple[int, int]:
    """The side on which a target lies, and its distance in steps."""
    forward, across = locate(tables[0], states[0], mechanics[0], target)
    return side_of(tables[0], states[0], forward, across), abs(forward) + abs(across)
