"""The compiled painter. Every tile of a frame is one opaque tile, with at most one overlay."""

from typing import Any, TypeAlias

import numpy as np

from voyager_lite.world.engine.cells import spot
from voyager_lite.world.engine.jit import helper, kernel
from voyager_lite.world.engine.layout import (
    BLOCK_MASK,
    COUNT,
    WAYS,
    Array,
    Row,
    State,
    Tables,
    record,
)
from voyager_lite.world.engine.simd import LANES, convert, load, store

#: A `PLAN` in an array, the bytes of all the tiles, and how much the dark takes from each byte.
Paints: TypeAlias = tuple[Array, Array, Array]

#: Sizes, and the index at which each series of tiles starts. Blocks come first. An overlay takes
#: two tiles: its colour, then how much shows through it.
PLAN: np.dtype[Any] = record(
    side="i8", pitch="i8", n_icons="i8", blank="i8", icons="i8", creatures="i8", player="i8",
    counts="i8",
)  # fmt: skip
HUD_ROWS = 2
#: The highest count that is written out.
MOST_SHOWN = 99
_N_WAYS = _ASLEEP = len(WAYS)
# Out of 256.
_SLEEP_GLOOM, _CAVE_GLOOM, _NIGHT_GLOOM = 256, 120, 200
_FULL_DAY = 0.75


@helper
def _stamp(image: Array, plan: Row, tiles: Array, column: int, row: int, tile: int) -> None:
    width, pitch, side = plan.side * 3, plan.pitch, plan.side
    corner, start = row * side * pitch + column * width, tile * side * width
    # The last run of a row overlaps the one before, so that none spills over the tile's edge.
    for run in range(0, width, LANES):
        x = min(run, width - LANES)
        for y in range(side):
            store(image, corner + y * pitch + x, LANES, load(tiles, start + y * width + x, LANES))


@helper
def _stamp_under(
    image: Array, plan: Row, tiles: Array, column: int, row: int, tile: int, overlay: int
) -> None:
    width, pitch, side = plan.side * 3, plan.pitch, plan.side
    corner, size = row * side * pitch + column * width, side * width
    for run in range(0, width, LANES):
        x = min(run, width - LANES)
        for y in range(side):
            under, over = tile * size + y * width + x, overlay * size + y * width + x
            below = convert(load(tiles, under, LANES), np.uint16)
            through = convert(load(tiles, over + size, LANES), np.uint16) + 1
            shown = convert(below * through >> 8, np.uint8)
            store(image, corner + y * pitch + x, LANES, load(tiles, over, LANES) + shown)


@helper
def _paint_view(rules: Tables, world: State, plan: Row, tiles: Array, image: Array) -> None:
    left, top = world.x - rules.view_x, world.y - rules.view_y
    for row in range(2 * rules.view_y + 1):
        for column in range(2 * rules.view_x + 1):
            block = world.cells[spot(left + column, top + row)] & BLOCK_MASK
            _stamp(image, plan, tiles, column, row, block)
    for index in range(world.n_creatures):
        creature = world.creatures[index]
        x, y = creature.x, creature.y
        if (abs(x - world.x) <= rules.view_x) & (abs(y - world.y) <= rules.view_y):
            figure = plan.creatures + 2 * (creature.kind * _N_WAYS + creature.way)
            block = world.cells[spot(x, y)] & BLOCK_MASK
            _stamp_under(image, plan, tiles, x - left, y - top, block, figure)
    figure = plan.player + 2 * (_ASLEEP if world.asleep else world.facing)
    block = world.cells[spot(world.x, world.y)] & BLOCK_MASK
    _stamp_under(image, plan, tiles, rules.view_x, rules.view_y, block, figure)


@helper
def _paint_hud(rules: Tables, bag: Array, plan: Row, tiles: Array, image: Array) -> None:
    """The meters, then as many of the items held as fit."""
    slot, top = 0, 2 * rules.view_y + 1
    for row in range(top, top + HUD_ROWS):
        for column in range(2 * rules.view_x + 1):
            while rules.n_meters <= slot < plan.n_icons and bag[COUNT, slot] == 0:
                slot += 1
            if slot < plan.n_icons:
                count = plan.counts + 2 * min(max(bag[COUNT, slot], 0), MOST_SHOWN + 1)
                _stamp_under(image, plan, tiles, column, row, plan.icons + slot, count)
                slot += 1
            else:
                _stamp(image, plan, tiles, column, row, plan.blank)


@helper
def gloom(asleep: bool, layer: int, daylight: float) -> int:
    """How dark the view is drawn, out of 256."""
    if asleep:
        return _SLEEP_GLOOM
    return _CAVE_GLOOM if layer else int(_NIGHT_GLOOM * max(0.0, 1 - daylight / _FULL_DAY))


@helper
def _darken(pixels: Array, shadow: Array, amount: int) -> None:
    # The casts keep the arithmetic in 16 bits, and so in the widest vectors.
    for at in range(len(shadow)):
        loss = np.uint16(shadow[at] * np.uint16(amount)) >> 8
        pixels[at] -= np.uint16(pixels[at] * loss) >> 8


@helper
def paint(rules: Tables, world: State, bag: Array, paints: Paints, pixels: Array) -> None:
    """Draw a world into a flat, contiguous frame, with the `paints` and shape of a `Screen`."""
    plans, tiles, shadow = paints
    # This blackens the margins, and brings a cold frame into the cache faster than stamping would.
    for at in range(len(pixels)):
        pixels[at] = 0
    _paint_view(rules, world, plans[0], tiles, pixels)
    _paint_hud(rules, bag, plans[0], tiles, pixels)
    amount = gloom(world.asleep, world.layer, rules.daylight[world.clock])
    if amount:
        _darken(pixels, shadow, amount)


@kernel
def paint_one(tables: Array, states: Array, bag: Array, paints: Paints, pixels: Array) -> None:
    paint(tables[0], states[0], bag, paints, pixels)
