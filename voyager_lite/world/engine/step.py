"""The start of a world, and its one transition function."""

from voyager_lite.world.engine.cells import in_room
from voyager_lite.world.engine.creature_turns import move_creatures
from voyager_lite.world.engine.jit import helper, inlined
from voyager_lite.world.engine.layout import (
    COUNT,
    EVER,
    HEALTH,
    MOST_WORN,
    NONE,
    SPAN,
    WAYS,
    WEAR,
    Array,
    Canvas,
    Mechanics,
    State,
    Tables,
)
from voyager_lite.world.engine.mechanics.actions import handle, set_up_placed_block
from voyager_lite.world.engine.mechanics.containers import drop_inventory
from voyager_lite.world.engine.mechanics.goals import check_goal
from voyager_lite.world.engine.mechanics.reactions import run_tiles
from voyager_lite.world.engine.mechanics.rooms import enter_room, leave_room
from voyager_lite.world.engine.mechanics.storage import reset_mechanics
from voyager_lite.world.engine.nature import ROUND, come_and_go, grow_plants, take_census
from voyager_lite.world.engine.pages import clear
from voyager_lite.world.engine.player import act, live
from voyager_lite.world.engine.window import arrive

_EVERY_CHUNK = (1 << SPAN * SPAN) - 1
_SOUTH = WAYS.index("south")


@helper
def _revive(
    rules: Tables, world: State, bag: Array, archive: Array, canvas: Canvas, mechanics: Mechanics
) -> None:
    """Bring the player home with full meters, and whatever is in the bag."""
    for meter in range(rules.n_meters):
        bag[COUNT, meter], world.timers[meter] = rules.slots[meter].most, 0
    world.felt_health = world.rewarded_health = bag[COUNT, HEALTH]
    world.dead, world.asleep, world.facing = False, False, _SOUTH
    if mechanics is not None:
        leave_room(rules, world, archive, mechanics)
    arrive(rules, world, archive, canvas, mechanics, world.home_x, world.home_y, world.home_layer)


@helper
def reset(
    rules: Tables,
    world: State,
    bag: Array,
    archive: Array,
    canvas: Canvas,
    mechanics: Mechanics,
    seed: int,
    layer: int,
) -> None:
    """Start the world of a seed, with the player on `layer`."""
    if world.n_pages:
        clear(archive)
    for slot in range(bag.shape[1]):
        bag[COUNT, slot] = bag[WEAR, slot] = bag[EVER, slot] = 0
    for place in range(MOST_WORN):
        world.worn[place] = 0
    if mechanics is not None:
        reset_mechanics(world, mechanics)
    world.seed, world.counter = seed, 0
    world.tick = world.clock = world.reward = world.heat = world.fuel = world.work = 0
    world.left = world.top = 0
    world.n_creatures = world.n_plants = world.n_pages = world.n_notes = 0
    world.deed = world.layer = NONE
    world.home_x = world.home_y = rules.size // 2
    world.home_layer = layer
    _revive(rules, world, bag, archive, canvas, mechanics)
    world.home_layer = 0


@inlined
def _run_mechanics(
    rules: Tables, world: State, bag: Array, archive: Array, mechanics: Mechanics, plans: Array
) -> None:
    alive = bag[COUNT, HEALTH] > 0
    set_up_placed_block(rules, world, mechanics)
    if not alive:
        drop_inventory(rules, world, bag, mechanics)
    stirred = run_tiles(rules, world, mechanics)
    if in_room(world):
        check_goal(rules, world, bag, mechanics, stirred)
    if alive and mechanics.next_plan != NONE:
        enter_room(rules, world, bag, archive, mechanics, plans)
    mechanics.next_plan = NONE


@inlined
def step(
    rules: Tables,
    world: State,
    bag: Array,
    archive: Array,
    canvas: Canvas,
    mechanics: Mechanics,
    plans: Array,
    action: int,
) -> None:
    """Play one tick. The caller checks the action's range and that the archive is roomy."""
    world.tick += 1
    world.clock += rules.sleep_speed if world.asleep else 1
    if world.clock >= rules.day:
        world.clock %= rules.day
    world.deed, world.n_notes, world.reward = NONE, 0, 0
    if world.dead:
        if mechanics is not None:  # noqa: SIM102 (numba prunes only a plain test for None)
            if in_room(world) and not mechanics.room.entrance:
                return  # death ends a challenge
        _revive(rules, world, bag, archive, canvas, mechanics)
        return
    if mechanics is not None:
        action = handle(rules, world, bag, archive, canvas, mechanics, action)
    act(rules, world, bag, archive, canvas, mechanics, rules.actions[action])
    live(rules, world, bag)
    move_creatures(rules, world, bag, mechanics)
    grow_plants(rules, world)
    if world.tick % ROUND == 0 and not in_room(world):
        take_census(rules, world, canvas)
        come_and_go(rules, world, canvas, mechanics, _EVERY_CHUNK, world.clock)
    if mechanics is not None:
        _run_mechanics(rules, world, bag, archive, mechanics, plans)
    health = bag[COUNT, HEALTH]
    world.reward = min(world.reward, rules.most_reward)
    world.reward += rules.health_reward * (health - world.rewarded_health)
    world.rewarded_health, world.dead = health, health <= 0
