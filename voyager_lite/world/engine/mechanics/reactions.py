"""Reactions: a tile does something once its conditions have held for a number of ticks.

Only tiles that have been woken are looked at, and the window is all that runs. So a flood, a fire
or a circuit costs at most a fixed time for each tick, and no memory.
"""

from voyager_lite.world.engine import tile_sets
from voyager_lite.world.engine.behaviours import walk
from voyager_lite.world.engine.cells import floor_of, is_inner, occupant, part_at, set_block, wake
from voyager_lite.world.engine.creatures import add_creature, creature_at
from voyager_lite.world.engine.jit import helper, inlined
from voyager_lite.world.engine.layout import (
    DX,
    DY,
    MOST_CREATURES,
    NOBODY,
    NONE,
    OPPOSITE,
    PLAYER,
    STRIDES,
    THE_PLAYER,
    WINDOW,
    Mechanics,
    Row,
    State,
    Tables,
)
from voyager_lite.world.engine.mechanics.containers import (
    next_product,
    produce,
    tidy_container,
    transfer,
)
from voyager_lite.world.engine.mechanics.layout import (
    CHANGE,
    COLUMNS,
    CRAFT,
    FACING,
    REACTION,
    SMELT,
    SPAWN,
    TIMER,
    TRANSFER,
    is_fixed,
)
from voyager_lite.world.engine.mechanics.signals import arriving, arriving_from, settle
from voyager_lite.world.engine.rng import pick

#: Spawners stop at this many creatures, which leaves room for arrows.
_CROWD = MOST_CREATURES // 2


@helper
def _arrives(
    rules: Tables, world: State, mechanics: Mechanics, at: int, signal: int, reaction: Row
) -> bool:
    if reaction.behind:
        way = OPPOSITE[mechanics.tiles[at, FACING]]
        return arriving_from(rules, world, mechanics, at, signal, way) >= reaction.strength
    return arriving(rules, world, mechanics, at, signal) >= reaction.strength


@helper
def _applies(rules: Tables, world: State, mechanics: Mechanics, at: int, reaction: Row) -> bool:
    if reaction.occupied != NONE and reaction.occupied != (occupant(world.cells[at]) != NOBODY):
        return False
    given, without = reaction.given, reaction.without
    if given != NONE and not _arrives(rules, world, mechanics, at, given, reaction):
        return False
    if without != NONE and _arrives(rules, world, mechanics, at, without, reaction):
        return False
    if reaction.does in (SMELT, CRAFT):
        return next_product(rules, part_at(rules, world, at), mechanics.tiles[at]) != NONE
    return True


@helper
def _review(rules: Tables, world: State, mechanics: Mechanics, at: int) -> None:
    """Start, keep or stop a tile's timer, by the first of its reactions that applies."""
    tidy_container(rules, world, mechanics, at)
    part, tile, chosen = part_at(rules, world, at), mechanics.tiles[at], NONE
    if not part.turns:
        tile[FACING] = 0
    for m in range(part.reactions.first, part.reactions.first + part.reactions.size):
        if _applies(rules, world, mechanics, at, rules.mechanics.reactions[rules.members[m]]):
            chosen = rules.members[m]
            break
    if chosen == NONE:
        # Nothing wakes a tile that is stepped on, so one that feels weight looks in every tick.
        tile[REACTION], tile[TIMER] = 0, part.feels_weight
    elif tile[REACTION] != chosen + 1:
        tile[REACTION], tile[TIMER] = chosen + 1, rules.mechanics.reactions[chosen].after
    if tile[TIMER]:
        tile_sets.add(mechanics.waiting, at)
    state = 0
    for column in range(COLUMNS):
        state |= tile[column]
    if state:
        tile_sets.add(mechanics.stateful, at)
    else:
        tile_sets.discard(mechanics.stateful, at)


@helper
def _clear_ahead(rules: Tables, world: State, mechanics: Mechanics, at: int, way: int) -> bool:
    """Push the creature or the loose block on a tile one further. Is the tile then free?"""
    beyond, kind = at + STRIDES[way], occupant(world.cells[at])
    if not is_inner(at) or is_fixed(mechanics, at) or kind == PLAYER:
        return False
    part = part_at(rules, world, at)
    if part.replaceable:
        return kind == NOBODY or walk(
            rules, world, world.creatures[creature_at(world, at)], DX[way], DY[way]
        )
    is_loose = kind == NOBODY and rules.gathering[world.cells[at]] != NONE and not part.stacks
    has_space = occupant(world.cells[beyond]) == NOBODY and not is_fixed(mechanics, beyond)
    if not (
        is_loose and has_space and is_inner(beyond) and part_at(rules, world, beyond).replaceable
    ):
        return False
    set_block(rules, world, beyond, world.cells[at])
    mechanics.tiles[beyond, FACING] = mechanics.tiles[at, FACING]
    return True


@helper
def _change(rules: Tables, world: State, mechanics: Mechanics, at: int, reaction: Row) -> None:
    block = reaction.becomes or floor_of(rules, world)
    if occupant(world.cells[at]) != NOBODY and not rules.passage[block] & THE_PLAYER:
        return  # nothing closes on whoever stands there
    if reaction.thrusts:
        way = mechanics.tiles[at, FACING]
        if not _clear_ahead(rules, world, mechanics, at + STRIDES[way], way):
            return
        set_block(rules, world, at + STRIDES[way], reaction.thrusts)
        mechanics.tiles[at + STRIDES[way], FACING] = way
    set_block(rules, world, at, block)


@helper
def _spawn(rules: Tables, world: State, mechanics: Mechanics, at: int, kind: int) -> None:
    room, first = mechanics.room, pick(world, 4)
    is_day = room.goal.dawn and not room.goal.dusk <= room.tick < room.goal.dawn
    for turn in range(0 if is_day or world.n_creatures >= _CROWD else 4):
        other = at + STRIDES[(first + turn) % 4]
        if rules.passage[world.cells[other]] & rules.species[kind].passage:
            add_creature(rules, world, kind, other % WINDOW, other // WINDOW, 0)
            return


@helper
def _react(rules: Tables, world: State, mechanics: Mechanics, at: int, index: int) -> None:
    part, reaction = part_at(rules, world, at), rules.mechanics.reactions[index]
    # The block may have been mined or pushed since its timer was started.
    for m in range(part.reactions.first, part.reactions.first + part.reactions.size):
        if rules.members[m] != index:
            continue
        if reaction.does == CHANGE:
            _change(rules, world, mechanics, at, reaction)
        elif reaction.does == TRANSFER:
            transfer(rules, world, mechanics, at)
        elif reaction.does == SPAWN:
            _spawn(rules, world, mechanics, at, reaction.creature)
        else:
            produce(rules, part, mechanics.tiles[at])


@helper
def _count_down(rules: Tables, world: State, mechanics: Mechanics) -> None:
    """Run the reactions that are due. All were chosen in earlier ticks, so they act as one."""
    tile_sets.move_all(mechanics.waiting, mechanics.visiting)
    while mechanics.visiting.rows:
        at = tile_sets.pop(mechanics.visiting)
        tile = mechanics.tiles[at]
        if tile[TIMER] > 1:
            tile[TIMER] -= 1
            tile_sets.add(mechanics.waiting, at)
            if part_at(rules, world, at).feels_weight:
                wake(world, at)
        elif tile[TIMER]:
            index, tile[REACTION], tile[TIMER] = tile[REACTION] - 1, 0, 0
            wake(world, at)
            if index != NONE:
                _react(rules, world, mechanics, at, index)


@helper
def update_awake_tiles(rules: Tables, world: State, mechanics: Mechanics) -> None:
    # A review can change a block, as when it removes an empty pile, and so wake more.
    while world.awake.rows:
        settle(rules, world, mechanics)
        while mechanics.visited.rows:
            _review(rules, world, mechanics, tile_sets.pop(mechanics.visited))


@inlined
def run_tiles(rules: Tables, world: State, mechanics: Mechanics) -> bool:
    """Let a tick pass for the tiles, and tell whether any may have changed."""
    if mechanics.waiting.rows:
        _count_down(rules, world, mechanics)
    stirred = world.awake.rows != 0
    if stirred:
        update_awake_tiles(rules, world, mechanics)
    return stirred
