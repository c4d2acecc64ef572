"""Finding the policies that pass one room: by reusing old ones, repairing them, or inventing."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count, islice, takewhile

from voyager_lite.learner.search.climb import Climb, counterexample
from voyager_lite.learner.search.dice import Dice
from voyager_lite.learner.search.front import Candidate
from voyager_lite.learner.search.instructions import Instructions
from voyager_lite.records.policies import INSTANCES, Checkpoint, Policy, PracticeRoom, Rule, Shaping

#: The weights that each climb draws its shaping from. No one choice suits every room.
_SHAPINGS: dict[Checkpoint, tuple[tuple[float, ...], ...]] = {
    "met": ((0, 0.2, 0.5), (0, 0.5), (0, 0.3, 0.6), (0, 0, 0, 0.2), (0, 0, 0.5)),
    "left": ((0, 0.2, 0.5), (0, 0.5), (0, 0.3, 0.6), (0.2, 0.5), (0, 0, 0.5)),
}
#: The share of climbs that also start from skills; how many those are, and how many lend rules.
_FROM_SKILLS, _STARTS, _LENDERS = 0.5, 20, 10
#: A known skill is used once it has passed this many of the instances. A new one must pass all.
CHECKED = 30


@dataclass(frozen=True)
class Step:
    """A policy, and the checkpoint at which it stops."""

    policy: Policy
    until: Checkpoint
    #: The skill that it is, or else the skill that it was changed from, if any.
    name: str = ""
    repairs: str = ""


Steps = tuple[Step, ...]
#: Is told of each gain: the steps so far, how the last of them does, and whether it is a
#: milestone: the first try at leaving after the conditions were met, or the solution.
Watcher = Callable[[Steps, Candidate, bool], None]


class RoomSearch:
    """A room is split at its checkpoint: one policy meets its conditions, and another leaves.

    `known` holds the skills that were recalled for it, the likeliest first. `frugal` is as in
    `PracticeRoom.drill`.
    """

    def __init__(
        self, room: PracticeRoom, known: Sequence[Step], dice: Dice, frugal: bool = False
    ) -> None:
        self._dice, start = dice, room.observe()
        self._drill = cache(lambda until, after: room.drill(until, after, frugal))
        self._has_job = start.room is not None and not start.room.is_met
        drill = self._drill("left", ())
        self._known = [step for step in known if drill.can_run(step.policy)]
        self._instructions = Instructions(drill, start)
        #: Known steps that meet the conditions, and the instances on which known steps are checked.
        self._jobs: list[Step] = []
        self._checked: Sequence[int] = range(INSTANCES)
        self._climbs = 0
        self._watch: Watcher = lambda *_: None

    def reuse(self, instances: int, likely: Sequence[Steps] = ()) -> Steps:
        """Known steps that pass some of the instances, or nothing. `likely` is tried first."""
        self._checked = self._dice.sample(range(INSTANCES), instances)
        for steps in likely:
            if self.passes(steps, self._checked):
                return steps
        for job in islice(self._passing("met"), 2 if self._has_job else 0):
            self._jobs.append(job)
            if leaving := next(self._passing("left", job.policy), None):
                return job, leaving
        return tuple(islice(self._passing("left"), 1))

    def passes(self, steps: Steps, instances: Sequence[int]) -> bool:
        if not all(self._drill("left", ()).can_run(step.policy) for step in steps):
            return False
        drill = self._drill(steps[-1].until, steps[0].policy if steps[1:] else ())
        return counterexample(drill, steps[-1].policy, instances) is None

    def _passing(self, until: Checkpoint, after: Policy = ()) -> Iterator[Step]:
        for step in (step for step in self._known if step.until == until):
            if counterexample(self._drill(until, after), step.policy, self._checked) is None:
                yield step

    def invent(
        self,
        draft: Steps = (),
        watch: Watcher | None = None,
        goes_on: Callable[[], bool] = lambda: True,
    ) -> Steps:
        """Search until steps pass every instance. `draft` is where an earlier search had got to.

        It gives up if `goes_on` says so between two climbs, or at once on `PracticeOver`.
        """
        self._watch = watch or self._watch
        for tries in takewhile(lambda _: goes_on(), count()):
            starts = [step.policy for step in draft] if tries == 0 else []
            # Now and then one policy is sought for the whole room, since where the conditions
            # are met can be a place from which there is no way out.
            if not self._has_job or tries % 8 == 7:
                if whole := self._climb("left", (), starts):
                    return (whole,)
            elif job := (self._jobs.pop() if self._jobs else self._climb("met", (), starts)):
                if leaving := self._leave(job, starts):
                    return job, leaving
                if whole := self._climb("left", (), [job.policy]):
                    return (whole,)
        return ()

    def _leave(self, job: Step, starts: list[Policy]) -> Step | None:
        """A step that leaves the room after a job. A known job has been tried with known steps."""
        if not job.name and (known := next(self._passing("left", job.policy), None)):
            return known
        if leaving := self._climb("left", (job,), [*starts, job.policy]):
            return leaving
        return next(filter(None, (self._climb("left", (job,), []) for _ in range(4))), None)

    def _climb(self, until: Checkpoint, before: Steps, starts: list[Policy]) -> Step | None:
        """Many climbs leave the old skills out, since one can be a tempting local optimum."""
        dice, drill = self._dice, self._drill(until, before[0].policy if before else ())
        known = self._known if self._climbs == 0 or dice.chance(_FROM_SKILLS) else []
        self._climbs += 1
        first = Rule((), (dice.pick(["bot.step()", self._instructions.action(dice)]),))
        shaping = Shaping(*map(dice.pick, _SHAPINGS[until]))
        borrowed = [rule for step in self._known[:_LENDERS] for rule in step.policy[:-1]]
        climb = Climb(drill, (first,), self._instructions, shaping, dice, borrowed)
        gains = climb.run([*starts, *(step.policy for step in known[:_STARTS])])
        for number, best in enumerate(gains):
            is_first_leaving = bool(before and starts) and number == 0
            is_solution = until == "left" and best is climb.solution
            self._watch((*before, Step(best.policy, until)), best, is_first_leaving or is_solution)
        if not (found := climb.solution):
            return None
        named = {step.policy: step for step in reversed(self._known) if step.until == until}
        ancestor = named[found.ancestor].name if found.ancestor in named else ""
        return named.get(found.policy, Step(found.policy, until, repairs=ancestor))
