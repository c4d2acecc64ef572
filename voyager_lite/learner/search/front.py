"""The Pareto front of size against score.

A single hill climber keeps adding patches to a poor policy. A front also keeps the best small
policies, and one of those is often a single change away from doing better than the patched one.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from voyager_lite.learner.search.dice import Dice
from voyager_lite.learner.search.mutation import Mutator
from voyager_lite.learner.search.polish import characters, size
from voyager_lite.records.policies import Episode, Policy

#: What each test and action must add to the mean score. Its length in characters only breaks ties.
_PRICE, _CHARACTER_PRICE = 0.004, 1e-5
#: A mutant is dropped as soon as the sum of its scores falls this far behind its rival's.
_SLACK = 0.15


@dataclass
class Candidate:
    policy: Policy
    #: How it did on each instance that is climbed on.
    episodes: dict[int, Episode]
    #: The policy that the climb was given, and that this one descends from.
    ancestor: Policy
    #: By the instance that their changes are aimed at.
    mutators: dict[int, Mutator] = field(default_factory=dict)
    is_polished: bool = False

    def __post_init__(self) -> None:
        self.size = size(self.policy)
        self.failed = [n for n, episode in self.episodes.items() if not episode.passed]
        score = sum(episode.score for episode in self.episodes.values()) / len(self.episodes)
        self.fitness = score - _PRICE * self.size - _CHARACTER_PRICE * characters(self.policy)

    def floors(self, order: Sequence[int], size: int) -> list[float]:
        """The running sums of scores that a policy of some size needs, to keep up with this one."""
        totals = list(accumulate(self.episodes[n].score for n in order))
        last = totals.pop() + _PRICE * (size - self.size) * len(order) - 0.002
        return [*(total - _SLACK for total in totals), last]


class Front:
    def __init__(self, candidates: Iterable[Candidate]) -> None:
        """Of two that are alike in size and fitness, the first is kept."""
        #: By size. Each has more fitness than all that are smaller.
        self.members: list[Candidate] = []
        for each in sorted(candidates, key=lambda each: (each.size, -round(each.fitness, 8))):
            if not self.members or each.fitness > self.members[-1].fitness + 1e-8:
                self.members.append(each)
        self.best = self.members[-1]
        #: The smallest that passes every instance that is climbed on.
        self.passing = next((each for each in self.members if not each.failed), None)

    def rival(self, size: int) -> Candidate | None:
        """The best that is no larger than `size`."""
        return next((each for each in reversed(self.members) if each.size <= size), None)

    def parent(self, dice: Dice) -> Candidate:
        """The best, or any, or the one that is best at some higher price for size."""
        if dice.chance(0.15):
            return self.best
        if dice.chance(0.5):
            return dice.pick(self.members)
        price = dice.uniform(0, 15 * _PRICE)
        return max(self.members, key=lambda each: each.fitness - price * each.size)
