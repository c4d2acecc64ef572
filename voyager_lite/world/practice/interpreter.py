"""The compiled interpreter of policies. Each action does what the basic Bot's does."""

from voyager_lite.world.bot.targets import side_of, way_of
from voyager_lite.world.engine import layout as engine
from voyager_lite.world.engine import tile_sets
from voyager_lite.world.engine.cells import ahead, part_at, spot
from voyager_lite.world.engine.jit import helper, inlined, kernel
from voyager_lite.world.engine.layout import COUNT, FIRST_MOVE, NONE, NOOP, Array, Mechanics, Row
from voyager_lite.world.engine.mechanics.goals import conditions_hold
from voyager_lite.world.engine.mechanics.layout import COLUMNS
from voyager_lite.world.engine.mechanics.storage import clear_tiles
from voyager_lite.world.engine.step import step
from voyager_lite.world.practice import layout, scoring, senses
from voyager_lite.world.practice.senses import Scene

#: An episode ends after this many turns in which it got no further, unless a timer is running.
PATIENCE = 24
#: The bits of an entry in a drill's table of effects.
TRIED, WORKED = 1, 2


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
        for column in range(COLUMNS):
            mechanics.tiles[at, column] = first.tiles[at, column]


@inlined
def _choose(scene: Scene, rule: Row, found: int, least_visited: bool) -> int:
    """One of the sides on which a rule's tests held: the first, or the first least visited."""
    chosen, fewest = 0, 1 << 30
    for n in range(rule.n_sides):
        if found >> n & 1:
            count = senses.visits(scene[1], scene[3], rule.sides[n], 1) if least_visited else 0
            if count < fewest:
                chosen, fewest = rule.sides[n], count
    return chosen


@inlined
def _engine_action(scene: Scene, rule: Row, found: int, action: Row) -> int:
    rules, world, mechanics, drill = scene[:4]
    if action.kind == layout.HAND:
        return action.subject
    side = action.side
    if side == layout.TARGET:
        senses.find(rules, world, mechanics, drill, action.subject)
        side = side_of(rules, world, drill.forward, drill.across)
    elif side in (layout.WAY, layout.LEAST_VISITED):
        side = _choose(scene, rule, found, side == layout.LEAST_VISITED)
    way = drill.heading if action.side == layout.HEADING else way_of(world, side)
    return (FIRST_MOVE if action.kind == layout.STEP else drill.face_action) + way


@inlined
def _act(parts: tuple, allowed: int, action: Row, number: int, rotate: int) -> tuple[bool, bool]:
    """Play an action until its work or its test is over, and turn what it placed.

    Returns whether it had an effect, and whether it ran the room's test.
    """
    tables, states, bag, archive, canvases, all_mechanics, plans = parts
    rules, world, mechanics = tables[0], states[0], all_mechanics[0]
    start, acted, tested = world.tick, False, False
    turns = action.side if action.kind == layout.HAND else 0
    while world.tick < allowed and not world.dead:
        step(rules, world, bag, archive, canvases[0], mechanics, plans, number)
        acted |= mechanics.acted and world.tick == start + 1
        tested |= mechanics.room.step != 0
        if world.working == NONE and not mechanics.room.step:
            if not (turns and acted and part_at(rules, world, ahead(world)).turns):
                break
            number, turns = rotate, turns - 1
    return acted, tested


@inlined
def _start_turn(world: Row, drill: Row) -> None:
    """Update the policy's variables."""
    tile = drill.tiles[spot(world.x, world.y)]
    tile.visits = tile.visits + 1 if tile.on_path == drill.episode else 1
    tile.on_path, tile.poses[world.facing] = drill.episode, drill.epoch
    drill.heading = world.facing
    drill.counter += 1


@helper
def _record(scene: Scene, traced: Array, readings: Array, followed: int, chosen: int) -> None:
    """Write down what the senses read at one turn, on each side."""
    for side in range(len(readings)):
        for n in range(len(traced)):
            is_same = side > 0 and traced[n].side != layout.WAY
            readings[side, n] = readings[0, n] if is_same else senses.read(scene, traced[n], side)
        readings[side, layout.TRACED_RULE], readings[side, layout.TRACED_SIDE] = followed, chosen
        readings[side, layout.TRACED_KIND] = senses.kind_of_tile(scene[1], scene[2], side)


@inlined
def _follow(
    parts: tuple, scene: Scene, allowed: int, rule: Row, found: int, episode: Row, effects: Array
) -> bool:
    """Do a rule's actions. Returns whether the episode goes on."""
    rules, world, mechanics, drill, bag = scene[:5]
    for n in range(rule.n_actions):
        action = rule.actions[n]
        if action.kind == layout.RESET:
            drill.counter = 0
            continue
        number, target = _engine_action(scene, rule, found, action), ahead(world)
        here, does = spot(world.x, world.y), rules.actions[number].does
        is_hand = action.kind == layout.HAND and number != NOOP and does != engine.STEP_BACK
        kind = senses.kind_of_tile(world, mechanics, 0) if is_hand else 0
        lacks_item = action.item != NONE and bag[COUNT, action.item] == 0
        acted, tested = _act(parts, allowed, action, number, drill.rotate_action)
        if mechanics.room.number:
            # An action left over would be played in the next room, so it does not count.
            episode.passed = not drill.until_met and n == rule.n_actions - 1
            episode.progress = 1.0
            return False
        scoring.note_gains(world, mechanics, drill, episode)
        if world.dead or tested or scoring.is_hurt(mechanics.room):
            return False
        episode.wasted += not acted and number != NOOP
        if lacks_item:
            episode.overdrawn |= drill.frugal and does not in (engine.APPLY, engine.PUT)
        elif is_hand:
            effects[number, kind] |= WORKED if acted else TRIED
        if is_hand and acted:
            scoring.note_work(drill, episode, target, does == engine.ATTACK)
        # A step changes what the policy remembers, and may have pushed something.
        step_matters = spot(world.x, world.y) != here and (drill.remembers or world.n_creatures > 0)
        if (is_hand and acted) or step_matters or not scoring.is_still(rules, world, mechanics):
            drill.epoch += 1
    return True


@inlined
def _play(
    parts: tuple, scene: Scene, allowed: int, policy: Array, episode: Row, notes: tuple
) -> None:
    """One episode. It ends early once it is lost, goes in a circle, or stops getting further."""
    world, mechanics, drill = scene[1], scene[2], scene[3]
    effects, traced, readings = notes
    first_epoch = drill.epoch
    scoring.note_gains(world, mechanics, drill, episode)
    while not (drill.until_met and conditions_hold(mechanics.room, False)):
        posed = drill.tiles[spot(world.x, world.y)].poses[world.facing]
        if posed < first_epoch:
            episode.last_change = episode.turns  # the way back out of a dead end is no circle
        is_stuck = episode.turns - episode.last_change > PATIENCE
        is_over = world.tick >= allowed or (is_stuck and not scoring.is_pending(mechanics))
        if is_over or posed == drill.epoch:
            return
        _start_turn(world, drill)
        index, found = senses.first_rule(scene, policy)
        rule = policy[index]
        if episode.turns < len(readings):
            chosen = _choose(scene, rule, found, rule.actions[0].side == layout.LEAST_VISITED)
            _record(scene, traced, readings[episode.turns], index, chosen)
        episode.turns += 1
        if not _follow(parts, scene, allowed, rule, found, episode, effects):
            return
    episode.passed = scoring.exit_distance(world, mechanics.room) <= allowed - world.tick


@kernel
def run_episodes(
    parts: tuple,
    instances: tuple,
    drills: Array,
    policy: Array,
    chosen: Array,
    floors: Array,
    episodes: Array,
    notes: tuple,
) -> tuple[int, int]:
    """Play the chosen instances until the scores fall below a floor.

    Returns how many were played, and their ticks. Each counts at least one, so every search ends.
    """
    rules, states, bag, mechanics = parts[0][0], parts[1], parts[2], parts[5][0]
    first_states, first_bags, first_mechanics, allowed = instances
    drill, total, ticks = drills[0], 0.0, 0
    drill.remembers = False
    for n in range(len(policy)):
        drill.remembers |= policy[n].remembers != 0
    for n in range(len(chosen)):
        i, episode = chosen[n], episodes[n]
        _restore(states, bag, mechanics, (first_states[i], first_bags[i], first_mechanics[i]))
        drill.episode += 1
        drill.epoch += 1
        drill.counter, drill.target = 0, NONE
        distance = max(1, scoring.exit_distance(states[0], mechanics.room))
        episode.passed = episode.overdrawn = False
        episode.progress, episode.nearest = 0.0, distance
        episode.wasted = episode.turns = episode.last_gain = episode.last_change = 0
        episode.visited = episode.charged = episode.worked = 0
        scene = rules, states[0], mechanics, drill, bag, first_bags[i]
        _play(parts, scene, allowed[i], policy, episode, notes)
        episode.ticks = states[0].tick - first_states[i].tick
        episode.score = scoring.score(drill, episode, mechanics.room, distance)
        episode.passed &= not episode.overdrawn
        total, ticks = total + episode.score, ticks + max(1, episode.ticks)
        if (n < len(floors) and total < floors[n]) or (drill.until_failure and not episode.passed):
            return n + 1, ticks
    return len(chosen), ticks
