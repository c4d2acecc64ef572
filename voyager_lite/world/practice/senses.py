"""A policy's senses and tests, in compiled code. Each reads what the basic Bot's does."""

from voyager_lite.world.bot.targets import locate, side_of, way_of
from voyager_lite.world.engine.cells import is_free, occupant, spot
from voyager_lite.world.engine.jit import helper, inlined
from voyager_lite.world.engine.layout import (
    BLOCK_MASK,
    BLOCKS,
    COUNT,
    DX,
    DY,
    NONE,
    STRIDES,
    Array,
    Mechanics,
    Row,
    State,
    Tables,
)
from voyager_lite.world.engine.mechanics import layout as tiles
from voyager_lite.world.engine.mechanics.goals import conditions_hold
from voyager_lite.world.engine.mechanics.sight import visible_tile
from voyager_lite.world.engine.mechanics.signals import level_at
from voyager_lite.world.practice import layout

#: The rules, the world, its mechanics, the drill, and the bag now and at the episode's start.
Scene = tuple


@inlined
def _field(rules: Tables, world: State, mechanics: Mechanics, kind: int, at: int) -> int:
    is_own = at == spot(world.x, world.y)
    cell = int(world.cells[at] & BLOCK_MASK if is_own else world.cells[at])
    if kind == layout.NAME:
        return cell & BLOCK_MASK
    if kind == layout.FREE:
        return int(is_free(rules, cell))
    if kind == layout.CREATURE:
        return occupant(cell)
    if kind == layout.LEVEL:
        return level_at(rules, world, mechanics, at)
    if kind == layout.LIGHT:
        return mechanics.tiles[at, tiles.LIGHT]
    if kind == layout.HOLDS:
        holds = False
        for stack in range(tiles.STACKS):
            holds |= mechanics.tiles[at, tiles.ITEM + stack] != 0
        return int(holds)
    mark = mechanics.tiles[at, tiles.MARK]
    if kind == layout.FIXED:
        return int(mark & tiles.FIXED != 0)
    port = 0 if kind == layout.MARK else tiles.INPUT_PORT
    port = tiles.OUTPUT_PORT if kind == layout.OUTPUT else port
    return mark & tiles.NUMBER_MASK if mark & (tiles.INPUT_PORT | tiles.OUTPUT_PORT) == port else 0


@inlined
def visits(world: State, drill: Row, side: int, distance: int) -> int:
    tile = drill.tiles[spot(world.x, world.y) + distance * STRIDES[way_of(world, side)]]
    return tile.visits if tile.on_path == drill.episode else 0


@helper
def find(rules: Tables, world: State, mechanics: Mechanics, drill: Row, target: int) -> None:
    """Look for a target, unless it has just been looked for."""
    if target != drill.target or world.tick != drill.target_tick:
        drill.target, drill.target_tick = target, world.tick
        drill.forward, drill.across = locate(rules, world, mechanics, target)


@inlined
def read(scene: Scene, sense: Row, way: int) -> int:
    """What a sense reads, where `way` is the side that its rule is being tried on."""
    rules, world, mechanics, drill, bag, first_bag = scene
    side = way if sense.side == layout.WAY else sense.side
    if sense.kind < layout.VISITS:
        facing = way_of(world, side)
        at = visible_tile(rules, world, DX[facing] * sense.subject, DY[facing] * sense.subject)
        return 0 if at == NONE else _field(rules, world, mechanics, sense.kind, at)
    if sense.kind == layout.VISITS:
        return visits(world, drill, side, sense.subject)
    if sense.kind == layout.GAINED:
        return bag[COUNT, sense.subject] - first_bag[COUNT, sense.subject]
    if sense.kind == layout.IS_MET:
        return int(conditions_hold(mechanics.room, False))
    if sense.kind == layout.COUNTER:
        return drill.counter
    find(rules, world, mechanics, drill, sense.subject)
    if sense.kind == layout.DISTANCE:
        return abs(drill.forward) + abs(drill.across)
    toward = side_of(rules, world, drill.forward, drill.across)
    return int(toward == way) if sense.side == layout.WAY else toward


@inlined
def _sides_that_hold(scene: Scene, rule: Row) -> int:
    """A bit for each of the rule's sides on which its tests hold. With no sides, it has bit 0."""
    found = 0
    for n in range(max(1, rule.n_sides)):
        holds = True
        for index in range(rule.n_tests):
            test = rule.tests[index]
            if (test.low <= read(scene, test.sense, rule.sides[n]) <= test.high) != test.wanted:
                holds = False
                break
        found |= holds << n
    return found


@inlined
def first_rule(scene: Scene, policy: Array) -> tuple[int, int]:
    """The index of the rule to follow, and the bits of its sides on which its tests hold."""
    for index in range(len(policy) - 1):
        found = _sides_that_hold(scene, policy[index])
        if found:
            return index, found
    return len(policy) - 1, 0


@helper
def kind_of_tile(world: State, mechanics: Mechanics, side: int) -> int:
    """What a hand would work on: the creature or block on one side, and whether it is fixed."""
    at = spot(world.x, world.y) + STRIDES[way_of(world, side)]
    creature = occupant(world.cells[at])
    thing = BLOCKS + creature if creature else world.cells[at] & BLOCK_MASK
    return 2 * thing + tiles.is_fixed(mechanics, at)
