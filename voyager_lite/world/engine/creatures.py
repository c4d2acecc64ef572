"""What creatures do in a tick."""

from voyager_lite.world.engine.bag import hurt
from voyager_lite.world.engine.cells import (
    chunk_of,
    is_lively,
    occupant,
    occupy,
    set_block,
    spot,
    steps_to,
)
from voyager_lite.world.engine.chance import die, roll
from voyager_lite.world.engine.jit import helper
from voyager_lite.world.engine.layout import (
    CERTAIN,
    DX,
    DY,
    FLY,
    MISSILES,
    MOST_CREATURES,
    NOBODY,
    NONE,
    PLAYER,
    SHOOT,
    Array,
    Row,
    State,
    Tables,
)

# How often a step toward or away from the player goes along the longer axis.
_CHASER_DIRECT = int(0.8 * CERTAIN)
_SHOOTER_DIRECT = int(0.6 * CERTAIN)


@helper
def add_creature(rules: Tables, world: State, kind: int, x: int, y: int, way: int) -> None:
    crowded = world.n_creatures == MOST_CREATURES
    occupy(world, spot(x, y), NOBODY if crowded else kind)
    if not crowded:
        creature = world.creatures[world.n_creatures]
        creature.x, creature.y, creature.kind, creature.way = x, y, kind, way
        creature.health, creature.cooldown = rules.species[kind].health, 0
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
def transform(world: State, at: int, kind: int) -> None:
    """Turn the creature on a tile into another kind."""
    creature = world.creatures[creature_at(world, at)]
    creature.kind = kind
    occupy(world, at, kind)
    world.changed[chunk_of(creature.x, creature.y)] = True


@helper
def _toward(world: State, creature: Row, longer_axis: bool) -> tuple[int, int]:
    dx, dy = world.x - creature.x, world.y - creature.y
    sideways = (abs(dx) > abs(dy)) == longer_axis
    return (int(dx > 0) - int(dx < 0)) * sideways, (int(dy > 0) - int(dy < 0)) * (not sideways)


@helper
def _walk(rules: Tables, world: State, creature: Row, dx: int, dy: int) -> bool:
    """Take a step if the way is clear. It does not branch, as no processor could predict it."""
    x, y, kind = creature.x, creature.y, creature.kind
    entry = rules.passage[world.cells[spot(x + dx, y + dy)]] & rules.species[kind].passage
    clear = (entry != 0) & (creature.health > 0)
    creature.x, creature.y = x + dx * clear, y + dy * clear
    occupy(world, spot(x, y), NOBODY)
    occupy(world, spot(creature.x, creature.y), kind)
    return clear


@helper
def _roam(rules: Tables, world: State, bag: Array, creature: Row, species: Row) -> None:
    """Graze or chase: a grazer is a chaser that never pursues and does no harm."""
    dice = roll(world)
    sees = steps_to(world, creature.x, creature.y) <= species.sight
    pursues = sees & (die(dice, 0) < species.pursue)
    wanders = (not pursues) & (die(dice, 1) < species.wander)
    dx, dy = _toward(world, creature, die(dice, 2) < _CHASER_DIRECT)
    way = die(dice, 3) % 4
    _walk(
        rules, world, creature, dx * pursues + DX[way] * wanders, dy * pursues + DY[way] * wanders
    )
    if (species.damage > 0) & (steps_to(world, creature.x, creature.y) <= 1):
        if creature.cooldown:
            creature.cooldown -= 1
        else:
            creature.cooldown = species.cooldown
            hurt(rules, world, bag, species.sleeper_damage if world.asleep else species.damage)


@helper
def _skirmish(rules: Tables, world: State, creature: Row, species: Row) -> None:
    """Back off if crowded; otherwise shoot, close in or wander."""
    creature.cooldown = max(0, creature.cooldown - 1)
    distance = steps_to(world, creature.x, creature.y)
    dice = roll(world)
    dx, dy = _toward(world, creature, die(dice, 0) < _SHOOTER_DIRECT)
    if distance <= species.shy and _walk(rules, world, creature, -dx, -dy):
        return
    if distance <= species.range and die(dice, 1) < CERTAIN // 2:
        dx, dy = _toward(world, creature, True)
        x, y = creature.x + dx, creature.y + dy
        if creature.cooldown == 0 and rules.passage[world.cells[spot(x, y)]] & MISSILES:
            creature.cooldown = species.cooldown
            add_creature(rules, world, species.missile, x, y, (dx > 0) if dx else 2 + (dy > 0))
    elif distance <= species.sight and die(dice, 2) < species.pursue:
        _walk(rules, world, creature, dx, dy)
    elif die(dice, 3) < species.wander:
        way = die(dice, 1) % 4
        _walk(rules, world, creature, DX[way], DY[way])


@helper
def _fly(rules: Tables, world: State, bag: Array, missile: Row, species: Row) -> None:
    dx, dy = DX[missile.way], DY[missile.way]
    if missile.health <= 0 or _walk(rules, world, missile, dx, dy):
        return
    missile.health = 0
    at = spot(missile.x + dx, missile.y + dy)
    cell = world.cells[at]
    if occupant(cell) == PLAYER:
        hurt(rules, world, bag, species.damage)
    elif occupant(cell) != NOBODY:
        if rules.species[occupant(cell)].behaviour != FLY:
            world.creatures[creature_at(world, at)].health -= species.damage
    elif rules.blocks[cell].wreck:
        set_block(rules, world, at, rules.blocks[cell].wreck)


@helper
def move_creatures(rules: Tables, world: State, bag: Array) -> None:
    """Give each creature its turn. One that has been struck down still gets a parting blow."""
    for index in range(world.n_creatures - 1, -1, -1):
        creature = world.creatures[index]
        if not is_lively(world, creature.x, creature.y):
            continue
        species = rules.species[creature.kind]
        if species.behaviour == SHOOT:
            _skirmish(rules, world, creature, species)
        elif species.behaviour == FLY:
            _fly(rules, world, bag, creature, species)
        else:
            _roam(rules, world, bag, creature, species)
        if creature.health <= 0:
            remove_creature(world, index)
