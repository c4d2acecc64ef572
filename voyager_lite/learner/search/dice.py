"""Quick random draws. The search makes dozens for each candidate, and `random`'s own are slow."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import TypeVar

Thing = TypeVar("Thing")


class Dice(Random):
    def below(self, count: int) -> int:
        return int(self.random() * count)

    def pick(self, things: Sequence[Thing]) -> Thing:
        return things[int(self.random() * len(things))]

    def chance(self, probability: float) -> bool:
        return self.random() < probability


def weighted(weights: Mapping[Thing, int]) -> list[Thing]:
    """Each thing as many times as its weight says, for `Dice.pick`."""
    return [thing for thing, weight in weights.items() for _ in range(weight)]
