"""The slow changes: daylight, the growth of plants, and creatures coming and going."""

from voyager_lite.world.engine.cells import (
    chunk_of,
    is_lively,
    occupant,
    set_block,
    spot,
    steps_to,
)
from voyager_lite.world.engine.creatures import add_creature, is_hostile, remove_creature
from voyager_lite.world.engine.jit import helper, inlined
from voyager_lite.world.engine.layout import (
    BLOCK_MASK,
    CERTAIN,
    CHUNK,
    DX,
    DY,
    FLY,
    KINDS,
    NOBODY,
    PLAYER,
    SPAN,
    Canvas,
    Mechanics,
    Row,
    State,
    Tables,
)
from voyager_lite.world.engine.mechanics.layout import LIGHT
from voyager_lite.world.engine.rng import die, pick, roll, spread, stir
from voyager_lite.world.engine.simd import LANES, below, count_bits, highest_bit, load

#: Ticks between the rounds in which creatures come and go.
ROUND = 10
#: It is night when the daylight is below this.
DUSK = 0.5


@helper
def is_night(rules: Tables, world: State) -> bool:
    return rules.daylight[world.clock] < DUSK


@helper
def light(rules: Tables, world: State, clock: int) -> float:
    return rules.daylight[clock] if world.layer == 0 else 0.0


@helper
def _is_trampled(rules: Tables, world: State, x: int, y: int) -> bool:
    trampled = False
    for way in range(4):
        kind = occupant(world.cells[spot(x + DX[way], y + DY[way])])
        trampled |= NOBODY < kind < PLAYER and rules.species[kind].behaviour != FLY
    return trampled


@inlined
def grow_plants(rules: Tables, world: State) -> None:
    for index in range(world.n_plants - 1, -1, -1):
        plant = world.plants[index]
        x, y = plant.x - world.left, plant.y - world.top
        if plant.layer != world.layer or not is_lively(world, x, y):
            continue
        block = rules.blocks[world.cells[spot(x, y)] & BLOCK_MASK]
        if block.trampled and _is_trampled(rules, world, x, y):
            set_block(rules, world, spot(x, y), block.wreck)
        elif block.grows_into:
            plant.age += 1
            if plant.age > block.grows_after:
                set_block(rules, world, spot(x, y), block.grows_into)
        elif not block.trampled:
            world.n_plants -= 1
            world.plants[index] = world.plants[world.n_plants]


@helper
def _sites_in_row(rules: Tables, world: State, spawning: Row, left: int, y: int) -> int:
    """A bit for each tile in one row of a chunk on which a creature could appear."""
    blocks, sites = load(world.cells, spot(left, y), CHUNK) & BLOCK_MASK, 0
    for m in range(spawning.on.first, spawning.on.first + spawning.on.size):
        sites |= below(blocks ^ int(rules.members[m]), 1)
    return sites


@helper
def _try_to_appear(
    rules: Tables, world: State, mechanics: Mechanics, spawning: Row, chunk: int
) -> None:
    left, top = chunk % SPAN * CHUNK, chunk // SPAN * CHUNK
    space = 0
    for y in range(top, top + CHUNK):
        space += count_bits(_sites_in_row(rules, world, spawning, left, y))
    if space < max(1, spawning.space):
        return
    # Throw darts until one lands on a site.
    while True:
        dice = roll(world)
        x, y = die(dice, 0) * CHUNK // CERTAIN, top + die(dice, 1) * CHUNK // CERTAIN
        if _sites_in_row(rules, world, spawning, left, y) >> x & 1:
            break
    x += left
    vacant = occupant(world.cells[spot(x, y)]) == NOBODY
    if mechanics is not None:
        vacant &= mechanics.tiles[spot(x, y), LIGHT] == 0 or not is_hostile(rules, spawning.kind)
    if vacant and steps_to(world, x, y) >= spawning.distance[0]:
        add_creature(rules, world, spawning.kind, x, y, 0)


@helper
def _try_to_vanish(world: State, spawning: Row, chunk: int, count: int) -> None:
    skip = pick(world, count)
    for index in range(world.n_creatures):
        creature = world.creatures[index]
        if creature.kind == spawning.kind and chunk_of(creature.x, creature.y) == chunk:
            skip -= 1
            if skip == -1 and steps_to(world, creature.x, creature.y) >= spawning.distance[1]:
                remove_creature(world, index)
                return


@helper
def take_census(rules: Tables, world: State, canvas: Canvas) -> None:
    for s in range(rules.n_spawnings):
        for chunk in range(LANES):
            canvas.census[rules.spawnings[s].kind, chunk] = 0
    lived = 1 << chunk_of(world.x, world.y)
    for index in range(world.n_creatures):
        creature = world.creatures[index]
        chunk = chunk_of(creature.x, creature.y)
        canvas.census[creature.kind & (KINDS - 1), chunk] += 1
        lived |= 1 << chunk
    world.lived |= lived


@helper
def come_and_go(
    rules: Tables, world: State, canvas: Canvas, mechanics: Mechanics, chunks: int, clock: int
) -> bool:
    """Play one round in the chunks whose bits are set, if anything has ever lived there.

    The canvas must hold a census. Returns whether that is now out of date.
    """
    bright, has_changed = light(rules, world, clock), False
    for s in range(rules.n_spawnings):
        spawning = rules.spawnings[s]
        if not spawning.layers >> world.layer & 1:
            continue
        least = int(spawning.least[0] + (spawning.least[1] - spawning.least[0]) * bright)
        most = int(spawning.most[0] + (spawning.most[1] - spawning.most[0]) * bright)
        # A lane for each chunk.
        counts = load(canvas.census[spawning.kind], 0, LANES)
        luck = stir(spread(roll(world))) >> 16
        short = below(counts, least)
        due = short & below(luck, spawning.appear)
        due |= ~short & below(most, counts) & below(luck, spawning.vanish)
        due &= chunks & world.lived
        while due:
            chunk = highest_bit(due)
            due ^= 1 << chunk
            before = world.n_creatures
            if short >> chunk & 1:
                _try_to_appear(rules, world, mechanics, spawning, chunk)
            else:
                _try_to_vanish(world, spawning, chunk, canvas.census[spawning.kind, chunk])
            has_changed |= world.n_creatures != before
    return has_changed
