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

#: The values from which each climb draws its shaping weights. No one choice suits every room.
_MEETING_WEIGHTS: dict[str, tuple[float, ...]] = {
    "visited": (0, 0.2, 0.5),
    "charged": (0, 0.5),
    "worked": (0, 0.3, 0.6),
    "closeness": (0, 0, 0, 0.2),
    "ending": (0, 0, 0.5),
}
_WEIGHTS = {"met": _MEETING_WEIGHTS, "left": _MEETING_WEIGHTS | {"closeness": (0.2, 0.5)}}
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
#: Is called at each gain with the steps so far, how the last of them does, and whether it is a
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
        self._has_conditions = start.room is not None and not start.room.is_met
        drill = self._drill("left", ())
        self._known = [step for step in known if drill.can_run(step.policy)]
        self._instructions = Instructions(drill, start)
        #: Known steps that meet the conditions, and the instances on which known steps are checked.
        self._meetings: list[Step] = []
        self._checked: Sequence[int] = range(INSTANCES)
        self._climbs = 0
        self._watch: Watcher = lambda *_: None

    def reuse(self, instances: int, likely: Sequence[Steps] = ()) -> Steps:
        """Known steps that pass some of the instances, or nothing. `likely` is tried first."""
        self._checked = self._dice.sample(range(INSTANCES), instances)
        for steps in likely:
            if self.passes(steps, self._checked):
                return steps
        for meeting in islice(self._passing("met"), 2 if self._has_conditions else 0):
            self._meetings.append(meeting)
            if leaving := next(self._passing("left", meeting.policy), None):
                return meeting, leaving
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
        should_continue: Callable[[], bool] = lambda: True,
    ) -> Steps:
        """Search until steps pass every instance. `draft` is where an earlier search had got to.

        It gives up if `should_continue` says so between two climbs, or at once on `PracticeOver`.
        """
        self._watch = watch or self._watch
        for tries in takewhile(lambda _: should_continue(), count()):
            starts = [step.policy for step in draft] if tries == 0 else []
            # Now and then one policy is sought for the whole room, since where the conditions
            # are met can be a place from which there is no way out.
            if not self._has_conditions or tries % 8 == 7:
                if whole := self._climb("left", (), starts):
                    return (whole,)
            elif meeting := (
                self._meetings.pop() if self._meetings else self._climb("met", (), starts)
            ):
                if leaving := self._leave(meeting, starts):
                    return meeting, leaving
                if whole := self._climb("left", (), [meeting.policy]):
                    return (whole,)
        return ()

    def _leave(self, meeting: Step, starts: list[Policy]) -> Step | None:
        """A step that leaves the room after `meeting`. `reuse` has tried pairs of known steps."""
        if not meeting.name and (known := next(self._passing("left", meeting.policy), None)):
            return known
        if leaving := self._climb("left", (meeting,), [*starts, meeting.policy]):
            return leaving
        return next(filter(None, (self._climb("left", (meeting,), []) for _ in range(4))), None)

    def _climb(self, until: Checkpoint, before: Steps, starts: list[Policy]) -> Step | None:
        """Many climbs leave the old skills out, since one can be a tempting local optimum."""
        dice, drill = self._dice, self._drill(until, before[0].policy if before else ())
        known = self._known if self._climbs == 0 or dice.chance(_FROM_SKILLS) else []
        self._climbs += 1
        first = Rule((), (dice.pick(["bot.step()", self._instructions.action(dice)]),))
        shaping = Shaping(**{name: dice.pick(values) for name, values in _WEIGHTS[until].items()})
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
