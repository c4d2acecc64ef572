"""The compiled painter. It copies prepared tiles into a frame, and blends overlays onto them."""

from typing import Any, TypeAlias

import numpy as np

from voyager_lite.world.art.layers import N_LAYERS, darkness, outdoor_gloom, shown_item, tile_layers
from voyager_lite.world.engine.cells import spot
from voyager_lite.world.engine.jit import helper, kernel, row_of
from voyager_lite.world.engine.layout import (
    BLOCK_MASK,
    COUNT,
    VOID,
    WAYS,
    Array,
    Mechanics,
    Row,
    State,
    Tables,
    record,
)
from voyager_lite.world.engine.mechanics.sight import cast_shadows, is_hidden
from voyager_lite.world.engine.simd import LANES, convert, load, store

#: A `PLAN` in an array, the bytes of all the tiles, how much the dark takes from each byte of a
#: frame, and the `STYLES` in an array.
Paints: TypeAlias = tuple[Array, Array, Array, Array]

#: Sizes, and the index at which each series of tiles starts. Blocks come first. An overlay takes
#: two tiles: its colour, then how much shows through it.
PLAN: np.dtype[Any] = record(
    side="i8", pitch="i8", n_icons="i8", blank="i8", icons="i8", creatures="i8", player="i8",
    counts="i8", overlays="i8", contents="i8",
)  # fmt: skip
HUD_ROWS = 2
#: The highest count that is written out.
MOST_SHOWN = 99
_N_WAYS = _ASLEEP = len(WAYS)
#: Out of 256.
SLEEP_GLOOM = 256


@helper
def _stamp(image: Array, plan: Row, tiles: Array, column: int, row: int, tile: int) -> None:
    width, pitch, side = plan.side * 3, plan.pitch, plan.side
    corner, start = row * side * pitch + column * width, tile * side * width
    # A row is copied `LANES` bytes at a time. The last copy overlaps, to stay inside the tile.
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
def _blend(image: Array, plan: Row, tiles: Array, column: int, row: int, overlay: int) -> None:
    """Lay an overlay on what has been painted."""
    width, pitch, side = plan.side * 3, plan.pitch, plan.side
    corner, size = row * side * pitch + column * width, side * width
    for y in range(side):
        below, top = image[corner + y * pitch :], tiles[overlay * size + y * width :]
        through = top[size:]
        for x in range(width):
            below[x] = top[x] + (np.uint16(below[x] * (through[x] + 1)) >> 8)


@helper
def _paint_layered_view(
    rules: Tables, world: State, mechanics: Mechanics, paints: Paints, image: Array
) -> None:
    """As `_paint_view`, with each tile's state, and without what the player cannot see."""
    plan, tiles, styles = paints[0][0], paints[1], paints[3][0]
    shadows, dark = cast_shadows(rules, world), darkness(rules, world, mechanics)
    for row in range(2 * rules.view_y + 1):
        for column in range(2 * rules.view_x + 1):
            dx, dy = column - rules.view_x, row - rules.view_y
            if is_hidden(rules, shadows, dx, dy):
                _stamp(image, plan, tiles, column, row, VOID)
                continue
            at = spot(world.x + dx, world.y + dy)
            layers = tile_layers(rules, world, mechanics, styles, at, dark)
            _stamp(image, plan, tiles, column, row, layers[0])
            for layer in range(1, N_LAYERS):
                if layers[layer]:
                    _blend(image, plan, tiles, column, row, plan.overlays + 2 * layers[layer])
            item = shown_item(mechanics, at)
            if item:
                _blend(image, plan, tiles, column, row, plan.contents + 2 * item)
    for index in range(world.n_creatures):
        creature = world.creatures[index]
        dx, dy = creature.x - world.x, creature.y - world.y
        is_near = abs(dx) <= rules.view_x and abs(dy) <= rules.view_y
        if is_near and not is_hidden(rules, shadows, dx, dy):
            figure = plan.creatures + 2 * (creature.kind * _N_WAYS + creature.way)
            _blend(image, plan, tiles, dx + rules.view_x, dy + rules.view_y, figure)
    figure = plan.player + 2 * (_ASLEEP if world.asleep else world.facing)
    _blend(image, plan, tiles, rules.view_x, rules.view_y, figure)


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
    """How dark the whole view is drawn, out of 256, under a rulebook without mechanics."""
    return SLEEP_GLOOM if asleep else outdoor_gloom(layer, daylight)


@helper
def _darken(pixels: Array, shadow: Array, amount: int) -> None:
    # The casts keep the arithmetic in 16 bits, and so in the widest vectors.
    for at in range(len(shadow)):
        loss = np.uint16(shadow[at] * np.uint16(amount)) >> 8
        pixels[at] -= np.uint16(pixels[at] * loss) >> 8


@helper
def paint(
    rules: Tables, world: State, bag: Array, mechanics: Mechanics, paints: Paints, pixels: Array
) -> None:
    """Draw a world into a flat, contiguous frame, with the `paints` and shape of a `Screen`."""
    plans, tiles, shadow, _ = paints
    # This blackens the margins, and brings a cold frame into the cache faster than stamping would.
    for at in range(len(pixels)):
        pixels[at] = 0
    amount = SLEEP_GLOOM if world.asleep else 0
    if mechanics is not None:
        _paint_layered_view(rules, world, mechanics, paints, pixels)
    else:
        _paint_view(rules, world, plans[0], tiles, pixels)
        amount = gloom(world.asleep, world.layer, rules.daylight[world.clock])
    _paint_hud(rules, bag, plans[0], tiles, pixels)
    if amount:
        _darken(pixels, shadow, amount)


@kernel
def paint_one(
    tables: Array, states: Array, bag: Array, mechanics: Array | None, paints: Paints, pixels: Array
) -> None:
    paint(tables[0], states[0], bag, row_of(mechanics, 0), paints, pixels)
