"""The compiled side of the environments: episodes, ids and masks around the one step function."""

import numpy as np

from voyager_lite.envs.thread_pool import claim
from voyager_lite.world.art.painter import Paints, paint
from voyager_lite.world.engine import pages
from voyager_lite.world.engine.cells import spot
from voyager_lite.world.engine.jit import helper, inlined, kernel, row_of
from voyager_lite.world.engine.layout import (
    BLOCK_BITS,
    BLOCK_MASK,
    CLIMB,
    COUNT,
    CREATURE,
    DO,
    EVER,
    NONE,
    NOOP,
    SLEEP,
    STATE,
    WORK,
    Array,
    Row,
    State,
    Tables,
    offset_of,
    record,
)
from voyager_lite.world.engine.nature import light
from voyager_lite.world.engine.player import can_sleep, deed_for, sleeps_on
from voyager_lite.world.engine.rng import scramble
from voyager_lite.world.engine.simd import LANES, convert, load, prefetch, store
from voyager_lite.world.engine.step import reset, step

#: In place of an action: start the row's next episode, or leave the row alone.
RESTART, SKIP = -1, -2
#: The last entries of the ids, and the most that each can be, but for the layer.
STATUS = {"facing": 3, "asleep": 1, "light": 100, "layer": 1}
_N_STATUS = len(STATUS)
_AHEAD = 3
# Offsets in a state, in bytes.
_CELLS, _FIRST_PLANT = offset_of(STATE, "cells"), offset_of(STATE, "plants")
_MID_CELLS = (_CELLS + _FIRST_PLANT) // 2
_USUAL_CREATURES = offset_of(STATE, "creatures") + 24 * CREATURE.itemsize

#: What an episode is for. `goal` is a slot or NONE; the achievements are a run of slots.
AIM = record(goal="i8", first_achievement="i8", ticks="i8")
#: A row of a batch. Its archive is its own small table, or else `size` pages of the annex.
ROW_INFO = record(next_seed="u8", start="i8", size="i8")


@inlined
def _write_ids(rules: Tables, world: State, bag: Array, ids: Array) -> None:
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
def _judge(world: State, bag: Array, aim: Row) -> tuple[float, bool]:
    """The last tick's reward, and whether it ended the episode."""
    if aim.goal == NONE:
        return world.reward, world.dead
    reached = bag[EVER, aim.goal] != 0
    return 1.0 * reached, world.dead | reached


@helper
def _write_achievements(bag: Array, aim: Row, unlocked: Array) -> None:
    ever = bag[EVER, aim.first_achievement :]
    for i in range(len(unlocked)):
        unlocked[i] = ever[i] != 0


@helper
def _seed_after(seed: int) -> int:
    return scramble(seed, -1) & (2**63 - 1)


@kernel
def seed_after(states: Array) -> int:
    """The seed of the episode that follows a world's."""
    return _seed_after(states[0].seed)


@kernel
def report(
    tables: Array, aims: Array, states: Array, bag: Array, ids: Array, unlocked: Array
) -> tuple[float, bool]:
    """Fill in one world's ids and achievements, and judge its last tick."""
    _write_ids(tables[0], states[0], bag, ids)
    _write_achievements(bag, aims[0], unlocked)
    return _judge(states[0], bag, aims[0])


@kernel
def advance(
    progress: Array, thread: int, game: tuple, batch: tuple, actions: Array, results: tuple
) -> None:
    """Give each row of a batch its action. Any number of threads can share the call."""
    rules, aim, plans = game[0][0], game[1][0], game[2]
    states, bags, all_mechanics, row_infos, tables, annex, canvases, cramped = batch
    ids, rewards, terminated, truncated, unlocked = results
    rows = claim(progress, thread, range(0), len(actions))
    while len(rows):
        for row in rows:
            world, bag, row_info, action = states[row], bags[row], row_infos[row], actions[row]
            if action == SKIP:
                continue
            # Many worlds outgrow the caches, so ask ahead for what a tick reads. It is asked for
            # in three parts, since a processor drops requests when too many are waiting.
            prefetch(states, row + _AHEAD, 0, _USUAL_CREATURES)
            prefetch(bags, row + _AHEAD, 0, bags.strides[1])
            if action == RESTART:
                row_info.size = 0
            archive = (
                annex[row_info.start : row_info.start + row_info.size]
                if row_info.size
                else tables[row]
            )
            mechanics = row_of(all_mechanics, row)
            if action == RESTART:
                reset(
                    rules, world, bag, archive, canvases[thread], mechanics, row_info.next_seed, 0
                )
                row_info.next_seed = _seed_after(world.seed)
            else:
                step(rules, world, bag, archive, canvases[thread], mechanics, plans, action)
                rewards[row], terminated[row] = _judge(world, bag, aim)
                truncated[row] = world.tick >= aim.ticks
                if terminated[row] | truncated[row]:
                    _write_achievements(bag, aim, unlocked[row])
            cramped[row] = not pages.roomy(len(archive), world.n_pages, rules.pages_per_tick)
            prefetch(states, row + _AHEAD, _CELLS, _MID_CELLS)
            _write_ids(rules, world, bag, ids[row])
            prefetch(states, row + _AHEAD, _MID_CELLS, _FIRST_PLANT + 1)
        rows = claim(progress, thread, rows, len(actions))


@kernel
def write_ids(tables: Array, states: Array, bags: Array, ids: Array) -> None:
    for row in range(len(states)):
        _write_ids(tables[0], states[row], bags[row], ids[row])


@helper
def _is_open(rules: Tables, world: State, bag: Array, action: Row) -> bool:
    if action.does == DO or action.does == WORK:
        return deed_for(rules, world, bag, action) != NONE
    if action.does == SLEEP:
        return can_sleep(rules, world, bag)
    return action.does != CLIMB or 0 <= world.layer + action.argument < rules.n_layers


@kernel
def write_masks(tables: Array, states: Array, bags: Array, masks: Array) -> None:
    rules = tables[0]
    for row in range(len(states)):
        world, bag = states[row], bags[row]
        awake = not sleeps_on(rules, world, bag)
        for action in range(rules.n_actions):
            masks[row, action] = awake and _is_open(rules, world, bag, rules.actions[action])
        masks[row, NOOP] = True


@kernel
def write_one_hot(
    progress: Array, thread: int, ids: Array, offsets: Array, scales: Array, vectors: Array
) -> None:
    """Spread ids over vectors. An entry with a scale is a quantity; any other, a class."""
    rows = claim(progress, thread, range(0), len(ids))
    while len(rows):
        for row in rows:
            vector = vectors[row]
            for i in range(len(vector)):
                vector[i] = 0
            for i in range(len(offsets)):
                if scales[i]:
                    vector[offsets[i]] = ids[row, i] / scales[i]
                else:
                    vector[offsets[i] + ids[row, i]] = 1
        rows = claim(progress, thread, rows, len(ids))


@kernel
def write_pixels(
    progress: Array, thread: int, tables: Array, worlds: tuple, paints: Paints, frames: Array
) -> None:
    states, bags, all_mechanics = worlds
    rows = claim(progress, thread, range(0), len(states))
    while len(rows):
        for row in rows:
            mechanics = row_of(all_mechanics, row)
            paint(tables[0], states[row], bags[row], mechanics, paints, frames[row])
        rows = claim(progress, thread, rows, len(states))
