"""The slow changes: daylight, the growth of plants, and creatures coming and going."""

from voyager_lite.world.engine.cells import (
    chunk_of,
    is_lively,
    is_member,
    occupant,
    set_block,
    spot,
    steps_to,
)
from voyager_lite.world.engine.chance import die, pick, roll
from voyager_lite.world.engine.creatures import add_creature, remove_creature
from voyager_lite.world.engine.jit import helper
from voyager_lite.world.engine.layout import (
    BLOCK_MASK,
    CHUNK,
    CHUNK_AREA,
    DX,
    DY,
    FLY,
    KINDS,
    NOBODY,
    PLAYER,
    SPAN,
    Canvas,
    Row,
    State,
    Tables,
)

#: Ticks between the rounds in which creatures come and go.
ROUND = 10


@helper
def is_night(rules: Tables, world: State) -> bool:
    return rules.daylight[world.clock] < 0.5


@helper
def light(rules: Tables, world: State) -> float:
    return rules.daylight[world.clock] if world.layer == 0 else 0.0


@helper
def _is_trampled(rules: Tables, world: State, x: int, y: int) -> bool:
    trampled = False
    for way in range(4):
        kind = occupant(world.cells[spot(x + DX[way], y + DY[way])])
        trampled |= NOBODY < kind < PLAYER and rules.species[kind].behaviour != FLY
    return trampled


@helper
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
def _try_to_appear(rules: Tables, world: State, canvas: Canvas, spawning: Row, chunk: int) -> None:
    left, top = chunk % SPAN * CHUNK, chunk // SPAN * CHUNK
    space = 0
    for i in range(CHUNK_AREA):
        block = world.cells[spot(left + i % CHUNK, top + i // CHUNK)] & BLOCK_MASK
        canvas.chosen[space] = i
        space += is_member(rules, spawning.on, block)
    if space < max(1, spawning.space):
        return
    site = canvas.chosen[pick(world, space)]
    x, y = left + site % CHUNK, top + site // CHUNK
    vacant = occupant(world.cells[spot(x, y)]) == NOBODY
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
def _take_census(world: State, canvas: Canvas) -> None:
    for chunk in range(SPAN * SPAN):
        for kind in range(KINDS):
            canvas.census[chunk, kind] = 0
    world.lived[chunk_of(world.x, world.y)] = True
    for index in range(world.n_creatures):
        creature = world.creatures[index]
        chunk = chunk_of(creature.x, creature.y)
        canvas.census[chunk, creature.kind] += 1
        world.lived[chunk] = True


@helper
def come_and_go(rules: Tables, world: State, canvas: Canvas, chunks: int) -> None:
    """Play one round in the chunks whose bits are set, if anything has ever lived there."""
    _take_census(world, canvas)
    bright = light(rules, world)
    for s in range(rules.n_spawnings):
        spawning = rules.spawnings[s]
        if not spawning.layers >> world.layer & 1:
            continue
        least = int(spawning.least[0] + (spawning.least[1] - spawning.least[0]) * bright)
        most = int(spawning.most[0] + (spawning.most[1] - spawning.most[0]) * bright)
        for chunk in range(SPAN * SPAN):
            count, luck = canvas.census[chunk, spawning.kind], die(roll(world), 0)
            active = world.lived[chunk] & (chunks >> chunk & 1)
            if active & (count < least) & (luck < spawning.appear):
                _try_to_appear(rules, world, canvas, spawning, chunk)
            elif active & (count > most) & (luck < spawning.vanish):
                _try_to_vanish(world, spawning, chunk, count)
