"""What creatures do in a tick."""

import numpy as np

from voyager_lite.world.engine.bag import hurt
from voyager_lite.world.engine.cells import (
    chunk_of,
    occupant,
    occupy,
    set_block,
    spot,
    steps_to,
)
from voyager_lite.world.engine.chance import die, reroll, roll, spread, stir
from voyager_lite.world.engine.jit import helper, inlined
from voyager_lite.world.engine.lanes import LANES, below, column, convert, highest_bit
from voyager_lite.world.engine.layout import (
    BLOCK_BITS,
    CERTAIN,
    DX,
    DY,
    FLY,
    KINDS,
    LIVELY,
    MISSILES,
    MOST_CREATURES,
    NOBODY,
    NONE,
    PLAYER,
    RESTLESS_BITS,
    SHOOT,
    WINDOW,
    Array,
    Row,
    State,
    Tables,
)

# How often a step toward or away from the player goes along the longer axis.
_CHASER_DIRECT = int(0.8 * CERTAIN)
_SHOOTER_DIRECT = int(0.6 * CERTAIN)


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
def _toward(world: State, creature: Row, longer_axis: bool) -> tuple[int, int]:
    dx, dy = world.x - creature.x, world.y - creature.y
    sideways = (abs(dx) > abs(dy)) == longer_axis
    return (int(dx > 0) - int(dx < 0)) * sideways, (int(dy > 0) - int(dy < 0)) * (not sideways)


@helper
def _walk(rules: Tables, world: State, creature: Row, dx: int, dy: int) -> bool:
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
def _react(rules: Tables, world: State, bag: Array, index: int) -> None:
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


@helper
def _sort_out(world: State, first: int, dice: int) -> tuple[int, int]:
    """Bits for a run of creatures: those that only wander a step, and those that react."""
    creatures = world.creatures
    x, y = column(creatures, first, "x"), column(creatures, first, "y")
    steps = abs(x - world.x) + abs(y - world.y)
    inside = below(0, x) & below(0, y) & below(x, WINDOW - 1) & below(y, WINDOW - 1)
    lively = inside & below(steps, LIVELY) & ((1 << min(world.n_creatures - first, LANES)) - 1)
    calm = below(column(creatures, first, "alert"), steps)
    calm &= below(0, column(creatures, first, "health"))
    luck = convert(stir(spread(dice)) >> (32 - RESTLESS_BITS), np.int16)
    return lively & calm & below(luck, column(creatures, first, "restless")), lively & ~calm


@inlined
def move_creatures(rules: Tables, world: State, bag: Array) -> None:
    """Give each creature its turn: the last first, so that a removal moves none yet to act."""
    for first in range((world.n_creatures - 1) // LANES * LANES, -1, -LANES):
        dice = roll(world)
        wandering, reacting = _sort_out(world, first, dice)
        while wandering:
            lane, dice = highest_bit(wandering), reroll(dice)
            wandering ^= 1 << lane
            way = die(dice, 3) * 4 // CERTAIN
            _walk(rules, world, world.creatures[first + lane], DX[way], DY[way])
        while reacting:
            lane = highest_bit(reacting)
            reacting ^= 1 << lane
            _react(rules, world, bag, first + lane)
