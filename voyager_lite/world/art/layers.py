"""Which pictures show a tile and its state, under a rulebook with mechanics.

A tile is drawn as a block, with overlays on it. The painter, the terminal and the browser all ask
`tile_layers` which those are, and `overlays.py` draws them.
"""

from typing import Any

import numpy as np

from voyager_lite.world.engine.cells import floor_of, in_room, is_inner, occupant, part_at, spot
from voyager_lite.world.engine.creatures import creature_at
from voyager_lite.world.engine.jit import helper, kernel
from voyager_lite.world.engine.layout import (
    BLOCK_MASK,
    BLOCKS,
    EXPLODE,
    MOST_SIGNALS,
    NOBODY,
    OPPOSITE,
    PLAYER,
    STRIDES,
    WAYS,
    WINDOW,
    Array,
    Mechanics,
    Row,
    State,
    Tables,
    record,
)
from voyager_lite.world.engine.mechanics.layout import (
    FACING,
    FIXED,
    INPUT_PORT,
    ITEM,
    LABEL_MASK,
    LEVEL,
    LIGHT,
    MARK,
    N_DARK,
    NUMBER_MASK,
    OUTPUT_PORT,
    SENDS_AHEAD,
    SENDS_ASIDE,
    SENDS_BEHIND,
    STACKS,
    TIMER,
    is_locked,
)
from voyager_lite.world.engine.mechanics.sight import cast_shadows, is_hidden
from voyager_lite.world.engine.mechanics.signals import arriving_from

#: How a block's state picks one of its figures.
PLAIN, TURNING, WIRE, CROSSING, FLOWING, SOAKING = range(6)
#: A tile's layers, from the bottom: a block's id, and five overlays. Overlay 0 is none.
LAYERS = ("block", "fixed", "figure", "light", "badge", "label")
#: How many strengths of a signal, and of light or darkness, are told apart.
STRENGTHS, SHADES = 3, 4
N_LAYERS, N_WAYS = len(LAYERS), 4
_WEST, _EAST = WAYS.index("west"), WAYS.index("east")
# Out of 256.
_CAVE_GLOOM, _NIGHT_GLOOM = 120, 200
_FULL_DAY = 0.75

# fmt: off
#: How a block is drawn. Its figures are the overlays from `first` on. One that is `on_floor` is
#: drawn over the floor of the place. `sides` says where a wire of each signal joins it.
STYLE = record(kind="i4", first="i4", on_floor="?", sides=("u1", MOST_SIGNALS))
#: The styles by block id, and the first overlay of each other series.
STYLES: np.dtype[Any] = record(
    blocks=(STYLE, BLOCKS), fixed="i4", glows="i4", shades="i4", locked="i4", working="i4",
    fuse="i4", marks="i4", corners="i4", inputs="i4", outputs="i4",
)
# fmt: on


@helper
def outdoor_gloom(layer: int, daylight: float) -> int:
    """How dark the open world is drawn, out of 256."""
    return _CAVE_GLOOM if layer else int(_NIGHT_GLOOM * max(0.0, 1 - daylight / _FULL_DAY))


@helper
def darkness(rules: Tables, world: State, mechanics: Mechanics) -> int:
    """How dark an unlit tile is drawn, out of 256. A room is dark only where that matters."""
    if not in_room(world):
        return outdoor_gloom(world.layer, rules.daylight[world.clock])
    room = mechanics.room
    is_dark = room.goal.dusk <= room.tick < room.goal.dawn
    for n in range(room.goal.n_conditions):
        is_dark |= room.goal.conditions[n].measure == N_DARK
    return _NIGHT_GLOOM if is_dark else 0


@helper
def _band(level: int, most: int, bands: int) -> int:
    """Which of some equal bands a level from 1 to `most` is in, counting from 0."""
    return min(max(0, (level * bands - 1) // max(most, 1)), bands - 1)


@helper
def _joins(world: State, mechanics: Mechanics, styles: Row, at: int, signal: int) -> int:
    """A bit for each way in which a wire has a neighbour that it exchanges its signal with."""
    joins = 0
    for way in range(N_WAYS):
        other = at + STRIDES[way]
        facing, side = mechanics.tiles[other, FACING], SENDS_ASIDE
        if facing == way:
            side = SENDS_BEHIND
        elif facing == OPPOSITE[way]:
            side = SENDS_AHEAD
        if styles.blocks[world.cells[other] & BLOCK_MASK].sides[signal] & side:
            joins |= 1 << way
    return joins


@helper
def _downstream(rules: Tables, world: State, mechanics: Mechanics, at: int, signal: int) -> int:
    """The way that leads away from the neighbour with the strongest signal."""
    upstream = strongest = 0
    for way in range(N_WAYS):
        strength = arriving_from(rules, world, mechanics, at, signal, way)
        if strength > strongest:
            upstream, strongest = way, strength
    return OPPOSITE[upstream]


@helper
def _live_lines(rules: Tables, world: State, mechanics: Mechanics, style: Row, at: int) -> int:
    """For a crossing: bit 0 if its line from west to east has a signal, and bit 1 for the other."""
    lines = 0
    for signal in range(MOST_SIGNALS):
        for way in range(N_WAYS if style.sides[signal] else 0):
            if arriving_from(rules, world, mechanics, at, signal, way):
                lines |= 1 if way in (_WEST, _EAST) else 2
    return lines


@helper
def _figure(rules: Tables, world: State, mechanics: Mechanics, styles: Row, at: int) -> int:
    style, tile = styles.blocks[world.cells[at] & BLOCK_MASK], mechanics.tiles[at]
    if style.kind == TURNING:
        return style.first + tile[FACING]
    if style.kind == SOAKING:
        return style.first if tile[LEVEL] else 0
    if style.kind == PLAIN or not is_inner(at):
        return style.first
    if style.kind == CROSSING:
        return style.first + _live_lines(rules, world, mechanics, style, at)
    signal = part_at(rules, world, at).signal
    strength = _band(tile[LEVEL], rules.mechanics.strengths[signal] - 1, STRENGTHS)
    if style.kind == FLOWING:
        return style.first + N_WAYS * strength + _downstream(rules, world, mechanics, at, signal)
    power = strength + 1 if tile[LEVEL] else 0
    return style.first + (power << N_WAYS) + _joins(world, mechanics, styles, at, signal)


@helper
def _light(rules: Tables, styles: Row, light: int, dark: int) -> int:
    if light:
        return styles.glows + _band(light, rules.mechanics.strengths[0], SHADES)
    return styles.shades + _band(dark, _NIGHT_GLOOM, SHADES) if dark else 0


@helper
def _badge(rules: Tables, world: State, mechanics: Mechanics, styles: Row, at: int) -> int:
    kind, part = occupant(world.cells[at]), part_at(rules, world, at)
    if NOBODY < kind < PLAYER and rules.species[kind].behaviour == EXPLODE:
        return styles.fuse if world.creatures[creature_at(world, at)].cooldown else 0
    if part.machine and mechanics.tiles[at, TIMER]:
        return styles.working
    return styles.locked if is_locked(mechanics, at) and (part.stacks or part.toggles) else 0


@helper
def _label(rules: Tables, world: State, mechanics: Mechanics, styles: Row, at: int) -> int:
    mark = mechanics.tiles[at, MARK]
    number = mark & NUMBER_MASK
    if mark & INPUT_PORT:
        return styles.inputs + number
    if mark & OUTPUT_PORT:
        return styles.outputs + number
    if not number:
        return 0
    # A patch of marked tiles shows its number only in its corner, so as not to hide what is on it.
    west, north = mechanics.tiles[at - 1, MARK], mechanics.tiles[at - WINDOW, MARK]
    continues = number in (west & LABEL_MASK, north & LABEL_MASK)
    is_bare = continues and not part_at(rules, world, at).stacks
    return (styles.corners if is_bare else styles.marks) + number


@helper
def tile_layers(
    rules: Tables, world: State, mechanics: Mechanics, styles: Row, at: int, dark: int
) -> tuple[int, int, int, int, int, int]:
    """A tile's `LAYERS`, given the `darkness` of the place."""
    block, tile = world.cells[at] & BLOCK_MASK, mechanics.tiles[at]
    return (
        np.int64(floor_of(rules, world) if styles.blocks[block].on_floor else block),
        np.int64(styles.fixed if tile[MARK] & FIXED else 0),
        np.int64(_figure(rules, world, mechanics, styles, at)),
        np.int64(_light(rules, styles, tile[LIGHT], dark)),
        np.int64(_badge(rules, world, mechanics, styles, at)),
        np.int64(_label(rules, world, mechanics, styles, at)),
    )  # type: ignore[return-value]


@helper
def shown_item(mechanics: Mechanics, at: int) -> int:
    """The slot of the item that stands for what a container holds, or 0. A product comes first."""
    for stack in range(STACKS - 1, -1, -1):
        if mechanics.tiles[at, ITEM + stack]:
            return mechanics.tiles[at, ITEM + stack]
    return 0


@kernel
def write_layers(
    tables: Array, states: Array, mechanics: Array, styles: Array, masks: Array, layers: Array
) -> None:
    """Look around. All the arrays are by tile of the window.

    `masks[0]` is set to the tiles in sight, and those are added to `masks[1]`. Each tile of
    `masks[1]` then gets its row of `layers`.
    """
    rules, world = tables[0], states[0]
    shadows, dark = cast_shadows(rules, world), darkness(rules, world, mechanics[0])
    for at in range(WINDOW * WINDOW):
        masks[0, at] = False
    for dy in range(-rules.view_y, rules.view_y + 1):
        for dx in range(-rules.view_x, rules.view_x + 1):
            if not is_hidden(rules, shadows, dx, dy):
                at = spot(world.x + dx, world.y + dy)
                masks[0, at] = masks[1, at] = True
    for at in range(WINDOW * WINDOW):
        if masks[1, at]:
            pictures = tile_layers(rules, world, mechanics[0], styles[0], at, dark)
            for layer in range(N_LAYERS):
                layers[at, layer] = pictures[layer]
