"""Path-finding on the chart, with digging as a slower way to walk."""

from voyager_lite.world.bot.layout import APPROACH, CHART, FACE, SEARCH, STAND_ON, UNSEEN, Mind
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
def price_blocks(rules: Tables, world: State, bag: Array, mind: Mind) -> None:
    """Work out every block's cost. What is unseen is hoped to be the layer's usual stuff."""
    for block in range(rules.n_blocks):
        mind.costs[block] = cost_to_cross(rules, world, bag, block)
    mind.costs[UNSEEN] = max(1, mind.costs[rules.layers[world.layer].fill])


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
def _trace(mind: Mind, start: int, tile: int, last_way: int) -> None:
    """Write down the route to a tile, and one more move from there."""
    mind.steps[0], mind.n_steps = last_way, 1
    while tile != start:
        mind.steps[mind.n_steps] = mind.entered[tile]
        mind.n_steps += 1
        tile -= _stride(mind.entered[tile])


@helper
def _is_inland(x: int, y: int) -> bool:
    """Whether a tile is far enough inside the chart to look two tiles past it."""
    return min(x, y) >= 2 and max(x, y) < CHART - 2


@helper
def find_route(rules: Tables, world: State, mind: Mind, errand: int) -> bool:
    """A* from the player. For a goal off the chart, or a search, reaching its rim will do."""
    start_x, start_y = world.left + world.x - mind.left, world.top + world.y - mind.top
    goal_x, goal_y = mind.goal_x - mind.left, mind.goal_y - mind.top
    start, aimed = start_y * CHART + start_x, errand in (STAND_ON, FACE)
    goal = goal_y * CHART + goal_x if aimed and _is_inland(goal_x, goal_y) else NONE
    # Beyond the chart, the rest of the way is taken to cost what the unseen does.
    pace = mind.costs[UNSEEN] if aimed and goal == NONE else int(aimed)
    for tile in range(CHART * CHART):
        mind.distances[tile] = _FAR
    mind.distances[start], mind.heap[0], size = 0, start, 1
    while size:
        size -= 1
        tile = _pop(mind.heap, size) % (1 << _TILE_BITS)
        x, y = tile % CHART, tile // CHART
        onward = (x - start_x) * DX[mind.heading] + (y - start_y) * DY[mind.heading]
        frontier = mind.chart[tile] == UNSEEN or not _is_inland(x, y)
        if (errand == SEARCH and frontier and onward > rules.view_x) or (
            aimed and goal == NONE and not _is_inland(x, y)
        ):
            _trace(mind, start, tile - _stride(mind.entered[tile]), mind.entered[tile])
            return True
        for way in range(4 if _is_inland(x, y) else 0):
            near, beyond = tile + _stride(way), tile + 2 * _stride(way)
            cell = mind.chart[near]
            cost = mind.costs[cell & BLOCK_MASK]
            # A move toward what cannot be entered only turns. Anything else has to be come upon.
            turns = not rules.passage[cell] & THE_PLAYER
            if errand == APPROACH:
                done = (turns and mind.wanted[thing_in(cell)]) or (
                    cost != BLOCKED and mind.wanted[thing_in(mind.chart[beyond])]
                )
            elif errand == FACE:
                done = (turns and near == goal) or (cost != BLOCKED and beyond == goal)
            else:
                done = near == goal
            if done:
                _trace(mind, start, tile, way)
                return True
            distance = mind.distances[tile] + cost + _CROWDING * (occupant(cell) != NOBODY)
            if cost != BLOCKED and distance < mind.distances[near] and size < len(mind.heap):
                mind.distances[near], mind.entered[near] = distance, way
                rest = pace * (abs(goal_x - x - DX[way]) + abs(goal_y - y - DY[way]))
                _push(mind.heap, size, (distance + rest) << _TILE_BITS | near)
                size += 1
    return False
