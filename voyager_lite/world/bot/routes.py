"""Path-finding on the chart, with digging as a slower way to walk."""

from voyager_lite.world.bot.layout import (
    APPROACH,
    CHART,
    FACE,
    SEARCH,
    STAND_ON,
    UNSEEN,
    Controller,
)
from voyager_lite.world.engine.cells import occupant, thing_in
from voyager_lite.world.engine.jit import helper
from voyager_lite.world.engine.layout import (
    BLOCK_MASK,
    DX,
    DY,
    NOBODY,
    NONE,
    THE_PLAYER,
    VOID,
    Array,
    State,
    Tables,
)
from voyager_lite.world.engine.work import can_do, speed_at

BLOCKED = 0
_FAR = 1 << 30
#: What it costs to wait for a creature to get out of the way.
_CROWDING = 4
_TILE_BITS = 16


@helper
def cost_to_cross(rules: Tables, world: State, bag: Array, block: int) -> int:
    """About how many ticks it takes to get through a block, or BLOCKED."""
    if rules.passage[block] & THE_PLAYER:
        return BLOCKED if rules.blocks[block].burns else 1
    index = rules.gathering[block]
    if index == NONE or not can_do(rules, world, bag, index):
        return BLOCKED
    deed = rules.deeds[index]
    if deed.leaves != VOID and not rules.passage[deed.leaves] & THE_PLAYER:
        return BLOCKED
    return 3 + (deed.effort - 1) // speed_at(rules, bag, deed)


@helper
def price_blocks(rules: Tables, world: State, bag: Array, controller: Controller) -> None:
    """Work out every block's cost. What is unseen is hoped to be the layer's usual stuff."""
    for block in range(rules.n_blocks):
        controller.costs[block] = cost_to_cross(rules, world, bag, block)
    controller.costs[UNSEEN] = max(1, controller.costs[rules.layers[world.layer].fill])


@helper
def _push(heap: Array, size: int, value: int) -> None:
    while size and heap[(size - 1) // 2] > value:
        heap[size] = heap[(size - 1) // 2]
        size = (size - 1) // 2
    heap[size] = value


@helper
def _pop(heap: Array, size: int) -> int:
    """Take the least value from a heap that will then have `size` left."""
    least, value, hole = heap[0], heap[size], 0
    while 2 * hole + 1 < size:
        child = 2 * hole + 1
        child += child + 1 < size and heap[child + 1] < heap[child]
        if heap[child] >= value:
            break
        heap[hole], hole = heap[child], child
    heap[hole] = value
    return least


@helper
def _stride(way: int) -> int:
    return DY[way] * CHART + DX[way]


@helper
def _trace(controller: Controller, start: int, tile: int, last_way: int) -> None:
    """Write down the route to a tile, and one more move from there."""
    controller.steps[0], controller.n_steps = last_way, 1
    while tile != start:
        controller.steps[controller.n_steps] = controller.entered[tile]
        controller.n_steps += 1
        tile -= _stride(controller.entered[tile])


@helper
def _is_inland(x: int, y: int) -> bool:
    """Whether a tile is far enough inside the chart to look two tiles past it."""
    return min(x, y) >= 2 and max(x, y) < CHART - 2


@helper
def find_route(rules: Tables, world: State, controller: Controller, mode: int) -> bool:
    """A* from the player. For a goal off the chart, or a search, reaching its rim will do."""
    start_x, start_y = world.left + world.x - controller.left, world.top + world.y - controller.top
    goal_x, goal_y = controller.goal_x - controller.left, controller.goal_y - controller.top
    start, aimed = start_y * CHART + start_x, mode in (STAND_ON, FACE)
    goal = goal_y * CHART + goal_x if aimed and _is_inland(goal_x, goal_y) else NONE
    # Beyond the chart, the rest of the way is taken to cost what the unseen does.
    pace = controller.costs[UNSEEN] if aimed and goal == NONE else int(aimed)
    for tile in range(CHART * CHART):
        controller.distances[tile] = _FAR
    controller.distances[start], controller.heap[0], size = 0, start, 1
    while size:
        size -= 1
        tile = _pop(controller.heap, size) % (1 << _TILE_BITS)
        x, y = tile % CHART, tile // CHART
        onward = (x - start_x) * DX[controller.heading] + (y - start_y) * DY[controller.heading]
        frontier = controller.chart[tile] == UNSEEN or not _is_inland(x, y)
        if (mode == SEARCH and frontier and onward > rules.view_x) or (
            aimed and goal == NONE and not _is_inland(x, y)
        ):
            _trace(
                controller,
                start,
                tile - _stride(controller.entered[tile]),
                controller.entered[tile],
            )
            return True
        for way in range(4 if _is_inland(x, y) else 0):
            near, beyond = tile + _stride(way), tile + 2 * _stride(way)
            cell = controller.chart[near]
            cost = controller.costs[cell & BLOCK_MASK]
            # A move toward what cannot be entered only turns. Anything else has to be come upon.
            turns = not rules.passage[cell] & THE_PLAYER
            if mode == APPROACH:
                done = (turns and controller.wanted[thing_in(cell)]) or (
                    cost != BLOCKED and controller.wanted[thing_in(controller.chart[beyond])]
                )
            elif mode == FACE:
                done = (turns and near == goal) or (cost != BLOCKED and beyond == goal)
            else:
                done = near == goal
            if done:
                _trace(controller, start, tile, way)
                return True
            distance = controller.distances[tile] + cost + _CROWDING * (occupant(cell) != NOBODY)
            if (
                cost != BLOCKED
                and distance < controller.distances[near]
                and size < len(controller.heap)
            ):
                controller.distances[near], controller.entered[near] = distance, way
                rest = pace * (abs(goal_x - x - DX[way]) + abs(goal_y - y - DY[way]))
                _push(controller.heap, size, (distance + rest) << _TILE_BITS | near)
                size += 1
    return False
