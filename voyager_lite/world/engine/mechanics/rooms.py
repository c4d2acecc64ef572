"""Going into and out of rooms.

The window holds one room at a time, since its walls hide all else and its door shuts behind the
player. Coordinates run on from room to room. A room of a structure is archived when the player
leaves it, and goes on from there if they come back.
"""

from voyager_lite.world.engine import tile_sets
from voyager_lite.world.engine.cells import ahead, in_room, occupant, occupy, set_block, spot, wake
from voyager_lite.world.engine.creatures import add_creature, creature_at, remove_creature
from voyager_lite.world.engine.jit import helper
from voyager_lite.world.engine.layout import (
    CHUNK_AREA,
    FLY,
    NOBODY,
    NONE,
    PLAYER,
    SPAN,
    THE_PLAYER,
    WINDOW,
    Array,
    Mechanics,
    Row,
    State,
    Tables,
)
from voyager_lite.world.engine.mechanics.goals import recount, set_exit
from voyager_lite.world.engine.mechanics.layout import (
    COLUMNS,
    CONDITIONS,
    CREATURE_COOLDOWN,
    CREATURE_HEALTH,
    ROOM_MARGIN,
)
from voyager_lite.world.engine.mechanics.reactions import run_tiles, update_awake_tiles
from voyager_lite.world.engine.mechanics.storage import (
    clear_tiles,
    key_of,
    load_tiles,
    room_key,
    store_tiles,
    tile_in,
)
from voyager_lite.world.engine.pages import archive_page, chunk_key, find_page, subkey
from voyager_lite.world.engine.rng import scramble
from voyager_lite.world.engine.window import store_window

# The cells of the page that holds a room's progress. Each count's change has `_ZERO` added to it.
_HARM, _SOLVED, _CHANGES = range(3)
_ZERO = 1 << 15


@helper
def _entrance_key(world: State) -> int:
    """A key for the tile ahead, which no other tile of the world has."""
    x, y = world.left + ahead(world) % WINDOW, world.top + ahead(world) // WINDOW
    return subkey(chunk_key(x, y, world.layer), (x & 0xFF) << 8 | y & 0xFF)


@helper
def first_plan(world: State, structure: Row) -> int:
    """The plan of the first room behind the entrance ahead."""
    layout = (scramble(world.seed, _entrance_key(world)) & 0xFFFF) % structure.n_layouts
    return structure.first_plan + layout * structure.n_rooms


@helper
def _store_room(rules: Tables, world: State, archive: Array, mechanics: Mechanics) -> None:
    occupy(world, spot(world.x, world.y), NOBODY)
    for index in range(world.n_creatures - 1, -1, -1):
        creature = world.creatures[index]
        at = spot(creature.x, creature.y)
        if rules.species[creature.kind].behaviour == FLY or creature.health <= 0:
            remove_creature(world, index)
        else:
            mechanics.tiles[at, CREATURE_HEALTH] = creature.health
            mechanics.tiles[at, CREATURE_COOLDOWN] = creature.cooldown
            tile_sets.add(mechanics.stateful, at)
    for chunk in range(SPAN * SPAN):
        page = archive_page(world, archive, key_of(world, mechanics, chunk))
        for index in range(CHUNK_AREA):
            page.cells[index] = world.cells[tile_in(chunk, index)]
    store_tiles(world, archive, mechanics)
    room, page = mechanics.room, archive_page(world, archive, room_key(mechanics))
    page.tick, page.cells[_HARM], page.cells[_SOLVED] = room.tick, room.harm, room.solved
    for n in range(CONDITIONS):
        page.cells[_CHANGES + n] = _ZERO + room.counts[n] - room.starts[n]


@helper
def _put_away(rules: Tables, world: State, archive: Array, mechanics: Mechanics) -> None:
    """Empty the window of its room. There is no way back into the room of a challenge."""
    if mechanics.room.entrance:
        _store_room(rules, world, archive, mechanics)
    clear_tiles(world, mechanics)
    mechanics.room.step = mechanics.room.goal.dawn = 0


@helper
def leave_room(rules: Tables, world: State, archive: Array, mechanics: Mechanics) -> None:
    """If the player is in a room, get the window ready for them to `arrive` in the open world."""
    if in_room(world):
        _put_away(rules, world, archive, mechanics)
        world.room_floor, world.n_creatures, world.layer = 0, 0, NONE


@helper
def _lay_out(world: State, mechanics: Mechanics, plan: Row) -> None:
    for at in range(WINDOW * WINDOW):
        world.cells[at] = plan.cells[at]
    for n in range(plan.n_spots):
        at = int(plan.spots[n])
        tile_sets.add(mechanics.stateful, at)
        for column in range(COLUMNS):
            mechanics.tiles[at, column] = plan.tiles[n, column]


@helper
def _load_room(rules: Tables, world: State, archive: Array, mechanics: Mechanics) -> None:
    for chunk in range(SPAN * SPAN):
        page = archive[find_page(archive, key_of(world, mechanics, chunk))]
        for index in range(CHUNK_AREA):
            world.cells[tile_in(chunk, index)] = page.cells[index]
    load_tiles(rules, world, archive, mechanics)


@helper
def _bring_to_life(rules: Tables, world: State, mechanics: Mechanics) -> None:
    """List the creatures that stand in the room, and wake all its tiles."""
    goal, world.n_creatures = mechanics.room.goal, 0
    for y in range(ROOM_MARGIN, ROOM_MARGIN + goal.height):
        for x in range(ROOM_MARGIN, ROOM_MARGIN + goal.width):
            tile, kind = mechanics.tiles[spot(x, y)], occupant(world.cells[spot(x, y)])
            wake(world, spot(x, y))
            if kind != NOBODY:
                add_creature(rules, world, kind, x, y, 0)
            if tile[CREATURE_HEALTH]:
                creature = world.creatures[world.n_creatures - 1]
                creature.health, creature.cooldown = tile[CREATURE_HEALTH], tile[CREATURE_COOLDOWN]
                tile[CREATURE_HEALTH] = tile[CREATURE_COOLDOWN] = 0
    update_awake_tiles(rules, world, mechanics)


@helper
def _stand_at_start(rules: Tables, world: State, plan: Row) -> None:
    """Coming in clears the start of whatever has been left there since."""
    at = plan.start
    if occupant(world.cells[at]) != NOBODY:
        remove_creature(world, creature_at(world, at))
    if not rules.passage[world.cells[at]] & THE_PLAYER or rules.blocks[world.cells[at]].burns:
        set_block(rules, world, at, plan.cells[at])
    occupy(world, at, PLAYER)
    world.x, world.y, world.facing, world.working = at % WINDOW, at // WINDOW, plan.facing, NONE


@helper
def open_room(
    rules: Tables, world: State, bag: Array, archive: Array, mechanics: Mechanics, plan: Row
) -> None:
    """Fill an emptied window with the room that `mechanics.room` names, with the player in it."""
    room, world.room_floor = mechanics.room, rules.mechanics.floor
    room.goal, room.tick, room.harm, room.solved = plan.goal, 0, 0, False
    room.steps_passed = room.failed_step = 0
    for at in range(WINDOW * WINDOW):
        world.biomes[at] = 0
    page = find_page(archive, room_key(mechanics)) if room.entrance else NONE
    if page == NONE:
        _lay_out(world, mechanics, plan)
    else:
        _load_room(rules, world, archive, mechanics)
        cells = archive[page].cells
        room.tick, room.harm, room.solved = archive[page].tick, cells[_HARM], cells[_SOLVED] != 0
    _bring_to_life(rules, world, mechanics)
    _stand_at_start(rules, world, plan)
    for _ in range(plan.warm_up if page == NONE else 0):
        run_tiles(rules, world, mechanics)
    recount(rules, world, bag, mechanics, True)
    for n in range(CONDITIONS):
        change = 0 if page == NONE else int(archive[page].cells[_CHANGES + n]) - _ZERO
        room.starts[n] = room.counts[n] - change
    set_exit(rules, world, room)


@helper
def enter_room(
    rules: Tables, world: State, bag: Array, archive: Array, mechanics: Mechanics, plans: Array
) -> None:
    """Go through a room's exit or a structure's entrance, into the room of `next_plan`.

    The room starts on the tile of that exit, or just below where the player stood at the entrance.
    """
    room, plan = mechanics.room, plans[mechanics.next_plan]
    door = room.goal.exit if in_room(world) else spot(world.x, world.y)
    if in_room(world):
        room.solved = True
        _put_away(rules, world, archive, mechanics)
        room.number += 1
    else:
        room.entrance, room.number = _entrance_key(world), 0
        store_tiles(world, archive, mechanics)
        store_window(rules, world, archive)
    room.plan = mechanics.next_plan
    world.left += door % WINDOW - plan.start % WINDOW
    world.top += door // WINDOW - plan.start // WINDOW
    open_room(rules, world, bag, archive, mechanics, plan)


@helper
def start_challenge(
    rules: Tables, world: State, bag: Array, archive: Array, mechanics: Mechanics, plan: Row
) -> None:
    """Move the player of a world that was just reset into the first room of a challenge."""
    clear_tiles(world, mechanics)
    mechanics.room.entrance = mechanics.room.plan = 0
    world.left = world.top = -ROOM_MARGIN
    open_room(rules, world, bag, archive, mechanics, plan)
