"""Local search for a policy, on a few instances to which each counterexample is added."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from voyager_lite.learner.search.dice import Dice
from voyager_lite.learner.search.front import Candidate, Front
from voyager_lite.learner.search.instructions import Instructions
from voyager_lite.learner.search.mutation import Mutator
from voyager_lite.learner.search.polish import plainer, shorter, size
from voyager_lite.records.policies import INSTANCES, Drill, Episode, Policy, Rule, Shaping

#: How many instances a climb starts with, and the most that it keeps.
_FIRST_INSTANCES, _MOST_INSTANCES = 5, 12
#: A climb ends after this many mutants with no gain; the second number, once it passes an instance.
_PATIENCE, _LATE_PATIENCE = 1000, 1500
#: The least rise of the best fitness that counts as a gain, and the least difference of scores.
_LEAST_GAIN, _NOISE = 0.02, 1e-3
#: How many mutants are tried before another parent is drawn, and when polishing.
_MUTANTS_A_PARENT, _POLISHING_MUTANTS = 10, 60


def counterexample(drill: Drill, policy: Policy, instances: Sequence[int]) -> int | None:
    """The first of some instances that a policy fails."""
    episodes = drill.run(policy, instances, Shaping(), until_failure=True)
    return None if episodes[-1].passed else instances[len(episodes) - 1]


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
        """`borrowed` holds rules of other policies, which can be tried in these."""
        self._drill, self._instructions, self._shaping = drill, instructions, shaping
        self._dice, self._borrowed = dice, borrowed
        self._instances = dice.sample(range(INSTANCES), _FIRST_INSTANCES)
        self._front = Front([Candidate(first, self._play(first, self._instances), first)])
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
            best, passing = self._front.best, self._front.passing
            passes_any = len(best.failed) < len(best.episodes)
            if self._queue:
                self._try(*self._queue.pop(), self._instances)
            elif best.fitness > record + _LEAST_GAIN:
                stalled, record = 0, best.fitness
                yield best
            elif passing and not passing.is_polished:
                self._polish(passing)
            elif passing:
                self._verify(passing)
                record = self._front.best.fitness
            elif stalled < (_LATE_PATIENCE if passes_any else _PATIENCE):
                stalled += self._mutate(self._front.parent(self._dice))
            else:
                return
        yield self.solution

    def _mutate(self, parent: Candidate) -> int:
        """Try mutants until one is kept, and tell how many that took.

        They are aimed at one instance, which is played first so that most are dropped soon.
        """
        aim = self._dice.pick(parent.failed)
        order = [aim, *(n for n in self._instances if n != aim)]
        mutator, score = self._mutator(parent, aim), parent.episodes[aim].score
        for number in range(_MUTANTS_A_PARENT if mutator.has_turns else 0):
            mutant = mutator.mutant()
            least = score + _NOISE if size(mutant) > parent.size else score
            if self._try(mutant, parent.ancestor, order, least):
                return number + 1
        return _MUTANTS_A_PARENT

    def _try(self, policy: Policy, ancestor: Policy, order: list[int], least: float = -1) -> bool:
        """Compare a policy with the best that is no larger, and keep it if it does as well.

        `least` is the score that it needs on the first instance.
        """
        if policy in self._tried:
            return False
        self._tried.add(policy)
        rival = self._front.rival(length := size(policy))
        floors = rival.floors(order, length) if rival else [least]
        floors[0] = max(least, floors[0])
        if len(episodes := self._play(policy, order, floors)) < len(order):
            return False
        new = Candidate(policy, episodes, ancestor)
        gain = new.fitness - rival.fitness if rival else 1
        # A tie replaces its rival, so that the search drifts. But polishing has to end.
        if rival and not (new.failed or rival.failed) and gain < 1e-7:
            return False
        front = Front([new, *self._front.members])
        if not any(each is new for each in front.members):
            return False
        self._front = front
        if not new.failed:
            self._queue = []
        elif gain > _NOISE:
            self._queue = [(variant, ancestor) for variant in shorter(policy)]
        return True

    def _polish(self, passing: Candidate) -> None:
        """Queue the shorter and plainer forms of a policy that passes, and a few mutants."""
        passing.is_polished, policy = True, passing.policy
        mutator = self._mutator(passing, self._dice.pick(self._instances))
        mutants = [mutator.mutant() for _ in range(_POLISHING_MUTANTS if mutator.has_turns else 0)]
        variants = [*(each for each in mutants if size(each) <= passing.size), *plainer(policy)]
        self._queue = [(variant, passing.ancestor) for variant in (*variants, *shorter(policy))]

    def _verify(self, candidate: Candidate) -> None:
        """Accept it as the solution, or else add an instance that it fails to those in use."""
        others = [n for n in range(INSTANCES) if n not in self._instances]
        self._dice.shuffle(others)
        if (failed := counterexample(self._drill, candidate.policy, others)) is None:
            self.solution = candidate
            return
        kept = self._instances[: _MOST_INSTANCES - 1]

        def rescored(member: Candidate) -> Candidate:
            episodes = self._play(member.policy, [failed]) | {n: member.episodes[n] for n in kept}
            return replace(member, episodes=episodes, is_polished=False)

        self._instances, self._front = [failed, *kept], Front(map(rescored, self._front.members))
        self._tried = {each.policy for each in self._front.members}

    def _mutator(self, parent: Candidate, aim: int) -> Mutator:
        if aim not in parent.mutators:
            parent.mutators[aim] = Mutator(
                parent.policy, self._drill, aim, self._instructions, self._dice, self._borrowed
            )
        return parent.mutators[aim]

    def _play(
        self, policy: Policy, instances: list[int], floors: Sequence[float] = ()
    ) -> dict[int, Episode]:
        episodes = self._drill.run(policy, instances, self._shaping, floors)
        return dict(zip(instances, episodes, strict=False))
