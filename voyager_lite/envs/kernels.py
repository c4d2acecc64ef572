"""The environments' compiled entry points. They add episodes and rewards to the engine's step."""

import math

from voyager_lite.envs.actions import can_act, fill_hotbar, is_allowed, rulebook_action
from voyager_lite.envs.observations import (
    LINEAR,
    LOGARITHM,
    N_CHALLENGE,
    ONE_HOT,
    write_challenge,
    write_world,
)
from voyager_lite.envs.records import Challenges
from voyager_lite.envs.thread_pool import Progress, claim
from voyager_lite.world.art.painter import Paints, paint
from voyager_lite.world.engine import pages
from voyager_lite.world.engine.jit import helper, inlined, kernel, row_of
from voyager_lite.world.engine.layout import (
    COUNT,
    CREATURE,
    EVER,
    NONE,
    NOOP,
    STATE,
    Array,
    Canvas,
    Mechanics,
    Row,
    State,
    Tables,
    offset_of,
)
from voyager_lite.world.engine.mechanics import goals
from voyager_lite.world.engine.mechanics.layout import MECHANICS, ROOM
from voyager_lite.world.engine.mechanics.rooms import start_challenge
from voyager_lite.world.engine.rng import scramble
from voyager_lite.world.engine.simd import prefetch
from voyager_lite.world.engine.step import reset, step

#: In place of an action: start the row's next episode, or leave the row alone.
RESTART, SKIP = -1, -2
#: How many rows ahead a world's state is prefetched.
_AHEAD = 3
# Offsets in a state, in bytes.
_CELLS, _FIRST_PLANT = offset_of(STATE, "cells"), offset_of(STATE, "plants")
_MID_CELLS = (_CELLS + _FIRST_PLANT) // 2
_USUAL_CREATURES = offset_of(STATE, "creatures") + 24 * CREATURE.itemsize
#: The offsets of the fields of the mechanics that every tick reads.
_BUSY_FIELDS = (
    0,
    offset_of(MECHANICS, "waiting"),
    offset_of(MECHANICS, "room") + offset_of(ROOM, "step"),
)


@inlined
def _prefetch_mechanics(all_mechanics: Array | None, row: int) -> None:
    if all_mechanics is not None:
        for offset in _BUSY_FIELDS:
            prefetch(all_mechanics, row, offset, offset + 1)


@helper
def _progress(room: Row, kits: Array) -> float:
    """The same number as `World.progress`. The last room of a challenge only ends it."""
    n_rooms = len(kits) - 2
    has_goal = room.goal.n_conditions > 0 or room.goal.n_steps > 0
    return (room.number + (goals.progress(room) / 2 if has_goal else 0.0)) / n_rooms


@inlined
def _observe(
    rules: Tables,
    config: Row,
    world: State,
    bag: Array,
    mechanics: Mechanics,
    challenges: Challenges,
    row: int,
    ids: Array,
) -> None:
    """Fill in a world's ids. In a challenge, first bring its `EPISODE` up to date."""
    if mechanics is not None:  # noqa: SIM102 (numba prunes only a plain test for None)
        if config.is_challenge:
            episode, kits, room = challenges[0][row], challenges[1][row], mechanics.room
            episode.progress = _progress(room, kits)
            fill_hotbar(rules, bag, kits, room.number, episode.hotbar)
            write_challenge(rules, world, bag, episode, len(kits) - 2 - room.number, ids)
            ids = ids[:-N_CHALLENGE]
    write_world(rules, world, bag, mechanics, ids)


@inlined
def _judge(
    config: Row, world: State, bag: Array, mechanics: Mechanics, challenges: Challenges, row: int
) -> tuple[float, bool, bool]:
    """The last tick's reward, and whether it terminated and truncated. Call before `_observe`."""
    truncated = world.tick >= config.most_ticks
    if mechanics is not None:  # noqa: SIM102
        if config.is_challenge:
            episode = challenges[0][row]
            now, before = _progress(mechanics.room, challenges[1][row]), episode.progress
            reward = now - before if config.rewards_progress else 1.0 * (before < now == 1)
            return reward, world.dead | (now == 1), truncated | (world.tick >= episode.ticks)
    if config.goal == NONE:
        return world.reward, world.dead, truncated
    reached = bag[EVER, config.goal] != 0
    return 1.0 * reached, world.dead | reached, truncated


@inlined
def _translate(
    rules: Tables,
    config: Row,
    world: State,
    bag: Array,
    mechanics: Mechanics,
    challenges: Challenges,
    row: int,
    action: int,
) -> int:
    """The rulebook's action for one of the environment's. They differ only in a challenge."""
    if mechanics is not None:  # noqa: SIM102
        if config.is_challenge:
            hotbar = challenges[0][row].hotbar
            return rulebook_action(rules, config, world, bag, mechanics, hotbar, action)
    return action


@inlined
def _step(
    rules: Tables,
    world: State,
    bag: Array,
    archive: Array,
    canvas: Canvas,
    mechanics: Mechanics,
    plans: Array,
    first_plan: int,
    action: int,
) -> None:
    """Play a tick with a row's own plans. Only in a function can numba skip that for None."""
    if mechanics is not None:
        step(rules, world, bag, archive, canvas, mechanics, plans[first_plan:], action)
    else:
        step(rules, world, bag, archive, canvas, mechanics, plans, action)


@helper
def _enter_challenge(
    rules: Tables,
    world: State,
    bag: Array,
    archive: Array,
    mechanics: Mechanics,
    plans: Array,
    challenges: Challenges,
    row: int,
) -> None:
    """Hand the kit to the player of a world that was just reset, and put them in the first room."""
    if mechanics is not None:
        kit, plan = challenges[1][row, 0], plans[row * len(plans) // len(challenges[0])]
        for slot in range(rules.n_meters, len(kit)):
            bag[COUNT, slot], bag[EVER, slot] = kit[slot], kit[slot] > 0
        start_challenge(rules, world, bag, archive, mechanics, plan)


@helper
def _write_achievements(config: Row, bag: Array, unlocked: Array) -> None:
    ever = bag[EVER, config.first_achievement :]
    for i in range(len(unlocked)):
        unlocked[i] = ever[i] != 0


@helper
def _seed_after(config: Row, world: State) -> int:
    if config.n_instances:
        return (int(world.seed & 0xFFFFFFFF) + config.seed_stride) % config.n_instances
    return scramble(world.seed, -1) & (2**63 - 1)


@kernel
def seed_after(configs: Array, states: Array) -> int:
    """The seed of the episode that follows a world's."""
    return _seed_after(configs[0], states[0])


@kernel
def report(
    tables: Array,
    configs: Array,
    states: Array,
    bag: Array,
    all_mechanics: Array | None,
    challenges: Challenges,
    ids: Array,
    unlocked: Array,
) -> tuple[float, bool, bool]:
    """Fill in one world's ids and achievements, and judge its last tick."""
    config, world, mechanics = configs[0], states[0], row_of(all_mechanics, 0)
    outcome = _judge(config, world, bag, mechanics, challenges, 0)
    _observe(tables[0], config, world, bag, mechanics, challenges, 0, ids)
    _write_achievements(config, bag, unlocked)
    return outcome


@kernel
def translate(
    tables: Array, configs: Array, worlds: tuple, challenges: Challenges, action: int
) -> int:
    """The rulebook's action for one world's action in a challenge."""
    world, bag, mechanics = worlds[0][0], worlds[1][0], worlds[2][0]
    return _translate(tables[0], configs[0], world, bag, mechanics, challenges, 0, action)


@kernel
def has_effect(tables: Array, worlds: tuple, number: int) -> bool:
    """Whether the rules allow one world an action of the rulebook now."""
    rules, world, bag, mechanics = tables[0], worlds[0][0], worlds[1][0], worlds[2][0]
    acts = can_act(rules, world, bag, mechanics)
    return acts and is_allowed(rules, world, bag, mechanics, rules.actions[number])


@kernel
def advance(
    progress: Progress, thread: int, game: tuple, batch: tuple, actions: Array, results: tuple
) -> None:
    """Give each row of a batch its action. Any number of threads can share the call."""
    rules, config, plans, challenges = game[0][0], game[1][0], game[2], game[3]
    states, bags, all_mechanics, row_infos, tables, annex, canvases, cramped = batch
    ids, rewards, terminated, truncated, unlocked = results
    rows = claim(progress, thread, range(0), len(actions))
    while len(rows):
        for row in rows:
            world, bag, row_info, action = states[row], bags[row], row_infos[row], actions[row]
            if action == SKIP:
                continue
            # Many worlds do not fit in the processor's caches, so prefetch what a tick reads. That
            # is done in three parts, since a processor drops requests when too many are waiting.
            prefetch(states, row + _AHEAD, 0, _USUAL_CREATURES)
            prefetch(bags, row + _AHEAD, 0, bags.strides[1])
            _prefetch_mechanics(all_mechanics, row + _AHEAD)
            if action == RESTART and not rules.size:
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
                if config.is_challenge:
                    _enter_challenge(rules, world, bag, archive, mechanics, plans, challenges, row)
                row_info.next_seed = _seed_after(config, world)
            else:
                action = _translate(rules, config, world, bag, mechanics, challenges, row, action)
                first_plan = row * config.plans_per_row
                _step(
                    rules,
                    world,
                    bag,
                    archive,
                    canvases[thread],
                    mechanics,
                    plans,
                    first_plan,
                    action,
                )
                outcome = _judge(config, world, bag, mechanics, challenges, row)
                rewards[row], terminated[row], truncated[row] = outcome
                if terminated[row] | truncated[row]:
                    _write_achievements(config, bag, unlocked[row])
            cramped[row] = not pages.roomy(len(archive), world.n_pages, rules.pages_per_tick)
            prefetch(states, row + _AHEAD, _CELLS, _MID_CELLS)
            _observe(rules, config, world, bag, mechanics, challenges, row, ids[row])
            prefetch(states, row + _AHEAD, _MID_CELLS, _FIRST_PLANT + 1)
        rows = claim(progress, thread, rows, len(actions))


@kernel
def write_ids(
    tables: Array, configs: Array, worlds: tuple, challenges: Challenges, ids: Array
) -> None:
    states, bags, all_mechanics = worlds
    for row in range(len(states)):
        world, bag, mechanics = states[row], bags[row], row_of(all_mechanics, row)
        _observe(tables[0], configs[0], world, bag, mechanics, challenges, row, ids[row])


@kernel
def write_masks(
    tables: Array, configs: Array, worlds: tuple, challenges: Challenges, masks: Array
) -> None:
    rules, config, (states, bags, all_mechanics) = tables[0], configs[0], worlds
    for row in range(len(states)):
        world, bag, mechanics = states[row], bags[row], row_of(all_mechanics, row)
        acts = can_act(rules, world, bag, mechanics)
        for action in range(masks.shape[1]):
            number = _translate(rules, config, world, bag, mechanics, challenges, row, action)
            allowed = acts and is_allowed(rules, world, bag, mechanics, rules.actions[number])
            masks[row, action] = allowed and number != NOOP
        masks[row, NOOP] = True


@kernel
def write_one_hot(progress: Progress, thread: int, ids: Array, spec: tuple, vectors: Array) -> None:
    """Write ids as vectors. `spec` has each entry's place in them, encoding and highest value."""
    offsets, encodings, highest = spec
    rows = claim(progress, thread, range(0), len(ids))
    while len(rows):
        for row in rows:
            vector = vectors[row]
            for i in range(len(vector)):
                vector[i] = 0
            for i in range(len(offsets)):
                at, value = offsets[i], int(ids[row, i])
                if encodings[i] == ONE_HOT:
                    vector[at + value] = 1
                elif encodings[i] == LINEAR:
                    vector[at] = ids[row, i] / highest[i]
                elif value and encodings[i] == LOGARITHM:
                    vector[at] = math.log1p(value) / math.log1p(float(highest[i]))
                else:
                    while value:
                        vector[at], at, value = value & 1, at + 1, value >> 1
        rows = claim(progress, thread, rows, len(ids))


@kernel
def write_pixels(
    progress: Progress, thread: int, tables: Array, worlds: tuple, paints: Paints, frames: Array
) -> None:
    states, bags, all_mechanics = worlds
    rows = claim(progress, thread, range(0), len(states))
    while len(rows):
        for row in rows:
            mechanics = row_of(all_mechanics, row)
            paint(tables[0], states[row], bags[row], mechanics, paints, frames[row])
        rows = claim(progress, thread, rows, len(states))
