"""What a creature near the player does in its turn."""

from voyager_lite.world.engine.bag import hurt
from voyager_lite.world.engine.cells import (
    floor_of,
    occupant,
    set_block,
    spot,
    steps_to,
)
from voyager_lite.world.engine.creatures import add_creature, creature_at, remove_creature
from voyager_lite.world.engine.jit import helper
from voyager_lite.world.engine.layout import (
    BLOCK_BITS,
    BLOCK_MASK,
    CERTAIN,
    DX,
    DY,
    EXPLODE,
    FLY,
    KINDS,
    MISSILES,
    NOBODY,
    NONE,
    PLAYER,
    REST,
    SHOOT,
    Array,
    Mechanics,
    Row,
    State,
    Tables,
)
from voyager_lite.world.engine.mechanics.layout import is_fixed
from voyager_lite.world.engine.mechanics.sight import sees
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
def _approach(rules: Tables, world: State, creature: Row, species: Row) -> None:
    """Close in on the player, or wander. A grazer never pursues."""
    dice = roll(world)
    near = steps_to(world, creature.x, creature.y) <= species.sight
    pursues = near & (die(dice, 0) < species.pursue)
    wanders = (not pursues) & (die(dice, 1) < species.wander)
    dx, dy = _toward(world, creature, die(dice, 2) < _CHASER_DIRECT)
    way = die(dice, 3) % 4
    walk(rules, world, creature, dx * pursues + DX[way] * wanders, dy * pursues + DY[way] * wanders)


@helper
def _chase(rules: Tables, world: State, bag: Array, creature: Row, species: Row) -> None:
    _approach(rules, world, creature, species)
    if (species.damage > 0) & (steps_to(world, creature.x, creature.y) <= 1):
        if creature.cooldown:
            creature.cooldown -= 1
        else:
            creature.cooldown = species.cooldown
            hurt(rules, world, bag, species.sleeper_damage if world.asleep else species.damage)


@helper
def _skirmish(
    rules: Tables, world: State, mechanics: Mechanics, creature: Row, species: Row
) -> None:
    """Back off if crowded; otherwise shoot, close in or wander."""
    creature.cooldown = max(0, creature.cooldown - 1)
    distance = steps_to(world, creature.x, creature.y)
    dice = roll(world)
    dx, dy = _toward(world, creature, die(dice, 0) < _SHOOTER_DIRECT)
    if distance <= species.shy and walk(rules, world, creature, -dx, -dy):
        return
    in_range = distance <= species.range
    if mechanics is not None:
        in_range = in_range and sees(rules, world, creature.x - world.x, creature.y - world.y)
    if in_range and die(dice, 1) < CERTAIN // 2:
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
        if rules.species[occupant(cell)].behaviour not in (FLY, REST):
            world.creatures[creature_at(world, at)].health -= species.damage
    elif rules.blocks[cell].wreck:
        set_block(rules, world, at, rules.blocks[cell].wreck)


@helper
def _explode(rules: Tables, world: State, bag: Array, mechanics: Mechanics, creature: Row) -> None:
    """Hurt the player, and wreck the blocks beside it that could be mined."""
    hurt(rules, world, bag, rules.species[creature.kind].damage)
    creature.health = 0
    for y in range(creature.y - 1, creature.y + 2):
        for x in range(creature.x - 1, creature.x + 2):
            at = spot(x, y)
            breakable = rules.gathering[world.cells[at] & BLOCK_MASK] != NONE
            if breakable and not is_fixed(mechanics, at):
                set_block(rules, world, at, floor_of(rules, world))


@helper
def _stalk(rules: Tables, world: State, bag: Array, mechanics: Mechanics, creature: Row) -> None:
    """Close in, and then burn the fuse while the player stays in range. `cooldown` is the fuse."""
    species = rules.species[creature.kind]
    if steps_to(world, creature.x, creature.y) > species.range:
        creature.cooldown = 0
    if creature.cooldown == 0:
        _approach(rules, world, creature, species)
    if creature.cooldown or steps_to(world, creature.x, creature.y) <= 1:
        creature.cooldown += 1
    if creature.cooldown > species.cooldown and creature.health > 0:
        _explode(rules, world, bag, mechanics, creature)


@helper
def react(rules: Tables, world: State, bag: Array, mechanics: Mechanics, index: int) -> None:
    """A creature's turn near the player. One that has been struck down gets a parting blow."""
    creature = world.creatures[index]
    species = rules.species[creature.kind]
    if species.behaviour == SHOOT:
        _skirmish(rules, world, mechanics, creature, species)
    elif species.behaviour == FLY:
        _fly(rules, world, bag, creature, species)
    elif species.behaviour != EXPLODE:
        _chase(rules, world, bag, creature, species)
    elif mechanics is not None:
        _stalk(rules, world, bag, mechanics, creature)
    if creature.health <= 0:
        remove_creature(world, index)
