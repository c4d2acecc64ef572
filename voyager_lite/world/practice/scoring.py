"""How far an episode has got, and whether it can get any further."""

from voyager_lite.records.policies import PASS
from voyager_lite.world.engine.cells import spot
from voyager_lite.world.engine.jit import helper, inlined
from voyager_lite.world.engine.layout import REST, STRIDES, WINDOW, Mechanics, Row, State, Tables
from voyager_lite.world.engine.mechanics.goals import count_of, progress, shortfall
from voyager_lite.world.engine.mechanics.layout import LEVEL, N_HARM


@inlined
def exit_distance(world: State, room: Row) -> int:
    return abs(room.goal.exit % WINDOW - world.x) + abs(room.goal.exit // WINDOW - world.y)


@inlined
def is_pending(mechanics: Mechanics) -> bool:
    """Whether a tile's timer is running, or a night is not yet over."""
    return mechanics.waiting.rows != 0 or mechanics.room.tick < mechanics.room.goal.dawn


@inlined
def is_still(rules: Tables, world: State, mechanics: Mechanics) -> bool:
    """Whether nothing in the room changes unless the player changes it."""
    for index in range(world.n_creatures):
        if rules.species[world.creatures[index].kind].behaviour != REST:
            return False
    return not is_pending(mechanics)


@inlined
def is_hurt(room: Row) -> bool:
    """Whether more harm was taken than the goal allows, which nothing can undo."""
    for n in range(room.goal.n_conditions if room.harm else 0):
        condition = room.goal.conditions[n]
        if condition.measure == N_HARM and room.counts[n] > condition.at_most:
            return True
    return False


@inlined
def note_gains(world: State, mechanics: Mechanics, drill: Row, episode: Row) -> None:
    """Update an episode's progress, and the signs that come from where the player stands."""
    here, met = spot(world.x, world.y), progress(mechanics.room)
    is_new = drill.tiles[here].stood != drill.episode
    if is_new or met > episode.progress:
        episode.last_gain = episode.last_change = episode.turns
        episode.progress = max(met, episode.progress)
        episode.nearest = min(episode.nearest, exit_distance(world, mechanics.room))
        episode.visited += is_new
        drill.tiles[here].stood = drill.episode
    for stride in STRIDES:
        beside = drill.tiles[here + stride]
        if mechanics.tiles[here + stride, LEVEL] and beside.charged != drill.episode:
            beside.charged = drill.episode
            episode.charged += 1


@inlined
def note_work(drill: Row, episode: Row, at: int, is_blow: bool) -> None:
    """Count a hand's effect on a tile: every blow, and other work once for each tile."""
    if is_blow or drill.tiles[at].worked != drill.episode:
        drill.tiles[at].worked, episode.last_change = drill.episode, episode.turns
        episode.worked += 1


@helper
def _nearness(room: Row) -> float:
    """How close the conditions are to holding, from 0 to 1. A near miss beats a bad one."""
    total = 0.0
    for n in range(room.goal.n_conditions):
        total += 3 / (3 + shortfall(room.goal.conditions[n], count_of(room, n)))
    return total / max(1, room.goal.n_conditions)


@helper
def score(drill: Row, episode: Row, room: Row, first_distance: int) -> float:
    """`PASS` for a pass, and otherwise the best progress plus shaping terms; less a small cost."""
    cost = 0.02 * (episode.ticks / (episode.ticks + 100) + episode.wasted / (episode.wasted + 20))
    if episode.passed:
        return PASS - 0.25 * episode.overdrawn - cost
    visited, charged, worked, closeness, ending = drill.shaping
    total = episode.progress + closeness * (1 - episode.nearest / first_distance)
    total += visited * episode.visited / (episode.visited + 30)
    total += charged * episode.charged / (episode.charged + 10)
    total += worked * episode.worked / (episode.worked + 10)
    total += ending * _nearness(room)
    return total / (1 + visited + charged + worked + closeness + ending) - cost
