"""What a creature near the player does in its turn."""

from voyager_lite.world.engine.bag import hurt
from voyager_lite.world.engine.cells import (
    occupant,
    set_block,
    spot,
    steps_to,
)
from voyager_lite.world.engine.creatures import add_creature, creature_at, remove_creature
from voyager_lite.world.engine.jit import helper
from voyager_lite.world.engine.layout import (
    BLOCK_BITS,
    CERTAIN,
    DX,
    DY,
    FLY,
    KINDS,
    MISSILES,
    NOBODY,
    PLAYER,
    SHOOT,
    Array,
    Row,
    State,
    Tables,
)
from voyager_lite.world.engine.rng import die, roll

# How often a step toward or away from the player goes along the longer axis.
_CHASER_DIRECT = int(0.8 * CERTAIN)
_SHOOTER_DIRECT = int(0.6 * CERTAIN)


@helper
def _toward(world: State, creature: Row, longer_axis: bool) -> tuple[int, int]:
    dx, dy = world.x - creature.x, world.y - creature.y
    sideways = (abs(dx) > abs(dy)) == longer_axis
    return (int(dx > 0) - int(dx < 0)) * sideways, (int(dy > 0) - int(dy < 0)) * (not sideways)


@helper
def walk(rules: Tables, world: State, creature: Row, dx: int, dy: int) -> bool:
    """Take a step if the way is clear. It does not branch, as no processor could predict it."""
    x, y, kind = creature.x, creature.y, creature.kind & (KINDS - 1)
    here, there = spot(x, y), spot(x + dx, y + dy)
    left, entered = world.cells[here], world.cells[there]
    clear = (rules.passage[entered] & rules.species[kind].passage != 0) & (creature.health > 0)
    mark = clear * kind << BLOCK_BITS
    world.cells[here], world.cells[there] = left ^ mark, entered ^ mark
    creature.x, creature.y = x + dx * clear, y + dy * clear
    return clear


@helper
def _chase(rules: Tables, world: State, bag: Array, creature: Row, species: Row) -> None:
    """Close in or wander, and then strike if it can. A grazer never pursues, and does no harm."""
    dice = roll(world)
    sees = steps_to(world, creature.x, creature.y) <= species.sight
    pursues = sees & (die(dice, 0) < species.pursue)
    wanders = (not pursues) & (die(dice, 1) < species.wander)
    dx, dy = _toward(world, creature, die(dice, 2) < _CHASER_DIRECT)
    way = die(dice, 3) % 4
    walk(rules, world, creature, dx * pursues + DX[way] * wanders, dy * pursues + DY[way] * wanders)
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
    if distance <= species.shy and walk(rules, world, creature, -dx, -dy):
        return
    if distance <= species.range and die(dice, 1) < CERTAIN // 2:
        dx, dy = _toward(world, creature, True)
        x, y = creature.x + dx, creature.y + dy
        if creature.cooldown == 0 and rules.passage[world.cells[spot(x, y)]] & MISSILES:
            creature.cooldown = species.cooldown
            add_creature(rules, world, species.missile, x, y, (dx > 0) if dx else 2 + (dy > 0))
    elif distance <= species.sight and die(dice, 2) < species.pursue:
        walk(rules, world, creature, dx, dy)
    elif die(dice, 3) < species.wander:
        way = die(dice, 1) % 4
        walk(rules, world, creature, DX[way], DY[way])


@helper
def _fly(rules: Tables, world: State, bag: Array, missile: Row, species: Row) -> None:
    dx, dy = DX[missile.way], DY[missile.way]
    if missile.health <= 0 or walk(rules, world, missile, dx, dy):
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
def react(rules: Tables, world: State, bag: Array, index: int) -> None:
    """A creature's turn near the player. One that has been struck down gets a parting blow."""
    creature = world.creatures[index]
    species = rules.species[creature.kind]
    if species.behaviour == SHOOT:
        _skirmish(rules, world, creature, species)
    elif species.behaviour == FLY:
        _fly(rules, world, bag, creature, species)
    else:
        _chase(rules, world, bag, creature, species)
    if creature.health <= 0:
        remove_creature(world, index)
