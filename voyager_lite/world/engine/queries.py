"""Questions that Python asks of the engine. None changes the world."""

from voyager_lite.world.engine.cells import is_free
from voyager_lite.world.engine.jit import kernel
from voyager_lite.world.engine.layout import BLOCK_MASK, CHUNK, NONE, VOID, Array
from voyager_lite.world.engine.mechanics.goals import progress
from voyager_lite.world.engine.mechanics.sight import cast_shadows, is_hidden, visible_tile
from voyager_lite.world.engine.mechanics.signals import level_at
from voyager_lite.world.engine.player import can_sleep
from voyager_lite.world.engine.window import fetch
from voyager_lite.world.engine.work import is_met, overflow


@kernel
def unmet_needs(tables: Array, states: Array, bag: Array, index: int) -> int:
    """A bit for each need of a deed that is not met."""
    deed, unmet = tables[0].deeds[index], 0
    for n in range(deed.n_needs):
        unmet |= (not is_met(tables[0], states[0], bag, deed, deed.needs[n])) << n
    return unmet


@kernel
def item_without_room(tables: Array, bag: Array, index: int) -> int:
    return overflow(tables[0], bag, tables[0].deeds[index])


@kernel
def may_sleep(tables: Array, states: Array, bag: Array) -> bool:
    return can_sleep(tables[0], states[0], bag)


@kernel
def survey(
    tables: Array,
    states: Array,
    archive: Array,
    canvases: Array,
    corner: tuple[int, int, int],
    blocks: Array,
) -> None:
    """Fill `blocks` from a corner (x, y, layer), as generated or as last archived."""
    left, top, layer = corner
    height, width = blocks.shape
    for y0 in range(top - top % CHUNK, top + height, CHUNK):
        for x0 in range(left - left % CHUNK, left + width, CHUNK):
            fetch(tables[0], states[0], archive, canvases[0], x0, y0, layer)
            for y in range(max(y0, top), min(y0 + CHUNK, top + height)):
                for x in range(max(x0, left), min(x0 + CHUNK, left + width)):
                    cell = canvases[0].cells[(y - y0) * CHUNK + x - x0]
                    blocks[y - top, x - left] = cell & BLOCK_MASK


@kernel
def hide_shadows(tables: Array, states: Array, cells: Array) -> None:
    """Blank what the player cannot see, in a copy of the cells within the view around them."""
    rules, (height, width) = tables[0], cells.shape
    shadows = cast_shadows(rules, states[0])
    for y in range(height):
        for x in range(width):
            if is_hidden(rules, shadows, x - width // 2, y - height // 2):
                cells[y, x] = VOID


@kernel
def sense_tile(
    tables: Array, states: Array, mechanics: Array, dx: int, dy: int
) -> tuple[int, int, bool, int]:
    """A tile's index (NONE if it cannot be seen), its cell, whether it is free, and its level."""
    rules, world = tables[0], states[0]
    at = visible_tile(rules, world, dx, dy)
    if at == NONE:
        return NONE, VOID, False, 0
    cell = int(world.cells[at] if dx or dy else world.cells[at] & BLOCK_MASK)
    return at, cell, is_free(rules, cell), int(level_at(rules, world, mechanics[0], at))


@kernel
def room_progress(mechanics: Array) -> float:
    return progress(mechanics[0].room)
