"""What the player's actions do, and how the meters rise and fall."""

from voyager_lite.world.engine.bag import first_held, wear
from voyager_lite.world.engine.behaviours import walk
from voyager_lite.world.engine.cells import ahead, chunk_of, occupant, occupy, spot, thing_in
from voyager_lite.world.engine.creatures import creature_at
from voyager_lite.world.engine.jit import helper, inlined
from voyager_lite.world.engine.layout import (
    BLOCK_MASK,
    CHUNK,
    CLIMB,
    COUNT,
    DO,
    DX,
    DY,
    HEALTH,
    MOVE,
    NOBODY,
    NONE,
    PLAYER,
    SLEEP,
    THE_PLAYER,
    TIMER_UNITS,
    WORK,
    Array,
    Canvas,
    Mechanics,
    Row,
    State,
    Tables,
)
from voyager_lite.world.engine.nature import is_night
from voyager_lite.world.engine.window import arrive, fetch, follow, must_slide
from voyager_lite.world.engine.work import can_do, finish, reward, work_on


@helper
def move(rules: Tables, world: State, way: int) -> None:
    world.facing, world.working = way, NONE
    if rules.passage[world.cells[ahead(world)]] & THE_PLAYER:
        occupy(world, spot(world.x, world.y), NOBODY)
        world.x, world.y = world.x + DX[way], world.y + DY[way]
        occupy(world, spot(world.x, world.y), PLAYER)


@helper
def _strike(rules: Tables, world: State, bag: Array, deed: int) -> None:
    creature = world.creatures[creature_at(world, ahead(world))]
    if creature.health <= 0:
        return
    weapon = first_held(rules, bag, rules.weapons)
    creature.health -= 1 if weapon == NONE else rules.slots[weapon].damage
    if weapon != NONE:
        wear(rules, bag, weapon)
    if creature.health <= 0:
        world.changed |= 1 << chunk_of(creature.x, creature.y)
        reward(rules, world, bag, deed)
    elif rules.species[creature.kind].recoils:
        walk(rules, world, creature, DX[world.facing], DY[world.facing])


@helper
def block_beyond(rules: Tables, world: State, archive: Array, canvas: Canvas, layer: int) -> int:
    """The block at the player's place on another layer."""
    x, y = world.left + world.x, world.top + world.y
    fetch(rules, world, archive, canvas, x, y, layer)
    return canvas.cells[y % CHUNK * CHUNK + x % CHUNK] & BLOCK_MASK


@helper
def stops_a_climb(rules: Tables, block: int) -> bool:
    """Whether a block burns, or can be neither entered nor mined."""
    solid = not rules.passage[block] & THE_PLAYER
    return rules.blocks[block].burns > 0 or (solid and rules.gathering[block] == NONE)


@helper
def _climb(
    rules: Tables,
    world: State,
    bag: Array,
    archive: Array,
    canvas: Canvas,
    mechanics: Mechanics,
    down: int,
) -> None:
    """Dig to the next layer. Going up needs no tool, so that nobody is ever trapped below."""
    layer = world.layer + down
    if not 0 <= layer < rules.n_layers:
        return
    block = block_beyond(rules, world, archive, canvas, layer)
    if stops_a_climb(rules, block):
        return
    solid, deed = not rules.passage[block] & THE_PLAYER, rules.gathering[block]
    digs = solid and can_do(rules, world, bag, deed)
    if (digs and not work_on(rules, world, bag, deed)) or (solid and not digs and down > 0):
        return
    arrive(
        rules, world, archive, canvas, mechanics, world.left + world.x, world.top + world.y, layer
    )
    if digs:
        finish(rules, world, bag, deed, NONE)


@helper
def _is_tired(rules: Tables, world: State, bag: Array) -> bool:
    if rules.rest_meter == NONE:
        return is_night(rules, world)
    return bag[COUNT, rules.rest_meter] < rules.slots[rules.rest_meter].most


@helper
def sleeps_on(rules: Tables, world: State, bag: Array) -> bool:
    """Whether the next action will be slept through."""
    return world.asleep and _is_tired(rules, world, bag)


@helper
def can_sleep(rules: Tables, world: State, bag: Array) -> bool:
    return _is_tired(rules, world, bag) and can_do(rules, world, bag, rules.sleeping)


@inlined
def deed_for(rules: Tables, world: State, bag: Array, action: Row) -> int:
    """The deed that a DO or WORK action would work on now, or NONE."""
    first, size = action.argument, action.size
    if action.does == DO:
        first = rules.gathering[thing_in(world.cells[ahead(world)])]
        size = first != NONE
    for deed in range(first, first + size):
        if can_do(rules, world, bag, deed):
            return deed
    return NONE


@inlined
def act(
    rules: Tables,
    world: State,
    bag: Array,
    archive: Array,
    canvas: Canvas,
    mechanics: Mechanics,
    action: Row,
) -> None:
    if sleeps_on(rules, world, bag):
        return
    if world.asleep:
        world.asleep = False
        reward(rules, world, bag, rules.sleeping)
    if action.does == MOVE:
        move(rules, world, action.argument)
        if must_slide(world):
            follow(rules, world, archive, canvas, mechanics)
    elif action.does == WORK or action.does == DO:
        deed = deed_for(rules, world, bag, action)
        if deed == NONE:
            return
        if action.does == DO and occupant(world.cells[ahead(world)]) != NOBODY:
            _strike(rules, world, bag, deed)
        elif work_on(rules, world, bag, deed):
            finish(rules, world, bag, deed, ahead(world))
    elif action.does == CLIMB:
        _climb(rules, world, bag, archive, canvas, mechanics, action.argument)
    elif action.does == SLEEP and can_sleep(rules, world, bag):
        world.asleep = True
        world.home_x, world.home_y = world.left + world.x, world.top + world.y
        world.home_layer = world.layer


@helper
def _run_timer(rules: Tables, world: State, bag: Array, meter: int, by: int) -> None:
    """Move a meter's timer. The meter gains a point at one end, and loses one at the other."""
    timer, limits, level = world.timers[meter] + by, rules.meters[meter], bag[COUNT, meter]
    rises, falls = timer > limits.rises_after, -timer > limits.falls_after
    world.timers[meter] = timer
    if rises | falls | (level > limits.most):
        bag[COUNT, meter] = max(0, min(level + int(rises) - int(falls), limits.most))
        world.timers[meter] = 0 if rises | falls else timer


@inlined
def live(rules: Tables, world: State, bag: Array) -> None:
    """Let a tick pass for the body. A sleeper wastes at half speed and heals at double."""
    burns = rules.blocks[world.cells[spot(world.x, world.y)] & BLOCK_MASK].burns
    bag[COUNT, HEALTH] = max(0, bag[COUNT, HEALTH] - burns)
    asleep, provided = int(world.asleep), True
    pace = TIMER_UNITS >> asleep
    for meter in range(HEALTH + 1, rules.n_meters):
        resting = world.asleep & (meter == rules.rest_meter)
        # Falling asleep wipes out the fatigue built up toward the next lost point.
        by = max(TIMER_UNITS, -world.timers[meter]) if resting else -pace
        _run_timer(rules, world, bag, meter, by)
        provided &= resting | (bag[COUNT, meter] > 0)
    _run_timer(rules, world, bag, HEALTH, TIMER_UNITS << asleep if provided else -pace)
    world.asleep &= bag[COUNT, HEALTH] >= world.felt_health
    world.felt_health = bag[COUNT, HEALTH]
