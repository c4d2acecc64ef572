"""Hill climbing on a policy, on a few instances to which each counterexample is added."""

import random
from collections.abc import Sequence
from itertools import accumulate

from voyager_lite.learner.search.instructions import Instructions
from voyager_lite.learner.search.mutation import Mutator
from voyager_lite.records.policies import INSTANCES, PASS, Drill, Episode, Policy, Shaping

#: How many instances a climb starts with, and the most that it keeps.
_FIRST_INSTANCES, _MOST_INSTANCES = 3, 10
#: A climb is given up after this many candidates with no gain; more, once it passes instances.
_PATIENCE = 400
#: What each test and action must add to the summed score, and the mean loss that is put up with.
_PRICE, _TEMPERATURE = 0.004, 0.01
#: A candidate is dropped as soon as it falls this far behind on the instances so far.
_SLACK = 0.25
#: A smaller rise of the summed score is no gain.
_LEAST_GAIN = 0.02


def size(policy: Policy) -> int:
    return sum(len(rule.tests) + len(rule.actions) for rule in policy)


def counterexample(drill: Drill, policy: Policy, instances: Sequence[int]) -> int | None:
    """The first of some instances that a policy fails."""
    floors = [PASS * (n + 1) for n in range(len(instances))]
    episodes = drill.run(policy, instances, Shaping(), floors)
    return None if episodes[-1].passed else instances[len(episodes) - 1]


class Climb:
    def __init__(
        self,
        drill: Drill,
        policy: Policy,
        instructions: Instructions,
        shaping: Shaping,
        rng: random.Random,
    ) -> None:
        self.policy = policy
        self._drill, self._instructions, self._shaping, self._rng = (
            drill,
            instructions,
            shaping,
            rng,
        )
        #: The instances that are climbed on, and how the policy does on each.
        self._episodes = self._play(policy, rng.sample(range(INSTANCES), _FIRST_INSTANCES))

    def run(self) -> bool:
        """Climb until the policy passes every instance, or stops getting better. Did it pass?"""
        while self._pass_these():
            others = [n for n in range(INSTANCES) if n not in self._episodes]
            failed = counterexample(self._drill, self.policy, self._rng.sample(others, len(others)))
            if failed is None:
                return True
            kept = list(self._episodes.items())[: _MOST_INSTANCES - 1]
            self._episodes = self._play(self.policy, [failed]) | dict(kept)
        return False

    def _play(
        self, policy: Policy, instances: list[int], floors: Sequence[float] = ()
    ) -> dict[int, Episode]:
        episodes = self._drill.run(policy, instances, self._shaping, floors)
        return dict(zip(instances, episodes, strict=False))

    def _pass_these(self) -> bool:
        """Climb until the policy passes the instances that are climbed on."""
        tried, stalled, best = {self.policy}, 0, 0.0
        while failed := [n for n, episode in self._episodes.items() if not episode.passed]:
            # The instance that a change is aimed at is played first, to drop a poor one soon.
            aim = self._rng.choice(failed)
            self._episodes = {aim: self._episodes[aim]} | self._episodes
            mutator = Mutator(self.policy, self._drill, aim, self._instructions, self._rng)
            passes = len(self._episodes) - len(failed)
            if not mutator.has_turns or stalled > _PATIENCE * (1 + min(passes, 4)):
                return False
            for _ in range(30):
                stalled += 1
                if (mutant := mutator.mutant()) not in tried and self._is_taken(mutant):
                    break
                tried.add(mutant)
            total = sum(episode.score for episode in self._episodes.values())
            if total > best + _LEAST_GAIN:
                stalled, best = 0, total
        return True

    def _is_taken(self, mutant: Policy) -> bool:
        """Take a mutant in place of the policy if it does about as well, for its size."""
        tolerance = self._rng.expovariate(1 / _TEMPERATURE)
        margin = _PRICE * (size(mutant) - size(self.policy)) - tolerance
        totals = list(accumulate(episode.score for episode in self._episodes.values()))
        floors = [total + margin - _SLACK for total in totals]
        floors[0], floors[-1] = totals[0] + min(margin, 0), totals[-1] + margin
        episodes = self._play(mutant, list(self._episodes), floors)
        total = sum(episode.score for episode in episodes.values())
        if len(episodes) < len(floors) or total < floors[-1]:
            return False
        self.policy, self._episodes = mutant, episodes
        return True
