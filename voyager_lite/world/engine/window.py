"""Keeping the window around the player.

A chunk that leaves the window is archived if it has changed, and otherwise forgotten: it can be
painted again. Here, (left, top) is a chunk's corner in the world.
"""

from voyager_lite.world.engine.cells import in_room, occupant, occupy, set_block, spot
from voyager_lite.world.engine.creatures import (
    add_creature,
    creature_at,
    forget_creature,
    remove_creature,
)
from voyager_lite.world.engine.jit import helper
from voyager_lite.world.engine.layout import (
    BLOCK_MASK,
    CHUNK,
    CHUNK_AREA,
    FLY,
    MARGIN,
    NOBODY,
    NONE,
    PLAYER,
    SPAN,
    THE_PLAYER,
    WINDOW,
    Array,
    Canvas,
    Mechanics,
    State,
    Tables,
)
from voyager_lite.world.engine.mechanics.storage import load_tiles, store_tiles
from voyager_lite.world.engine.nature import ROUND, come_and_go, take_census
from voyager_lite.world.engine.pages import archive_page, chunk_key, find_page, prefetch_page
from voyager_lite.world.engine.simd import LANES, below, highest_bit, load, store
from voyager_lite.world.engine.terrain import paint

#: A chunk that comes into the window plays up to this many of the rounds that it missed.
_ENDLESS_CATCH_UP, _BOUNDED_CATCH_UP = 12, 30


@helper
def fetch(
    rules: Tables, world: State, archive: Array, canvas: Canvas, x: int, y: int, layer: int
) -> int:
    """Put on the canvas the chunk that holds a tile outside the window, as it now stands.

    Returns its page, or NONE.
    """
    page = find_page(archive, chunk_key(x, y, layer)) if world.n_pages else NONE
    # A page holds no biomes, so if there are any, even an archived chunk must be painted.
    if page == NONE or rules.has_biomes:
        paint(rules, canvas, world.seed, x - x % CHUNK, y - y % CHUNK, layer)
    if page != NONE:
        for i in range(CHUNK_AREA):
            canvas.cells[i] = archive[page].cells[i]
    return page


@helper
def _store(rules: Tables, world: State, archive: Array, column: int, row: int) -> None:
    # A bounded map is small enough to keep whole, so its creatures stay where they were left.
    if not (world.changed >> (row * SPAN + column) & 1 or rules.size):
        return
    left, top = world.left + column * CHUNK, world.top + row * CHUNK
    page = archive_page(world, archive, chunk_key(left, top, world.layer))
    page.lived = world.lived >> (row * SPAN + column) & 1
    page.tick = world.tick if rules.size else 0
    for y in range(CHUNK):
        cells = load(world.cells, spot(column * CHUNK, row * CHUNK + y), CHUNK)
        store(page.cells, y * CHUNK, CHUNK, cells)


@helper
def _load(
    rules: Tables, world: State, archive: Array, canvas: Canvas, column: int, row: int
) -> int:
    """Bring a chunk into the window. Returns 1 if it is known to have held life."""
    x0, y0 = column * CHUNK, row * CHUNK
    page = fetch(rules, world, archive, canvas, world.left + x0, world.top + y0, world.layer)
    since = lived = 0
    if page != NONE:
        since, lived = archive[page].tick, archive[page].lived
    canvas.missed[row * SPAN + column] = world.tick // ROUND - since // ROUND
    for y in range(CHUNK):
        at = spot(x0, y0 + y)
        store(world.cells, at, CHUNK, load(canvas.cells, y * CHUNK, CHUNK) & BLOCK_MASK)
        store(world.biomes, at, CHUNK, load(canvas.biomes, y * CHUNK, CHUNK))
    for first in range(0, CHUNK_AREA, LANES):
        occupied = below(BLOCK_MASK, load(canvas.cells, first, LANES))
        while occupied:
            i = first + highest_bit(occupied)
            occupied ^= 1 << (i - first)
            kind = occupant(canvas.cells[i])
            if kind != PLAYER and rules.species[kind].behaviour != FLY:
                add_creature(rules, world, kind, x0 + i % CHUNK, y0 + i // CHUNK, 0)
    return lived


@helper
def _carry(world: State, column: int, row: int, across: int, down: int) -> None:
    """Move into a chunk of the window the one that lies (across, down) chunks from it."""
    offset = (down * WINDOW + across) * CHUNK
    for y in range(row * CHUNK, (row + 1) * CHUNK):
        at = spot(column * CHUNK, y)
        store(world.cells, at, CHUNK, load(world.cells, at + offset, CHUNK))
        store(world.biomes, at, CHUNK, load(world.biomes, at + offset, CHUNK))


@helper
def _catch_up(
    rules: Tables, world: State, canvas: Canvas, mechanics: Mechanics, loaded: int
) -> None:
    """Let creatures come and go in the chunks just loaded.

    A bounded map knows when each was left, and plays each round in the light of its time. An
    endless one forgets most chunks, and settles for a few rounds in the present light.
    """
    most = _BOUNDED_CATCH_UP if rules.size else _ENDLESS_CATCH_UP
    needs_census = True
    for ago in range(min(world.tick // ROUND, most) - 1, -1, -1):
        clock = (world.clock - ago * ROUND) % rules.day if rules.size else world.clock
        chunks = loaded & below(ago, load(canvas.missed, 0, LANES))
        if chunks:
            if needs_census:
                take_census(rules, world, canvas)
            needs_census = come_and_go(rules, world, canvas, mechanics, chunks, clock)


@helper
def _in_window(column: int, row: int) -> bool:
    return min(column, row) >= 0 and max(column, row) < SPAN


@helper
def _centre_on(
    rules: Tables,
    world: State,
    archive: Array,
    canvas: Canvas,
    mechanics: Mechanics,
    x: int,
    y: int,
    layer: int,
) -> None:
    """Slide the window until a tile of the world is in its middle chunk, and go there."""
    left, top = x - x % CHUNK - CHUNK, y - y % CHUNK - CHUNK
    across, down = (left - world.left) // CHUNK, (top - world.top) // CHUNK
    if layer != world.layer:
        across = SPAN
    # The pages of the chunks that come in are seldom in the processor's cache.
    for chunk in range(SPAN * SPAN):
        column, row = chunk % SPAN, chunk // SPAN
        if not _in_window(column + across, row + down):
            prefetch_page(archive, chunk_key(left + column * CHUNK, top + row * CHUNK, layer))
    if mechanics is not None:
        store_tiles(world, archive, mechanics)
    for chunk in range(SPAN * SPAN if world.layer != NONE else 0):
        if not _in_window(chunk % SPAN - across, chunk // SPAN - down):
            _store(rules, world, archive, chunk % SPAN, chunk // SPAN)
    for index in range(world.n_creatures - 1, -1, -1):
        creature = world.creatures[index]
        new_x, new_y = creature.x - across * CHUNK, creature.y - down * CHUNK
        if _in_window(new_x // CHUNK, new_y // CHUNK):
            creature.x, creature.y = new_x, new_y
        else:
            forget_creature(world, index)
    world.left, world.top, world.layer, world.x, world.y = left, top, layer, x - left, y - top
    loaded = changed = lived = 0
    for n in range(SPAN * SPAN):
        # In this order, each chunk is read before it is overwritten.
        chunk = n if down * SPAN + across > 0 else SPAN * SPAN - 1 - n
        column, row = chunk % SPAN, chunk // SPAN
        if _in_window(column + across, row + down):
            _carry(world, column, row, across, down)
            changed |= (world.changed >> (chunk + down * SPAN + across) & 1) << chunk
            lived |= (world.lived >> (chunk + down * SPAN + across) & 1) << chunk
        else:
            lived |= _load(rules, world, archive, canvas, column, row) << chunk
            loaded |= 1 << chunk
    world.changed, world.lived = changed, lived
    if mechanics is not None:
        load_tiles(rules, world, archive, mechanics)
    _catch_up(rules, world, canvas, mechanics, loaded)


@helper
def must_slide(world: State) -> bool:
    near_edge = min(world.x, world.y) < MARGIN or max(world.x, world.y) >= WINDOW - MARGIN
    return near_edge and not in_room(world)


@helper
def store_window(rules: Tables, world: State, archive: Array) -> None:
    """Archive the whole window, for the player to go into a room."""
    occupy(world, spot(world.x, world.y), NOBODY)
    for chunk in range(SPAN * SPAN):
        _store(rules, world, archive, chunk % SPAN, chunk // SPAN)


@helper
def arrive(
    rules: Tables,
    world: State,
    archive: Array,
    canvas: Canvas,
    mechanics: Mechanics,
    x: int,
    y: int,
    layer: int,
) -> None:
    """Put the player on a tile of the world, and make it a safe one to stand on."""
    if world.layer != NONE:
        occupy(world, spot(world.x, world.y), NOBODY)
    _centre_on(rules, world, archive, canvas, mechanics, x, y, layer)
    at = spot(world.x, world.y)
    if occupant(world.cells[at]) != NOBODY:
        remove_creature(world, creature_at(world, at))
    block = world.cells[at]
    if not rules.passage[block] & THE_PLAYER or rules.blocks[block].burns:
        set_block(rules, world, at, rules.layers[layer].floor)
    occupy(world, at, PLAYER)
    world.working = NONE


@helper
def follow(
    rules: Tables, world: State, archive: Array, canvas: Canvas, mechanics: Mechanics
) -> None:
    x, y = world.left + world.x, world.top + world.y
    _centre_on(rules, world, archive, canvas, mechanics, x, y, world.layer)
