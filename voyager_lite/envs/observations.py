"""The `ids` observation: the list of its parts, and the compiled code that fills them in."""

from dataclasses import dataclass

import numpy as np

from voyager_lite.envs.records import HOTBAR_SLOTS
from voyager_lite.world.engine.cells import ahead, in_room, spot
from voyager_lite.world.engine.jit import helper, inlined
from voyager_lite.world.engine.layout import (
    BLOCK_BITS,
    BLOCK_MASK,
    COUNT,
    FLY,
    WINDOW,
    Array,
    Mechanics,
    Row,
    State,
    Tables,
)
from voyager_lite.world.engine.mechanics import layout
from voyager_lite.world.engine.mechanics.goals import count_of
from voyager_lite.world.engine.mechanics.layout import AMOUNT, CONDITIONS, ITEM, STACKS
from voyager_lite.world.engine.mechanics.sight import BITS, Shadows, cast_shadows, is_hidden
from voyager_lite.world.engine.nature import light
from voyager_lite.world.engine.simd import LANES, convert, highest_bit, load, store
from voyager_lite.world.engine.tables import Rules
from voyager_lite.world.rules.mechanics import MOST_RANGE, MOST_ROOMS
from voyager_lite.world.rules.rooms import MOST_NAMES, MOST_PORTS, MOST_STEPS, ROOM_SIDE

#: How the `onehot` observation writes an entry: as a one-hot run, divided by its highest value,
#: as a logarithm divided by that of its highest value, or as binary digits.
ONE_HOT, LINEAR, LOGARITHM, BINARY = range(4)
#: Counts are cut off here. As an upper bound, it means that there is none.
MOST_COUNT = 32_767

_MARK_BITS = layout.NUMBER_MASK | layout.INPUT_PORT | layout.OUTPUT_PORT
# The number of entries that follow the items, and of those that follow the blocks and creatures.
_N_STATUS, _N_PLANES = 4, 7
# The number of entries in the parts of a goal.
_N_ROOM, _N_CONDITIONS, _N_TEST = 10, (7 + MOST_NAMES) * CONDITIONS, 6 * MOST_STEPS
_N_GOAL = _N_ROOM + _N_CONDITIONS + _N_TEST
#: The number of entries that only a challenge has. They come last.
N_CHALLENGE = 2 * HOTBAR_SLOTS + 3


@dataclass(frozen=True)
class Part:
    """A run of entries: the highest value of each, and how `onehot` writes them."""

    highest: list[int]
    encoding: int = LINEAR


def parts_of(rules: Rules, is_challenge: bool) -> dict[str, Part]:
    """The parts in order. No highest value is 0, since Gymnasium warns of a constant entry."""
    book = rules.book
    area = book.world.view[0] * book.world.view[1]
    # The view's last row is written with whole lanes, so a tiny rulebook needs padding after it.
    spare = LANES - book.world.view[0] - len(book.meters) - len(rules.items)
    parts = {
        "blocks": Part([len(book.blocks)] * area, ONE_HOT),
        "creatures": Part([max(1, len(book.creatures))] * area, ONE_HOT),
        "meters": Part([meter.max for meter in book.meters.values()]),
        "items": Part([book.world.stack] * len(rules.items)),
        **({"spare": Part([1] * spare)} if spare > 0 else {}),
        "facing": Part([3], ONE_HOT),
        "asleep": Part([1]),
        "light": Part([100]),
        "layer": Part([max(1, len(book.layers) - 1)], ONE_HOT),
    }
    if book.mechanics:
        parts |= _tile_parts(area, len(rules.items))
        parts |= _goal_parts(max(len(rules.items), len(book.blocks), len(book.creatures)))
    if is_challenge:
        parts |= {
            "hotbar_items": Part([len(rules.items)] * HOTBAR_SLOTS, BINARY),
            "hotbar_counts": Part([MOST_COUNT] * HOTBAR_SLOTS, LOGARITHM),
            "rooms_left": Part([MOST_ROOMS]),
            "ticks_left": Part([MOST_COUNT], LOGARITHM),
            "progress": Part([100]),
        }
    return parts


def _tile_parts(area: int, n_items: int) -> dict[str, Part]:
    return {
        "tile_facing": Part([3] * area, ONE_HOT),
        "tile_level": Part([MOST_RANGE] * area),
        "tile_light": Part([MOST_RANGE] * area),
        "tile_mark": Part([_MARK_BITS] * area, BINARY),
        "tile_fixed": Part([1] * area),
        "tile_item": Part([n_items] * area, BINARY),
        "tile_amount": Part([MOST_COUNT] * area, LOGARITHM),
        "ahead_items": Part([n_items] * STACKS, BINARY),
        "ahead_amounts": Part([MOST_COUNT] * STACKS, LOGARITHM),
    }


def _goal_parts(n_names: int) -> dict[str, Part]:
    counts = Part([MOST_COUNT] * CONDITIONS, LOGARITHM)
    ports = Part([2**MOST_PORTS - 1] * MOST_STEPS, BINARY)
    step_counts = Part([MOST_COUNT] * MOST_STEPS, LOGARITHM)
    return {
        "exit": Part([2 * ROOM_SIDE] * 2),
        "exit_open": Part([1]),
        "room_clock": Part([MOST_COUNT] * 3, LOGARITHM),
        "test_status": Part([MOST_STEPS] * 3),
        "test_failed_outputs": Part([2**MOST_PORTS - 1], BINARY),
        "condition_measure": Part([len(layout.MEASURES)] * CONDITIONS, ONE_HOT),
        "condition_mark": Part([layout.NUMBER_MASK] * CONDITIONS, BINARY),
        "condition_after_test": Part([1] * CONDITIONS),
        "condition_at_least": counts,
        "condition_at_most": counts,
        "condition_count": counts,
        "condition_met": Part([1] * CONDITIONS),
        "condition_names": Part([n_names] * CONDITIONS * MOST_NAMES, BINARY),
        "test_inputs": ports,
        "test_on": ports,
        "test_off": ports,
        "test_ticks": step_counts,
        "test_least_changes": step_counts,
        "test_most_changes": step_counts,
    }


@inlined
def _write_basics(rules: Tables, world: State, bag: Array, ids: Array) -> None:
    """Fill in the parts that every rulebook has."""
    width, height = 2 * rules.view_x + 1, 2 * rules.view_y + 1
    area, corner = width * height, spot(world.x - rules.view_x, world.y - rules.view_y)
    # Lanes are wider than the view. What spills past a row is overwritten by whatever follows.
    for y in range(height):
        blocks = load(world.cells, corner + spot(0, y), LANES) & BLOCK_MASK
        store(ids, y * width, LANES, convert(blocks, np.int16))
    for y in range(height):
        kinds = load(world.cells, corner + spot(0, y), LANES) >> BLOCK_BITS
        store(ids, area + y * width, LANES, convert(kinds, np.int16))
    ids[area + area // 2] = 0
    counts = ids[2 * area : 2 * area + rules.n_meters + rules.n_items]
    whole = len(counts) // LANES * LANES
    for slot in range(0, whole, LANES):
        store(counts, slot, LANES, convert(load(bag[COUNT], slot, LANES), np.int16))
    for slot in range(whole, len(counts)):
        counts[slot] = bag[COUNT, slot]
    for spare in range(2 * area + len(counts), len(ids) - _N_STATUS):
        ids[spare] = 0
    ids[-4], ids[-3] = world.facing, world.asleep
    ids[-2], ids[-1] = 100 * light(rules, world, world.clock), world.layer


@helper
def _clipped(count: int) -> int:
    return max(0, min(count, MOST_COUNT))


@helper
def _item_id(rules: Tables, slot: int) -> int:
    """1 for the first item. Where a slot of 0 stands for no item, so does an id of 0."""
    return max(0, slot - rules.n_meters + 1)


@inlined
def _hide(shadows: Shadows, area: int, ids: Array) -> None:
    """Blank the blocks and the creatures that are in shadow."""
    for half in range(2):
        hidden = shadows[half]
        while hidden:
            bit = highest_bit(hidden)
            hidden ^= 1 << bit
            ids[half * BITS + bit] = ids[area + half * BITS + bit] = 0


@helper
def _write_tile(rules: Tables, state: Array, area: int, index: int, planes: Array) -> None:
    slot = amount = 0
    for stack in range(STACKS):
        if state[ITEM + stack]:
            slot, amount = state[ITEM + stack], amount + state[AMOUNT + stack]
    planes[index] = state[layout.FACING]
    planes[area + index] = min(state[layout.LEVEL], MOST_RANGE)
    planes[2 * area + index] = state[layout.LIGHT]
    planes[3 * area + index] = state[layout.MARK] & _MARK_BITS
    planes[4 * area + index] = state[layout.MARK] & layout.FIXED != 0
    planes[5 * area + index] = _item_id(rules, slot)
    planes[6 * area + index] = _clipped(amount)


@helper
def _write_tiles(
    rules: Tables, world: State, mechanics: Mechanics, shadows: Shadows, ids: Array
) -> None:
    """Fill in the state of the tiles in sight. `ids` holds zeros, and few tiles have any state."""
    width, height = 2 * rules.view_x + 1, 2 * rules.view_y + 1
    left, top, area = world.x - rules.view_x, world.y - rules.view_y, width * height
    for y in range(height):
        columns = mechanics.stateful.bits[top + y] >> left & (1 << width) - 1
        while columns:
            x = highest_bit(columns)
            columns ^= 1 << x
            if not is_hidden(rules, shadows, x - rules.view_x, y - rules.view_y):
                state = mechanics.tiles[spot(left + x, top + y)]
                _write_tile(rules, state, area, y * width + x, ids)
    state, stacks = mechanics.tiles[ahead(world)], ids[_N_PLANES * area :]
    for stack in range(STACKS):
        stacks[stack] = _item_id(rules, state[ITEM + stack])
        stacks[STACKS + stack] = state[AMOUNT + stack]


@inlined
def _write_missiles(rules: Tables, world: State, shadows: Shadows, facings: Array) -> None:
    """The tile of a missile in sight shows the way that the missile flies."""
    for index in range(world.n_creatures):
        creature = world.creatures[index]
        if rules.species[creature.kind].behaviour == FLY:
            dx, dy = creature.x - world.x, creature.y - world.y
            in_view = abs(dx) <= rules.view_x and abs(dy) <= rules.view_y
            if in_view and not is_hidden(rules, shadows, dx, dy):
                row, column = dy + rules.view_y, dx + rules.view_x
                facings[row * (2 * rules.view_x + 1) + column] = creature.way


@helper
def _write_room(rules: Tables, world: State, room: Row, ids: Array) -> None:
    goal = room.goal
    if goal.exit:
        ids[0] = ROOM_SIDE + goal.exit % WINDOW - world.x
        ids[1] = ROOM_SIDE + goal.exit // WINDOW - world.y
        ids[2] = world.cells[goal.exit] & BLOCK_MASK == rules.mechanics.open_exit
    ids[3], ids[4], ids[5] = _clipped(room.tick), goal.dusk, goal.dawn
    ids[6], ids[7], ids[8] = room.step, room.steps_passed, room.failed_step
    # Ports count from 1, so the lowest bit of a set of them is never used.
    ids[9] = room.failed_outputs >> 1 if room.failed_step else 0


@helper
def _write_conditions(rules: Tables, room: Row, ids: Array) -> None:
    for n in range(room.goal.n_conditions):
        condition, count = room.goal.conditions[n], count_of(room, n)
        ids[n] = 1 + condition.measure
        ids[CONDITIONS + n] = condition.mark
        ids[2 * CONDITIONS + n] = condition.after_test
        ids[3 * CONDITIONS + n] = _clipped(condition.at_least)
        ids[4 * CONDITIONS + n] = _clipped(condition.at_most)
        ids[5 * CONDITIONS + n] = _clipped(count)
        ids[6 * CONDITIONS + n] = condition.at_least <= count <= condition.at_most
        names_things = condition.measure in (layout.N_BLOCKS, layout.N_CREATURES)
        for m in range(condition.n_names):
            name = condition.names[m] if names_things else _item_id(rules, condition.names[m])
            ids[7 * CONDITIONS + n * MOST_NAMES + m] = name


@helper
def _write_test(goal: Row, ids: Array) -> None:
    for n in range(goal.n_steps):
        step = goal.steps[n]
        ids[n] = step.inputs >> 1
        ids[MOST_STEPS + n] = step.on >> 1
        ids[2 * MOST_STEPS + n] = step.off >> 1
        ids[3 * MOST_STEPS + n] = step.ticks
        ids[4 * MOST_STEPS + n] = _clipped(step.least_changes)
        ids[5 * MOST_STEPS + n] = _clipped(step.most_changes)


@inlined
def write_world(rules: Tables, world: State, bag: Array, mechanics: Mechanics, ids: Array) -> None:
    """Fill in all the parts but those that only a challenge has."""
    if mechanics is None:
        _write_basics(rules, world, bag, ids)
        return
    area = (2 * rules.view_x + 1) * (2 * rules.view_y + 1)
    n_basics = len(ids) - _N_PLANES * area - 2 * STACKS - _N_GOAL
    basics, rest, shadows = ids[:n_basics], ids[n_basics:], cast_shadows(rules, world)
    _write_basics(rules, world, bag, basics)
    _hide(shadows, area, basics)
    for i in range(len(rest)):
        rest[i] = 0
    if mechanics.stateful.rows:
        _write_tiles(rules, world, mechanics, shadows, rest)
    _write_missiles(rules, world, shadows, rest)
    if in_room(world):
        room, goal = mechanics.room, rest[-_N_GOAL:]
        # A room has no sky, so its light depends only on its own night.
        basics[-2] = 0 if room.goal.dusk <= room.tick < room.goal.dawn else 100
        _write_room(rules, world, room, goal)
        _write_conditions(rules, room, goal[_N_ROOM:])
        _write_test(room.goal, goal[_N_ROOM + _N_CONDITIONS :])


@helper
def write_challenge(
    rules: Tables, world: State, bag: Array, episode: Row, rooms_left: int, ids: Array
) -> None:
    """Fill in the last parts, which only a challenge has."""
    own = ids[-N_CHALLENGE:]
    for n in range(HOTBAR_SLOTS):
        slot = episode.hotbar[n]
        own[n], own[HOTBAR_SLOTS + n] = _item_id(rules, slot), bag[COUNT, slot] if slot else 0
    own[-3], own[-2] = rooms_left, _clipped(episode.ticks - world.tick)
    own[-1] = 100 * episode.progress
