"""Random numbers, made from the world's own seed and counter so that a snapshot captures them."""

import numpy as np

from voyager_lite.world.engine.jit import helper
from voyager_lite.world.engine.layout import CERTAIN, State
from voyager_lite.world.engine.simd import LANES, Lanes, load

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_STRIDE = np.uint64(0xD1342543DE82EF95)
_APART = np.arange(LANES, dtype=np.uint32) * 0x3C6EF35F


@helper
def scramble(seed: int, number: int) -> int:
    """64 well-mixed bits for each number under each seed (SplitMix64)."""
    bits = np.uint64(np.int64(seed)) + np.uint64(np.int64(number)) * _GOLDEN
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return int(np.int64(bits ^ (bits >> np.uint64(31))))


@helper
def roll(world: State) -> int:
    """Four dice in one number; read each with `die`."""
    world.counter += np.uint64(1)
    return scramble(~world.seed, world.counter)


@helper
def reroll(dice: int) -> int:
    """More dice from the last, at far less cost than a `roll`. Only dice 2 and 3 are fair."""
    return int(np.int64(np.uint64(np.int64(dice)) * _STRIDE + _GOLDEN))


@helper
def die(dice: int, which: int) -> int:
    """A number below CERTAIN."""
    return (dice >> (16 * which)) & (CERTAIN - 1)


@helper
def pick(world: State, options: int) -> int:
    return die(roll(world), 0) * options // CERTAIN


@helper
def spread(dice: int) -> Lanes:
    """A different number in each lane, ready to `stir`."""
    return load(_APART, 0, LANES) + (dice & 0xFFFFFFFF)


@helper
def stir(numbers: Lanes) -> Lanes:
    """32 mixed bits for each number. The higher ones are the better mixed."""
    mixed = numbers * 0x85EBCA6B
    return (mixed ^ (mixed >> 15)) * 0xC2B2AE35
