"""Keeping the state of tiles that leave the window, so that they pause and then go on.

Each column of `mechanics.tiles` is archived as a page of its own, for each chunk that uses it.
"""

from voyager_lite.world.engine import tile_sets
from voyager_lite.world.engine.cells import (
    chunk_of,
    in_room,
    is_inner,
    spot,
    wake,
    wake_neighbours,
)
from voyager_lite.world.engine.jit import helper
from voyager_lite.world.engine.layout import (
    CHUNK,
    CHUNK_AREA,
    NONE,
    SPAN,
    WINDOW,
    Array,
    Mechanics,
    State,
    Tables,
)
from voyager_lite.world.engine.mechanics.layout import COLUMNS, TIMER
from voyager_lite.world.engine.pages import archive_page, chunk_key, find_page, subkey

#: The most pages that one tick can add: each chunk's blocks and columns, and a room's progress.
PAGES_PER_TICK = SPAN * SPAN * (COLUMNS + 1) + 1


@helper
def room_key(mechanics: Mechanics) -> int:
    room = mechanics.room
    return subkey(subkey(room.entrance, room.plan), room.goal.checksum)


@helper
def key_of(world: State, mechanics: Mechanics, chunk: int) -> int:
    """The key of a chunk of the window."""
    if in_room(world):
        return subkey(room_key(mechanics), chunk)
    left, top = world.left + chunk % SPAN * CHUNK, world.top + chunk // SPAN * CHUNK
    return chunk_key(left, top, world.layer)


@helper
def tile_in(chunk: int, index: int) -> int:
    """The window's tile for an index into a chunk's page."""
    return spot(chunk % SPAN * CHUNK + index % CHUNK, chunk // SPAN * CHUNK + index // CHUNK)


@helper
def clear_tiles(world: State, mechanics: Mechanics) -> None:
    tile_sets.move_all(world.awake, mechanics.stateful)
    tile_sets.empty(mechanics.waiting)
    while mechanics.stateful.rows:
        at = tile_sets.pop(mechanics.stateful)
        for column in range(COLUMNS):
            mechanics.tiles[at, column] = 0


@helper
def reset_mechanics(world: State, mechanics: Mechanics) -> None:
    clear_tiles(world, mechanics)
    world.room_floor, mechanics.has_archived, mechanics.next_plan = 0, False, NONE
    mechanics.room.number = mechanics.room.step = mechanics.room.goal.dawn = 0


@helper
def store_tiles(world: State, archive: Array, mechanics: Mechanics) -> None:
    """Move the state of every tile from the window to the archive."""
    for chunk in range(SPAN * SPAN if mechanics.has_archived and world.layer != NONE else 0):
        for column in range(COLUMNS):
            page = find_page(archive, subkey(key_of(world, mechanics, chunk), column))
            for index in range(CHUNK_AREA if page != NONE else 0):
                archive[page].cells[index] = 0
    while mechanics.stateful.rows:
        at = tile_sets.pop(mechanics.stateful)
        x, y = at % WINDOW, at // WINDOW
        for column in range(COLUMNS):
            if mechanics.tiles[at, column]:
                key = subkey(key_of(world, mechanics, chunk_of(x, y)), column)
                cells = archive_page(world, archive, key).cells
                cells[y % CHUNK * CHUNK + x % CHUNK] = mechanics.tiles[at, column]
                mechanics.tiles[at, column], mechanics.has_archived = 0, True
    clear_tiles(world, mechanics)


@helper
def load_tiles(rules: Tables, world: State, archive: Array, mechanics: Mechanics) -> None:
    """Give the tiles of the window the state that they were archived with."""
    for chunk in range(SPAN * SPAN if mechanics.has_archived else 0):
        for column in range(COLUMNS):
            page = find_page(archive, subkey(key_of(world, mechanics, chunk), column))
            for index in range(CHUNK_AREA if page != NONE else 0):
                if archive[page].cells[index]:
                    at = tile_in(chunk, index)
                    mechanics.tiles[at, column] = archive[page].cells[index]
                    tile_sets.add(mechanics.stateful, at)
                    wake(world, at)
                    wake_neighbours(rules, world, at)
                    if column == TIMER and is_inner(at):
                        tile_sets.add(mechanics.waiting, at)
