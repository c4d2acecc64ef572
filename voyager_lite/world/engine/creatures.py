"""The list of the creatures in the window."""

from voyager_lite.world.engine.cells import (
    chunk_of,
    occupy,
    spot,
)
from voyager_lite.world.engine.jit import helper
from voyager_lite.world.engine.layout import (
    CERTAIN,
    FLY,
    MOST_CREATURES,
    NOBODY,
    NONE,
    RESTLESS_BITS,
    Row,
    State,
    Tables,
)


@helper
def _become(rules: Tables, creature: Row, kind: int) -> None:
    species = rules.species[kind]
    creature.kind, creature.alert = kind, species.alert
    creature.restless = species.wander * (1 << RESTLESS_BITS) // CERTAIN


@helper
def add_creature(rules: Tables, world: State, kind: int, x: int, y: int, way: int) -> None:
    crowded = world.n_creatures == MOST_CREATURES
    occupy(world, spot(x, y), NOBODY if crowded else kind)
    if not crowded:
        creature = world.creatures[world.n_creatures]
        creature.x, creature.y, creature.way = x, y, way
        creature.health, creature.cooldown = rules.species[kind].health, 0
        _become(rules, creature, kind)
        world.n_creatures += 1


@helper
def forget_creature(world: State, index: int) -> None:
    """Drop a creature from the list. The last one takes its index."""
    world.n_creatures -= 1
    world.creatures[index] = world.creatures[world.n_creatures]


@helper
def remove_creature(world: State, index: int) -> None:
    occupy(world, spot(world.creatures[index].x, world.creatures[index].y), NOBODY)
    forget_creature(world, index)


@helper
def creature_at(world: State, at: int) -> int:
    for index in range(world.n_creatures):
        if spot(world.creatures[index].x, world.creatures[index].y) == at:
            return index
    return NONE


@helper
def transform(rules: Tables, world: State, at: int, kind: int) -> None:
    """Turn the creature on a tile into another kind."""
    creature = world.creatures[creature_at(world, at)]
    _become(rules, creature, kind)
    occupy(world, at, kind)
    world.changed |= 1 << chunk_of(creature.x, creature.y)


@helper
def is_hostile(rules: Tables, kind: int) -> bool:
    species = rules.species[kind]
    return (species.damage > 0 or species.missile > 0) and species.behaviour != FLY
