"""Local search for a policy, on a few instances to which each counterexample is added.

A single hill climber patches a poor policy until it is a tangle. So this keeps the Pareto front of
size against score, and goes on changing the small policies too: one of those is often a single
change away from doing better than the tangle.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from statistics import fmean

from voyager_lite.learner.search.dice import Dice
from voyager_lite.learner.search.instructions import Instructions
from voyager_lite.learner.search.mutation import Mutator
from voyager_lite.learner.search.polish import letters, plainer, shorter, size
from voyager_lite.records.policies import INSTANCES, Drill, Episode, Policy, Rule, Shaping

#: How many instances a climb starts with, and the most that it keeps.
_FIRST_INSTANCES, _MOST_INSTANCES = 4, 12
#: A climb is given up after this many candidates with no gain; more, once it passes instances.
_PATIENCE = 600
#: What each test and action must add to the mean score.
_PRICE, _LETTER_PRICE = 0.004, 1e-5
_BEST_PARENT, _ANY_PARENT, _HIGHEST_PRICE = 0.3, 0.5, 0.04
#: A candidate is dropped as soon as it falls this far behind on the instances so far.
_SLACK = 0.15
#: A smaller rise of the mean score is no gain.
_LEAST_GAIN = 0.02


def counterexample(drill: Drill, policy: Policy, instances: Sequence[int]) -> int | None:
    """The first of some instances that a policy fails."""
    episodes = drill.run(policy, instances, Shaping(), until_failure=True)
    return None if episodes[-1].passed else instances[len(episodes) - 1]


@dataclass
class Candidate:
    policy: Policy
    #: How it did on each instance that is climbed on.
    episodes: dict[int, Episode]
    #: The policy that the climb was given, and that this one descends from.
    ancestor: Policy
    mutators: dict[int, Mutator] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.size = size(self.policy)
        self.failed = [n for n, episode in self.episodes.items() if not episode.passed]
        self.progress = fmean(episode.progress for episode in self.episodes.values())
        score = fmean(episode.score for episode in self.episodes.values())
        self.merit = score - _PRICE * self.size - _LETTER_PRICE * letters(self.policy)


class Climb:
    def __init__(
        self,
        drill: Drill,
        first: Policy,
        instructions: Instructions,
        shaping: Shaping,
        dice: Dice,
        borrowed: Sequence[Rule] = (),
    ) -> None:
        self._drill, self._instructions, self._shaping = drill, instructions, shaping
        self._dice, self._borrowed = dice, borrowed
        self._instances = dice.sample(range(INSTANCES), _FIRST_INSTANCES)
        #: By size. Each has more merit than all that are smaller.
        self._front = [Candidate(first, self._play(first, self._instances), first)]
        self._tried = {first}
        #: Policies to try before any new mutant, each with its ancestor.
        self._queue: list[tuple[Policy, Policy]] = []
        #: Once it is found: a policy that passes every instance.
        self.solution: Candidate | None = None

    def run(self, starts: Sequence[Policy] = ()) -> Iterator[Candidate]:
        """Climb until there is a solution, or nothing gets better. Yields the best at each gain."""
        for policy in starts:
            self._try(policy, policy, self._instances)
        stalled, record = 0, -1.0
        while not self.solution:
            best = self._front[-1]
            if self._queue:
                self._try(*self._queue.pop(), self._instances)
            elif best.merit > record + _LEAST_GAIN:
                stalled, record = 0, best.merit
                yield best
            elif passing := next((each for each in self._front if not each.failed), None):
                self._verify(passing)
                record = self._front[-1].merit
            elif stalled < _PATIENCE * (1 if len(best.failed) == len(best.episodes) else 2):
                stalled += self._mutate(self._parent())
            else:
                return
        yield self.solution

    def _parent(self) -> Candidate:
        """The best, or any, or the best at some higher price for its size."""
        front, dice = self._front, self._dice
        if dice.chance(_BEST_PARENT):
            return front[-1]
        if dice.chance(_ANY_PARENT):
            return dice.pick(front)
        price = dice.uniform(0, _HIGHEST_PRICE)
        return max(front, key=lambda each: each.merit - price * each.size)

    def _mutate(self, parent: Candidate, count: int = 10) -> int:
        """Try changes that are aimed at one instance, which is played first to drop most soon."""
        aim = self._dice.pick(parent.failed)
        if aim not in parent.mutators:
            parent.mutators[aim] = Mutator(
                parent.policy, self._drill, aim, self._instructions, self._dice, self._borrowed
            )
        order = [aim, *(n for n in self._instances if n != aim)]
        for number in range(count if parent.mutators[aim].has_turns else 0):
            mutant = parent.mutators[aim].mutant()
            least = parent.episodes[aim].score + (1e-3 if size(mutant) > parent.size else 0)
            if self._try(mutant, parent.ancestor, order, least):
                return number + 1
        return count

    def _try(self, policy: Policy, ancestor: Policy, order: list[int], least: float = -1) -> bool:
        """Race a policy against the best that is no larger, and keep it if it does as well."""
        if policy in self._tried:
            return False
        self._tried.add(policy)
        length = size(policy)
        rival = next((each for each in reversed(self._front) if each.size <= length), None)
        floors = [least]
        if rival:
            totals = list(accumulate(rival.episodes[n].score for n in order))
            floors = [total - _SLACK for total in totals]
            floors[0] = max(least, floors[0])
            floors[-1] = totals[-1] + _PRICE * (length - rival.size) * len(order) - 0.002
        episodes = self._play(policy, order, floors)
        if len(episodes) < len(order) or not self._add(
            new := Candidate(policy, episodes, ancestor)
        ):
            return False
        if not rival or new.merit > rival.merit + (1e-3 if new.failed else 1e-7):
            variants = [*([] if new.failed else plainer(policy)), *shorter(policy)]
            self._queue = [(variant, ancestor) for variant in variants]
        return True

    def _add(self, new: Candidate) -> bool:
        """Of two that are alike in size and merit the newer stays, so that the search drifts."""
        self._set_front([new, *self._front])
        return any(each is new for each in self._front)

    def _set_front(self, candidates: list[Candidate]) -> None:
        self._front = []
        for each in sorted(candidates, key=lambda each: (each.size, -round(each.merit, 8))):
            if not self._front or each.merit > self._front[-1].merit + 1e-8:
                self._front.append(each)

    def _verify(self, candidate: Candidate) -> None:
        """Take it as the solution, or else climb from now on also on an instance that it fails."""
        others = [n for n in range(INSTANCES) if n not in self._instances]
        self._dice.shuffle(others)
        if (failed := counterexample(self._drill, candidate.policy, others)) is None:
            self.solution = candidate
            return
        kept = self._instances[: _MOST_INSTANCES - 1]
        self._instances = [failed, *kept]
        self._set_front(
            [
                Candidate(
                    each.policy,
                    self._play(each.policy, [failed]) | {n: each.episodes[n] for n in kept},
                    each.ancestor,
                    each.mutators,
                )
                for each in self._front
            ]
        )
        self._tried = {each.policy for each in self._front}

    def _play(
        self, policy: Policy, instances: list[int], floors: Sequence[float] = ()
    ) -> dict[int, Episode]:
        episodes = self._drill.run(policy, instances, self._shaping, floors)
        return dict(zip(instances, episodes, strict=False))
