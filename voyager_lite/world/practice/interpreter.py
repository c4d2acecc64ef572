"""The compiled interpreter of policies. Each sense and action does what the basic Bot's does."""

from voyager_lite.records.policies import PASS
from voyager_lite.world.bot.targets import EXIT, locate, side_of, way_of
from voyager_lite.world.engine import layout as engine
from voyager_lite.world.engine import tile_sets
from voyager_lite.world.engine.cells import ahead, is_free, occupant, spot
from voyager_lite.world.engine.jit import helper, kernel
from voyager_lite.world.engine.layout import (
    BLOCK_MASK,
    DX,
    DY,
    FIRST_MOVE,
    NONE,
    NOOP,
    REST,
    Array,
    Mechanics,
    Row,
    State,
    Tables,
)
from voyager_lite.world.engine.mechanics import layout as tiles
from voyager_lite.world.engine.mechanics.goals import conditions_hold, progress
from voyager_lite.world.engine.mechanics.sight import visible_tile
from voyager_lite.world.engine.mechanics.signals import level_at
from voyager_lite.world.engine.mechanics.storage import clear_tiles
from voyager_lite.world.engine.step import step
from voyager_lite.world.practice import layout


@helper
def _look(rules: Tables, world: State, mechanics: Mechanics, sense: Row) -> int:
    way = way_of(world, sense.side)
    at = visible_tile(rules, world, DX[way] * sense.subject, DY[way] * sense.subject)
    if at == NONE:
        return 0
    cell = int(world.cells[at] if sense.subject else world.cells[at] & BLOCK_MASK)
    mark = mechanics.tiles[at, tiles.MARK]
    if sense.kind == layout.NAME:
        return cell & BLOCK_MASK
    if sense.kind == layout.CREATURE:
        return occupant(cell)
    if sense.kind == layout.FREE:
        return int(is_free(rules, cell))
    if sense.kind == layout.LEVEL:
        return level_at(rules, world, mechanics, at)
    if sense.kind == layout.LIGHT:
        return mechanics.tiles[at, tiles.LIGHT]
    if sense.kind == layout.MARK:
        return 0 if mark & (tiles.INPUT_PORT | tiles.OUTPUT_PORT) else mark & tiles.NUMBER_MASK
    return int(mark & tiles.FIXED != 0)


@helper
def _read(rules: Tables, world: State, bag: Array, mechanics: Mechanics, sense: Row) -> int:
    if sense.kind < layout.DISTANCE:
        return _look(rules, world, mechanics, sense)
    if sense.kind == layout.COUNT:
        return bag[engine.COUNT, sense.subject]
    if sense.kind == layout.IS_MET:
        return int(conditions_hold(mechanics.room, False))
    forward, across = locate(rules, world, mechanics, sense.subject)
    return (
        side_of(rules, world, forward, across)
        if sense.kind == layout.TOWARD
        else abs(forward) + abs(across)
    )


@helper
def _first_rule(
    rules: Tables, world: State, bag: Array, mechanics: Mechanics, policy: Array
) -> int:
    for index in range(len(policy) - 1):
        rule, holds = policy[index], True
        for n in range(rule.n_tests):
            test = rule.tests[n]
            value = _read(rules, world, bag, mechanics, test.sense)
            if (test.low <= value <= test.high) != test.wanted:
                holds = False
                break
        if holds:
            return index
    return len(policy) - 1


@helper
def _engine_action(
    rules: Tables, world: State, mechanics: Mechanics, drill: Row, action: Row
) -> int:
    if action.kind == layout.PLAIN:
        return action.target
    side = action.side
    if action.target != NONE:
        forward, across = locate(rules, world, mechanics, action.target)
        side = side_of(rules, world, forward, across)
    return (FIRST_MOVE if action.kind == layout.STEP else drill.face_action) + way_of(world, side)


@helper
def _restore(states: Array, bag: Array, mechanics: Mechanics, instance: tuple) -> None:
    """Go back to the start of an instance. Only the tiles that have any state are copied."""
    first_world, first_bag, first = instance
    clear_tiles(states[0], mechanics)
    states[0] = first_world
    for row in range(bag.shape[0]):
        for slot in range(bag.shape[1]):
            bag[row, slot] = first_bag[row, slot]
    mechanics.room, mechanics.next_plan = first.room, NONE
    mechanics.stateful, mechanics.waiting = first.stateful, first.waiting
    mechanics.visiting = first.stateful
    while mechanics.visiting.rows:
        at = tile_sets.pop(mechanics.visiting)
        for column in range(tiles.COLUMNS):
            mechanics.tiles[at, column] = first.tiles[at, column]


@helper
def _is_still(rules: Tables, world: State, mechanics: Mechanics) -> bool:
    """Whether nothing in the room changes unless the player changes it."""
    for index in range(world.n_creatures):
        if rules.species[world.creatures[index].kind].behaviour != REST:
            return False
    return mechanics.waiting.rows == 0 and mechanics.room.tick >= mechanics.room.goal.dawn


@helper
def _is_lost(room: Row) -> bool:
    """Whether more harm was taken than the goal allows, which nothing can undo."""
    for n in range(room.goal.n_conditions):
        condition = room.goal.conditions[n]
        if condition.measure == tiles.N_HARM and room.counts[n] > condition.at_most:
            return True
    return False


@helper
def _note_gains(
    rules: Tables, world: State, mechanics: Mechanics, drill: Row, episode: Row
) -> bool:
    """Update an episode's progress and signs, and tell whether it has got any further."""
    here, met = spot(world.x, world.y), progress(mechanics.room)
    gained, episode.progress = met > episode.progress, max(met, episode.progress)
    if drill.stood[here] != drill.episode:
        drill.stood[here], gained = drill.episode, True
        episode.visited += 1
        episode.charged += level_at(rules, world, mechanics, here) > 0
        forward, across = locate(rules, world, mechanics, EXIT)
        episode.nearest = min(episode.nearest, abs(forward) + abs(across))
    return gained


@helper
def _act(parts: tuple, allowed: int, action: int) -> bool:
    """Repeat an action until its work or its test is over. Returns whether it had an effect."""
    tables, states, bag, archive, canvases, all_mechanics, plans = parts
    world, mechanics = states[0], all_mechanics[0]
    start, acted = world.tick, False
    while world.tick < allowed and not world.dead:
        step(tables[0], world, bag, archive, canvases[0], mechanics, plans, action)
        acted |= mechanics.acted and world.tick == start + 1
        if world.working == NONE and not mechanics.room.step:
            break
    return acted


@helper
def _play(
    parts: tuple, allowed: int, drill: Row, policy: Array, episode: Row, trace: tuple
) -> None:
    """One episode. It ends early once it is lost, goes in a circle, or stops getting further."""
    rules, world, bag, mechanics = parts[0][0], parts[1][0], parts[2], parts[5][0]
    senses, readings = trace
    gain_tick, first_epoch = world.tick, drill.epoch
    _note_gains(rules, world, mechanics, drill, episode)
    while not (drill.until_met and conditions_hold(mechanics.room, False)):
        here = spot(world.x, world.y)
        in_a_circle = drill.posed[here, world.facing] == drill.epoch
        if in_a_circle or world.tick - gain_tick > drill.patience or world.tick >= allowed:
            return
        if drill.posed[here, world.facing] < first_epoch:
            gain_tick = world.tick  # the way back out of a dead end is no circle
        drill.posed[here, world.facing] = drill.epoch
        index = _first_rule(rules, world, bag, mechanics, policy)
        if episode.turns < len(readings):
            for n in range(len(senses)):
                readings[episode.turns, n] = _read(rules, world, bag, mechanics, senses[n])
            readings[episode.turns, len(senses)] = index
        episode.turns += 1
        rule = policy[index]
        for n in range(rule.n_actions):
            action = _engine_action(rules, world, mechanics, drill, rule.actions[n])
            target, pushes = ahead(world), world.n_creatures > 0
            acted = _act(parts, allowed, action)
            if mechanics.room.number:
                # An action left over would be played in the next room, so it does not count.
                episode.passed = not drill.until_met and n == rule.n_actions - 1
                episode.progress = 1.0
                return
            if world.dead or _is_lost(mechanics.room):
                return
            episode.wasted += not acted and action != NOOP
            does = rules.actions[action].does
            worked = acted and does not in (engine.MOVE, engine.TURN, engine.STEP_BACK)
            if worked and (drill.worked[target] != drill.episode or does == engine.ATTACK):
                drill.worked[target], gain_tick = drill.episode, world.tick
                episode.worked += 1
            if worked or (acted and pushes) or not _is_still(rules, world, mechanics):
                drill.epoch += 1
            if _note_gains(rules, world, mechanics, drill, episode):
                gain_tick, episode.last_gain = world.tick, episode.turns
    episode.passed = True


@helper
def _score(drill: Row, episode: Row, distance: int) -> float:
    """Short of a pass, the progress, plus the signs of getting somewhere."""
    if episode.passed:
        return PASS
    visited, charged, worked, closeness = drill.shaping
    score = episode.progress + closeness * (1 - episode.nearest / distance)
    score += visited * episode.visited / (episode.visited + 30)
    score += charged * episode.charged / (episode.charged + 10)
    return score + worked * episode.worked / (episode.worked + 10)


@kernel
def run_episodes(
    parts: tuple,
    instances: tuple,
    drills: Array,
    policy: Array,
    chosen: Array,
    floors: Array,
    episodes: Array,
    trace: tuple,
) -> tuple[int, int]:
    """Play the chosen instances until the scores fall below a floor.

    Returns how many were played, and their ticks. Each counts at least one, so every search ends.
    """
    states, bag, mechanics = parts[1], parts[2], parts[5][0]
    first_states, first_bags, first_mechanics, allowed = instances
    drill, total, ticks = drills[0], 0.0, 0
    for n in range(len(chosen)):
        i, episode = chosen[n], episodes[n]
        _restore(states, bag, mechanics, (first_states[i], first_bags[i], first_mechanics[i]))
        drill.episode += 1
        drill.epoch += 1
        forward, across = locate(parts[0][0], states[0], mechanics, EXIT)
        distance = max(1, abs(forward) + abs(across))
        episode.passed, episode.progress, episode.nearest = False, 0.0, distance
        episode.wasted = episode.turns = episode.last_gain = 0
        episode.visited = episode.charged = episode.worked = 0
        _play(parts, allowed[i], drill, policy, episode, trace)
        episode.ticks = states[0].tick - first_states[i].tick
        episode.score = _score(drill, episode, distance)
        total, ticks = total + episode.score, ticks + max(1, episode.ticks)
        if n < len(floors) and total < floors[n]:
            return n + 1, ticks
    return len(chosen), ticks
