"""Checking a room's goal. It reads only the world's state, and opens or shuts the exit."""

from voyager_lite.world.engine.cells import is_inner, occupant, part_at, set_block, spot
from voyager_lite.world.engine.creatures import is_hostile, remove_creature
from voyager_lite.world.engine.jit import helper, inlined
from voyager_lite.world.engine.layout import (
    BLOCK_MASK,
    COUNT,
    HEALTH,
    WALKERS,
    Array,
    Mechanics,
    Row,
    State,
    Tables,
)
from voyager_lite.world.engine.mechanics.layout import (
    AMOUNT,
    INPUT_PORT,
    ITEM,
    LABEL_MASK,
    LIGHT,
    MARK,
    N_BLOCKS,
    N_CREATURES,
    N_DARK,
    N_GAINED,
    N_HARM,
    NUMBER_MASK,
    OUTPUT_PORT,
    ROOM_MARGIN,
    STACKS,
)

_PORTS = INPUT_PORT | OUTPUT_PORT


@helper
def _is_named(condition: Row, thing: int) -> bool:
    found = False
    for n in range(condition.n_names):
        found |= condition.names[n] == thing
    return found


@helper
def _covers(mechanics: Mechanics, condition: Row, at: int) -> bool:
    return condition.mark in (0, mechanics.tiles[at, MARK] & LABEL_MASK)


@helper
def _count_on(rules: Tables, world: State, mechanics: Mechanics, condition: Row, at: int) -> int:
    block, tile = world.cells[at] & BLOCK_MASK, mechanics.tiles[at]
    if condition.measure == N_BLOCKS:
        return int(_is_named(condition, block))
    if condition.measure == N_DARK:
        return int(rules.passage[block] & WALKERS != 0 and tile[LIGHT] == 0)
    stored = 0
    for stack in range(STACKS):
        if tile[AMOUNT + stack] and _is_named(condition, tile[ITEM + stack]):
            stored += tile[AMOUNT + stack]
    return stored


@helper
def _count(rules: Tables, world: State, bag: Array, mechanics: Mechanics, condition: Row) -> int:
    room, count = mechanics.room, 0
    if condition.measure < N_CREATURES:
        for y in range(ROOM_MARGIN, ROOM_MARGIN + room.goal.height):
            for at in range(spot(ROOM_MARGIN, y), spot(ROOM_MARGIN + room.goal.width, y)):
                if _covers(mechanics, condition, at):
                    count += _count_on(rules, world, mechanics, condition, at)
    elif condition.measure == N_CREATURES:
        for index in range(world.n_creatures):
            creature = world.creatures[index]
            if _is_named(condition, creature.kind):
                count += _covers(mechanics, condition, spot(creature.x, creature.y))
    elif condition.measure == N_GAINED:
        for n in range(condition.n_names):
            count += bag[COUNT, condition.names[n]]
    else:
        count = room.harm if condition.measure == N_HARM else room.tick
    return count


@helper
def recount(rules: Tables, world: State, bag: Array, mechanics: Mechanics, tiles: bool) -> None:
    """Bring the conditions' counts up to date: those of tiles too, if `tiles` is set."""
    room = mechanics.room
    for n in range(room.goal.n_conditions):
        if tiles or room.goal.conditions[n].measure >= N_CREATURES:
            room.counts[n] = _count(rules, world, bag, mechanics, room.goal.conditions[n])


@helper
def count_of(room: Row, n: int) -> int:
    """The number that a condition bounds."""
    gained = room.goal.conditions[n].measure == N_GAINED
    return room.counts[n] - room.starts[n] if gained else room.counts[n]


@helper
def shortfall(condition: Row, count: int) -> int:
    """How far a count is outside a condition's bounds."""
    return max(0, condition.at_least - count, count - condition.at_most)


@helper
def conditions_hold(room: Row, after_test: bool) -> bool:
    for n in range(room.goal.n_conditions):
        condition = room.goal.conditions[n]
        if condition.after_test == after_test and shortfall(condition, count_of(room, n)):
            return False
    return True


@helper
def progress(room: Row) -> float:
    """How much of the goal is met, from 0 to 1.

    Each condition has an equal share, as has the test. A condition earns the part of its first
    shortfall that has been made up.
    """
    goal, earned = room.goal, 0.0
    for n in range(goal.n_conditions):
        condition = goal.conditions[n]
        first = shortfall(condition, room.starts[n] - room.counts[n] + count_of(room, n))
        short = shortfall(condition, count_of(room, n))
        earned += 1.0 if short == 0 else max(0.0, 1 - short / max(first, 1))
    if goal.n_steps:
        earned += room.steps_passed / goal.n_steps
    shares = goal.n_conditions + (goal.n_steps > 0)
    return earned / shares if shares else 1.0


@helper
def _work_ports(rules: Tables, world: State, mechanics: Mechanics, inputs: int) -> int:
    """Switch the inputs to a pattern of bits, and return the pattern of the outputs."""
    goal, outputs = mechanics.room.goal, 0
    for y in range(ROOM_MARGIN, ROOM_MARGIN + goal.height):
        for at in range(spot(ROOM_MARGIN, y), spot(ROOM_MARGIN + goal.width, y)):
            mark = mechanics.tiles[at, MARK]
            if mark & _PORTS:
                part, bit = part_at(rules, world, at), 1 << (mark & NUMBER_MASK)
                if mark & OUTPUT_PORT:
                    outputs |= bit * part.on
                elif part.toggles and part.on != (inputs & bit != 0):
                    set_block(rules, world, at, part.toggles)
    return outputs


@helper
def start_test(room: Row) -> None:
    room.step, room.step_tick, room.steps_passed, room.failed_step = 1, 0, 0, 0


@helper
def _run_test(rules: Tables, world: State, mechanics: Mechanics, stirred: bool) -> None:
    """One tick of the test. Every step is run, so that a near miss earns partial progress."""
    room = mechanics.room
    step = room.goal.steps[room.step - 1]
    if stirred or room.step_tick == 0:
        outputs = _work_ports(rules, world, mechanics, step.inputs)
        room.changes = room.changes + (outputs != room.outputs) if room.step_tick else 0
        room.outputs = outputs
    room.step_tick += 1
    if room.step_tick <= step.ticks:
        return
    as_wanted = room.outputs & (step.on | step.off) == step.on
    if as_wanted and step.least_changes <= room.changes <= step.most_changes:
        room.steps_passed += 1
    elif not room.failed_step:
        room.failed_step = room.step
        room.failed_outputs, room.failed_changes = room.outputs, room.changes
    room.step, room.step_tick = room.step + 1, 0
    if room.step > room.goal.n_steps:
        room.step = 0
        if not room.failed_step and conditions_hold(room, True):
            mechanics.next_plan = room.plan + 1


@helper
def _break_dawn(rules: Tables, world: State) -> None:
    for index in range(world.n_creatures - 1, -1, -1):
        if is_hostile(rules, world.creatures[index].kind):
            remove_creature(world, index)


@helper
def set_exit(rules: Tables, world: State, room: Row) -> None:
    goal, blocks = room.goal, rules.mechanics
    if is_inner(goal.exit) and not occupant(world.cells[goal.exit]):
        is_open = room.solved or (goal.n_steps == 0 and conditions_hold(room, False))
        set_block(rules, world, goal.exit, blocks.open_exit if is_open else blocks.shut_exit)


@inlined
def check_goal(
    rules: Tables, world: State, bag: Array, mechanics: Mechanics, stirred: bool
) -> None:
    room = mechanics.room
    room.tick += 1
    room.harm += max(0, world.rewarded_health - bag[COUNT, HEALTH])
    if room.tick == room.goal.dawn:
        _break_dawn(rules, world)
    recount(rules, world, bag, mechanics, stirred)
    if room.step:
        _run_test(rules, world, mechanics, stirred)
    set_exit(rules, world, room)
