"""Compiled code for actions: which are allowed now, and what those of a challenge stand for."""

from voyager_lite.envs.records import HOTBAR_SLOTS, ITEM_VERBS, PLAIN_ACTIONS
from voyager_lite.world.engine.bag import fitting
from voyager_lite.world.engine.cells import ahead, in_room, occupant, part_at
from voyager_lite.world.engine.jit import helper
from voyager_lite.world.engine.layout import (
    APPLY,
    ATTACK,
    CLIMB,
    COUNT,
    DIG,
    DO,
    DROP,
    EVER,
    INTERACT,
    NOBODY,
    NONE,
    NOOP,
    PUT,
    ROTATE,
    SLEEP,
    WORK,
    Array,
    Mechanics,
    Row,
    State,
    Tables,
)
from voyager_lite.world.engine.mechanics.actions import allowed_deed
from voyager_lite.world.engine.mechanics.containers import stack_for, takes_as_recipe
from voyager_lite.world.engine.mechanics.layout import (
    AMOUNT,
    ITEM,
    STACKS,
    is_fixed,
    is_locked,
)
from voyager_lite.world.engine.player import can_sleep, deed_for, sleeps_on
from voyager_lite.world.engine.simd import LANES, below, load

_N_PLAIN, _N_VERBS = len(PLAIN_ACTIONS), len(ITEM_VERBS)


@helper
def _can_interact(rules: Tables, world: State, bag: Array, mechanics: Mechanics) -> bool:
    at = ahead(world)
    part, tile = part_at(rules, world, at), mechanics.tiles[at]
    if is_locked(mechanics, at) or occupant(world.cells[at]) != NOBODY:
        return False
    can_take = False
    for stack in range(STACKS):
        if tile[AMOUNT + stack]:
            can_take |= fitting(rules, bag, tile[ITEM + stack], tile[AMOUNT + stack]) > 0
    return can_take or part.toggles != 0 or (part.structure != NONE and not in_room(world))


@helper
def _can_put(rules: Tables, world: State, bag: Array, mechanics: Mechanics, item: int) -> bool:
    at = ahead(world)
    part, tile = part_at(rules, world, at), mechanics.tiles[at]
    if not bag[COUNT, item] or is_locked(mechanics, at):
        return False
    is_recipe = takes_as_recipe(rules, world, mechanics, at, item)
    return is_recipe or stack_for(rules, part, tile, item) != NONE


@helper
def is_allowed(rules: Tables, world: State, bag: Array, mechanics: Mechanics, action: Row) -> bool:
    """Whether the rules let an action of the rulebook have an effect now, if the player can act."""
    does = action.does
    if mechanics is not None:
        if does in (DO, WORK, DIG, ATTACK, APPLY):
            return allowed_deed(rules, world, bag, mechanics, action) != NONE
        if does == PUT:
            return _can_put(rules, world, bag, mechanics, action.argument)
        if does == DROP:
            return bag[COUNT, action.argument] > 0
        if does == INTERACT:
            return _can_interact(rules, world, bag, mechanics)
        if does == ROTATE:
            at = ahead(world)
            return part_at(rules, world, at).turns and not is_fixed(mechanics, at)
        if does == CLIMB and in_room(world):
            return action.argument < 0 and mechanics.room.entrance != 0
    if does in (DO, WORK):
        return deed_for(rules, world, bag, action) != NONE
    if does == SLEEP:
        return can_sleep(rules, world, bag)
    return does != CLIMB or 0 <= world.layer + action.argument < rules.n_layers


@helper
def can_act(rules: Tables, world: State, bag: Array, mechanics: Mechanics) -> bool:
    """False while the player sleeps, or waits for a room's test to end."""
    if mechanics is not None:
        return not (world.asleep or mechanics.room.step)
    return not sleeps_on(rules, world, bag)


@helper
def _next_ever_held(rules: Tables, bag: Array, slot: int) -> int:
    """The first slot from this one on whose item has ever been held, or NONE."""
    end = rules.n_meters + rules.n_items
    while slot + LANES <= end and not below(0, load(bag[EVER], slot, LANES)):
        slot += LANES
    while slot < end and not bag[EVER, slot]:
        slot += 1
    return slot if slot < end else NONE


@helper
def fill_hotbar(rules: Tables, bag: Array, kits: Array, room: int, hotbar: Array) -> None:
    """List the room's kit, then the other items held, and last those kept for later rooms.

    An item of the room's kit keeps its place when it runs out, so that the others do not move.
    """
    own_and_later, later = kits[room], kits[room + 1]
    size, end_of_kit, end_of_spare = 0, 0, 0
    slot = _next_ever_held(rules, bag, rules.n_meters)
    while slot != NONE:
        place = NONE
        if own_and_later[slot] > later[slot]:
            place, end_of_kit, end_of_spare = end_of_kit, end_of_kit + 1, end_of_spare + 1
        elif bag[COUNT, slot] > later[slot]:
            place, end_of_spare = end_of_spare, end_of_spare + 1
        elif bag[COUNT, slot]:
            place = size
        size += place != NONE
        if 0 <= place < HOTBAR_SLOTS:
            for n in range(min(size, HOTBAR_SLOTS) - 1, place, -1):
                hotbar[n] = hotbar[n - 1]
            hotbar[place] = slot
        slot = _next_ever_held(rules, bag, slot + 1)
    for n in range(size, HOTBAR_SLOTS):
        hotbar[n] = 0


@helper
def rulebook_action(
    rules: Tables,
    config: Row,
    world: State,
    bag: Array,
    mechanics: Mechanics,
    hotbar: Array,
    action: int,
) -> int:
    """The rulebook's action for one of a challenge. It is NOOP for a slot that can do nothing."""
    if action < _N_PLAIN:
        return config.plain_actions[action]
    slot = hotbar[action - _N_PLAIN]
    for verb in range(_N_VERBS if slot else 0):
        number = config.item_actions[slot, verb]
        if number != NONE and is_allowed(rules, world, bag, mechanics, rules.actions[number]):
            return number
    return NOOP
