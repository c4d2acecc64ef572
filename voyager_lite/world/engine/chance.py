"""Random numbers, made from the world's own seed and counter so that a snapshot captures them."""

import numpy as np

from voyager_lite.world.engine.jit import helper
from voyager_lite.world.engine.layout import CERTAIN, State

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@helper
def scramble(seed: np.uint64, number: int) -> int:
    """64 well-mixed bits for each number under each seed (SplitMix64)."""
    bits = np.uint64(seed) + np.uint64(number) * _GOLDEN
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(bits ^ (bits >> np.uint64(31)))  # type: ignore[return-value]


@helper
def roll(world: State) -> int:
    """Four dice in one number; read each with `die`."""
    world.counter += np.uint64(1)
    return scramble(~world.seed, world.counter)


@helper
def die(dice: int, which: int) -> int:
    """A number below CERTAIN."""
    return (dice >> (16 * which)) & (CERTAIN - 1)


@helper
def pick(world: State, options: int) -> int:
    return die(roll(world), 0) * options // CERTAIN
