"""Giving every creature its turn. Vector instructions pick out the few that have anything to do."""

import numpy as np

from voyager_lite.world.engine.behaviours import react, walk
from voyager_lite.world.engine.jit import helper, inlined
from voyager_lite.world.engine.layout import (
    CERTAIN,
    DX,
    DY,
    LIVELY,
    RESTLESS_BITS,
    WINDOW,
    Array,
    Mechanics,
    State,
    Tables,
)
from voyager_lite.world.engine.rng import die, reroll, roll, spread, stir
from voyager_lite.world.engine.simd import LANES, below, column, convert, highest_bit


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
def move_creatures(rules: Tables, world: State, bag: Array, mechanics: Mechanics) -> None:
    """Give each creature its turn: the last first, so that a removal moves none yet to act."""
    for first in range((world.n_creatures - 1) // LANES * LANES, -1, -LANES):
        dice = roll(world)
        wandering, reacting = _sort_out(world, first, dice)
        while wandering:
            lane, dice = highest_bit(wandering), reroll(dice)
            wandering ^= 1 << lane
            way = die(dice, 3) * 4 // CERTAIN
            walk(rules, world, world.creatures[first + lane], DX[way], DY[way])
        while reacting:
            lane = highest_bit(reacting)
            reacting ^= 1 << lane
            react(rules, world, bag, mechanics, first + lane)
