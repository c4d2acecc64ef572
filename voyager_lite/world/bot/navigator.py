"""The Bot's per-tick loops. Every tick goes through `_tick`, and so through the step function."""

from voyager_lite.world.bot.atlas import draw_chart, look, remembered
from voyager_lite.world.bot.layout import (
    APPROACH,
    ARRIVED,
    BURST,
    FACE,
    IDLE,
    NO_WAY,
    NOT_FOUND,
    SEARCH,
    STAND_ON,
    UNDER_WAY,
    Controller,
)
from voyager_lite.world.bot.routes import BLOCKED, cost_to_cross, find_route, price_blocks
from voyager_lite.world.engine.cells import ahead, occupant, spot, thing_in
from voyager_lite.world.engine.creatures import is_hostile
from voyager_lite.world.engine.jit import helper, kernel, row_of
from voyager_lite.world.engine.layout import (
    BLOCK_MASK,
    DO,
    DO_ACTION,
    DX,
    DY,
    FIRST_MOVE,
    NOBODY,
    NONE,
    NOOP,
    RIGHT_OF,
    THE_PLAYER,
    THINGS,
    WORK,
    Array,
    State,
    Tables,
)
from voyager_lite.world.engine.mechanics.rooms import start_challenge
from voyager_lite.world.engine.pages import PER_TICK, roomy
from voyager_lite.world.engine.player import deed_for
from voyager_lite.world.engine.step import reset, step

#: The farthest that the Bot goes back for something that it has seen, rather than look anew.
_WORTH_RETURNING = 250
#: A route is followed this far before it is planned again on what has come into view.
_STRETCH = 6


@helper
def _has_arrived(world: State, controller: Controller) -> bool:
    x, y = world.left + world.x, world.top + world.y
    faces_goal = (
        x + DX[world.facing] == controller.goal_x and y + DY[world.facing] == controller.goal_y
    )
    if controller.mode == FACE:
        return faces_goal
    if controller.mode == STAND_ON:
        shut = controller.costs[world.cells[ahead(world)] & BLOCK_MASK] == BLOCKED
        return (x == controller.goal_x and y == controller.goal_y) or (faces_goal and shut)
    biome = int(world.biomes[spot(world.x, world.y)])
    return (
        controller.wanted[thing_in(world.cells[ahead(world)])] or controller.wanted[THINGS + biome]
    )


@helper
def _follows_lead(world: State, controller: Controller, atlas: Array, seen: Array) -> bool:
    """Aim for where the wanted block or biome was last seen, if it is still there and not far."""
    if controller.lead == NONE:
        return False
    last = seen[world.layer, controller.lead]
    distance = abs(last.x - world.left - world.x) + abs(last.y - world.top - world.y)
    controller.goal_x, controller.goal_y = last.x, last.y
    there = (
        controller.lead >= THINGS
        or remembered(atlas, last.x, last.y, world.layer) == controller.lead
    )
    return last.count > 0 and there and distance <= _WORTH_RETURNING


@helper
def _plan(rules: Tables, world: State, controller: Controller, atlas: Array, seen: Array) -> int:
    known = draw_chart(rules, world, controller, atlas)
    controller.spotted = False
    if controller.mode in (STAND_ON, FACE):
        return UNDER_WAY if find_route(rules, world, controller, controller.mode) else NO_WAY
    if known and find_route(rules, world, controller, APPROACH):
        return UNDER_WAY
    if controller.mode == APPROACH:
        return NO_WAY if known else NOT_FOUND
    if not known and _follows_lead(world, controller, atlas, seen):
        if find_route(rules, world, controller, STAND_ON):
            return UNDER_WAY
        known = True
    if known:
        controller.lead = NONE
    for _ in range(4):
        if find_route(rules, world, controller, SEARCH):
            return UNDER_WAY
        controller.heading = RIGHT_OF[controller.heading]
    return NO_WAY


@helper
def _threat(rules: Tables, world: State) -> int:
    """The way to a hostile creature beside the player, the one ahead first; or NONE."""
    for turn in range(4):
        way = (world.facing + turn) % 4
        if is_hostile(rules, occupant(world.cells[spot(world.x + DX[way], world.y + DY[way])])):
            return way
    return NONE


@helper
def _next_action(rules: Tables, world: State, bag: Array, controller: Controller) -> int:
    """The action that gets on with the route. It drops a route that has gone wrong."""
    way = controller.steps[controller.n_steps - 1]
    cell = world.cells[spot(world.x + DX[way], world.y + DY[way])]
    shut = cost_to_cross(rules, world, bag, cell & BLOCK_MASK) == BLOCKED
    if rules.passage[cell] & THE_PLAYER:
        controller.n_steps = 0 if shut else controller.n_steps - 1
        return NOOP if shut else FIRST_MOVE + way
    if shut or occupant(cell) != NOBODY:
        controller.n_steps = 0
        return FIRST_MOVE + way
    return DO_ACTION if world.facing == way else FIRST_MOVE + way


@helper
def _tick(parts: tuple, action: int) -> None:
    """Play one action, look around and log it."""
    tables, states, bag, archive, canvases, mechanics, plans, controllers, atlas, seen = parts
    rules, world, controller = tables[0], states[0], controllers[0]
    row = rules.actions[action]
    refused = row.does in (WORK, DO) and deed_for(rules, world, bag, row) == NONE
    controller.refusals = 0 if world.dead else controller.refusals + refused
    step(rules, world, bag, archive, canvases[0], row_of(mechanics, 0), plans, action)
    look(rules, world, controller, atlas, seen)
    controller.actions[controller.n_actions] = action
    controller.n_actions += 1
    if world.deed != NONE:
        entry = controller.entries[controller.n_entries]
        entry.deed, entry.layer, entry.n_notes = world.deed, world.layer, world.n_notes
        for n in range(world.n_notes):
            entry.notes[n] = world.notes[n]
        controller.n_entries += 1


@helper
def _steer(parts: tuple, replan: bool) -> tuple[int, int]:
    """The status of the trip and, if it is under way, its next action. Self-defence comes first."""
    tables, states, bag, _, _, _, _, controllers, atlas, seen = parts
    rules, world, controller = tables[0], states[0], controllers[0]
    if replan or controller.n_steps == 0:
        price_blocks(rules, world, bag, controller)
    if controller.mode != IDLE and _has_arrived(world, controller):
        return ARRIVED, NOOP
    threat = NONE if world.asleep else _threat(rules, world)
    if threat != NONE:
        return UNDER_WAY, DO_ACTION if threat == world.facing else FIRST_MOVE + threat
    if controller.mode == IDLE:
        return UNDER_WAY, NOOP
    if replan or controller.spotted or controller.n_steps == 0:
        status = _plan(rules, world, controller, atlas, seen)
        if status != UNDER_WAY:
            return status, NOOP
    return UNDER_WAY, _next_action(rules, world, bag, controller)


@kernel
def run(parts: tuple, actions: Array, ticks: int) -> int:
    """Play up to `ticks` ticks: the given actions or, without any, those that reach the target.

    It stops early when the player dies or a table must grow. With no ticks, it only looks around.
    """
    tables, states, _, archive, _, _, _, controllers, atlas, seen = parts
    world, controller = states[0], controllers[0]
    controller.n_actions = controller.n_entries = controller.n_steps = 0
    if ticks == 0:
        look(tables[0], world, controller, atlas, seen)
    for n in range(min(ticks, BURST)):
        status, action = (
            (UNDER_WAY, actions[n]) if len(actions) else _steer(parts, n % _STRETCH == 0)
        )
        if status != UNDER_WAY:
            return status
        _tick(parts, action)
        if world.dead or not (
            roomy(len(archive), world.n_pages, tables[0].pages_per_tick)
            and roomy(len(atlas), controller.n_pages, PER_TICK)
        ):
            break
    return UNDER_WAY


@kernel
def start(parts: tuple, seed: int, layer: int) -> None:
    tables, states, bag, archive, canvases, mechanics = parts[:6]
    reset(tables[0], states[0], bag, archive, canvases[0], row_of(mechanics, 0), seed, layer)


@kernel
def enter_challenge(parts: tuple) -> None:
    tables, states, bag, archive, _, mechanics, plans = parts[:7]
    start_challenge(tables[0], states[0], bag, archive, mechanics[0], plans[0])
