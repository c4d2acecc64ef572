"""The actions that come with the mechanics, and the limits that those put on the other actions."""

from voyager_lite.world.engine.behaviours import walk
from voyager_lite.world.engine.cells import (
    ahead,
    in_room,
    is_member,
    occupant,
    part_at,
    set_block,
    spot,
    wake,
    wake_neighbours,
)
from voyager_lite.world.engine.creatures import creature_at
from voyager_lite.world.engine.jit import helper, inlined
from voyager_lite.world.engine.layout import (
    APPLY,
    ATTACK,
    BLOCK_MASK,
    CLIMB,
    COUNT,
    DIG,
    DO,
    DO_ACTION,
    DROP,
    DX,
    DY,
    INTERACT,
    MOVE,
    NOBODY,
    NONE,
    NOOP,
    OPPOSITE,
    PUT,
    REST,
    RIGHT_OF,
    ROTATE,
    STEP_BACK,
    STRIDES,
    THE_PLAYER,
    TURN,
    WEAR,
    WORK,
    Array,
    Canvas,
    Mechanics,
    Row,
    State,
    Tables,
)
from voyager_lite.world.engine.mechanics.containers import put_by_hand, take_by_hand
from voyager_lite.world.engine.mechanics.goals import conditions_hold, start_test
from voyager_lite.world.engine.mechanics.layout import FACING, LEVEL, is_fixed, is_locked
from voyager_lite.world.engine.mechanics.rooms import first_plan, leave_room
from voyager_lite.world.engine.player import block_beyond, deed_for, move, stops_a_climb
from voyager_lite.world.engine.window import arrive, follow, must_slide
from voyager_lite.world.engine.work import can_do, overflow


@helper
def _try_exit(rules: Tables, world: State, mechanics: Mechanics) -> bool:
    """Go through the exit if it is open. Walking into it while it is shut starts its test."""
    room = mechanics.room
    if world.cells[room.goal.exit] & BLOCK_MASK == rules.mechanics.open_exit:
        mechanics.next_plan = room.plan + 1
    elif room.goal.n_steps and conditions_hold(room, False):
        start_test(room)
    return mechanics.next_plan != NONE


@helper
def _step(rules: Tables, world: State, mechanics: Mechanics, way: int) -> bool:
    """Move one way, pushing on an obstacle that is there. Returns whether the player moved."""
    there = spot(world.x, world.y) + STRIDES[way]
    world.facing = way
    if in_room(world) and there == mechanics.room.goal.exit:
        return _try_exit(rules, world, mechanics)
    kind = occupant(world.cells[there])
    if kind != NOBODY and rules.species[kind].behaviour == REST:
        walk(rules, world, world.creatures[creature_at(world, there)], DX[way], DY[way])
    is_free = rules.passage[world.cells[there]] & THE_PLAYER != 0
    move(rules, world, way)
    return is_free


@helper
def _interact(rules: Tables, world: State, bag: Array, mechanics: Mechanics) -> bool:
    """Use the tile ahead with an empty hand: switch it, take from it, or go in by it."""
    at = ahead(world)
    part = part_at(rules, world, at)
    if is_locked(mechanics, at) or occupant(world.cells[at]) != NOBODY:
        return False
    if part.toggles:
        set_block(rules, world, at, part.toggles)
    elif part.structure != NONE and not in_room(world):
        mechanics.next_plan = first_plan(world, rules.mechanics.structures[part.structure])
    else:
        return take_by_hand(rules, world, bag, mechanics, at)
    return True


@helper
def _rotate(rules: Tables, world: State, mechanics: Mechanics) -> bool:
    at = ahead(world)
    if is_fixed(mechanics, at) or not part_at(rules, world, at).turns:
        return False
    mechanics.tiles[at, FACING] = RIGHT_OF[mechanics.tiles[at, FACING]]
    wake(world, at)
    wake_neighbours(rules, world, at)
    return True


@helper
def _is_allowed(rules: Tables, world: State, bag: Array, mechanics: Mechanics, index: int) -> bool:
    """No deed changes a fixed tile, or makes what the inventory has no room for."""
    deed, at = rules.deeds[index], ahead(world)
    if deed.leaves != NONE and occupant(world.cells[at]) == NOBODY and is_fixed(mechanics, at):
        return False
    return not deed.needs_room or overflow(rules, bag, deed) == NONE


@helper
def allowed_deed(rules: Tables, world: State, bag: Array, mechanics: Mechanics, action: Row) -> int:
    """The deed that an action of the kinds that do deeds would work on now, or NONE."""
    deed = NONE
    if action.does == APPLY:
        uses = rules.mechanics.uses
        for use in range(uses.first + uses.size - 1, uses.first - 1, -1):
            takes_item = is_member(rules, rules.deeds[use].needs[0].group, action.argument)
            if takes_item and bag[COUNT, action.argument] and can_do(rules, world, bag, use):
                deed = use
    elif action.does in (DIG, ATTACK):
        if (occupant(world.cells[ahead(world)]) != NOBODY) == (action.does == ATTACK):
            deed = deed_for(rules, world, bag, rules.actions[DO_ACTION])
    else:
        deed = deed_for(rules, world, bag, action)
    return deed if deed != NONE and _is_allowed(rules, world, bag, mechanics, deed) else NONE


@helper
def _handle_items(
    rules: Tables, world: State, bag: Array, mechanics: Mechanics, action: Row
) -> bool:
    item = action.argument
    if action.does == PUT:
        at = ahead(world)
        return not is_locked(mechanics, at) and put_by_hand(rules, world, bag, mechanics, at, item)
    # A drop throws away the stack that is least full, or the tool that is worn.
    held = bag[COUNT, item]
    if held:
        bag[COUNT, item] -= (held - 1) % rules.slots[item].stack + 1
        bag[WEAR, item] = 0
    return held > 0


@helper
def _climb_out(
    rules: Tables, world: State, archive: Array, canvas: Canvas, mechanics: Mechanics
) -> bool:
    """A structure lies just below its entrance's layer, so climbing leads out of any room."""
    x, y, layer = world.left + world.x, world.top + world.y, world.layer
    if stops_a_climb(rules, block_beyond(rules, world, archive, canvas, layer)):
        return False
    leave_room(rules, world, archive, mechanics)
    arrive(rules, world, archive, canvas, mechanics, x, y, layer)
    return True


@inlined
def handle(
    rules: Tables,
    world: State,
    bag: Array,
    archive: Array,
    canvas: Canvas,
    mechanics: Mechanics,
    number: int,
) -> int:
    """Carry out an action, or return the plain action that does so. Sets `mechanics.acted`."""
    action, mechanics.acted = rules.actions[number], False
    if world.asleep or mechanics.room.step:
        return NOOP
    does, facing = action.does, world.facing
    if does in (DO, WORK, DIG, ATTACK, APPLY):
        deed = allowed_deed(rules, world, bag, mechanics, action)
        mechanics.acted = deed != NONE
        if mechanics.acted:
            return rules.deeds[deed].action
    elif does in (MOVE, STEP_BACK):
        way = action.argument if does == MOVE else OPPOSITE[facing]
        mechanics.acted = _step(rules, world, mechanics, way)
        world.facing = way if does == MOVE else facing
        if must_slide(world):
            follow(rules, world, archive, canvas, mechanics)
    elif does == TURN:
        world.facing, mechanics.acted = action.argument, True
    elif does == INTERACT:
        mechanics.acted = _interact(rules, world, bag, mechanics)
    elif does == ROTATE:
        mechanics.acted = _rotate(rules, world, mechanics)
    elif does in (PUT, DROP):
        mechanics.acted = _handle_items(rules, world, bag, mechanics, action)
    elif does != CLIMB or not in_room(world):
        return number
    elif action.argument < 0 and mechanics.room.entrance:
        mechanics.acted = _climb_out(rules, world, archive, canvas, mechanics)
    world.working = NONE
    return NOOP


@inlined
def set_up_placed_block(rules: Tables, world: State, mechanics: Mechanics) -> None:
    """A block that was set down in this tick faces as the player does. A machine starts cold."""
    at = ahead(world)
    if world.deed != NONE and rules.deeds[world.deed].leaves == world.cells[at] & BLOCK_MASK:
        mechanics.tiles[at, FACING] = world.facing
        if part_at(rules, world, at).machine:
            mechanics.tiles[at, LEVEL] = 0
        wake(world, at)
