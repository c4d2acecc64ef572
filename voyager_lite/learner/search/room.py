"""Finding the policies that pass one room: by reusing old ones, repairing them, or inventing."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count, islice

from voyager_lite.learner.search.climb import Climb, counterexample
from voyager_lite.learner.search.instructions import Instructions
from voyager_lite.learner.search.polish import polish
from voyager_lite.records.policies import (
    INSTANCES,
    Checkpoint,
    Drill,
    Policy,
    PracticeOver,
    PracticeRoom,
    Rule,
    Shaping,
)

#: The weights that each climb draws its shaping from. No one choice suits every room.
_SHAPINGS: dict[Checkpoint, tuple[tuple[float, ...], ...]] = {
    "met": ((0, 0.2, 0.5), (0, 0, 0.5), (0, 0, 0.3), (0, 0, 0, 0.2)),
    "left": ((0, 0.2, 0.5), (0, 0, 0.5), (0, 0, 0.3), (0, 0.2, 0.5)),
}


@dataclass(frozen=True)
class Step:
    """A policy, and the checkpoint at which it stops."""

    policy: Policy
    until: Checkpoint
    #: The skill that it is, or else the skill that it was changed from, if any.
    name: str = ""
    repairs: str = ""


class RoomSearch:
    """A room is split at its checkpoint: one policy meets its conditions, and another leaves.

    `known` holds the skills that were recalled for it, the likeliest first.
    """

    def __init__(self, room: PracticeRoom, known: Sequence[Step], rng: random.Random) -> None:
        self._room, self._rng = room, rng
        start = room.observe()
        self._has_job = bool(start.room) and not start.room.is_met  # type: ignore[union-attr]
        drill = room.drill("left")
        self._known = [step for step in known if drill.can_run(step.policy)]
        self._instructions = Instructions(drill, start)
        #: Known steps that meet the conditions, and the instances on which known steps are checked.
        self._jobs: list[Step] = []
        self._checked: Sequence[int] = range(INSTANCES)

    def reuse(self, instances: int) -> tuple[Step, ...]:
        """Known steps that, as they are, pass some of the instances; or nothing."""
        self._checked = self._rng.sample(range(INSTANCES), instances)
        for job in islice(self._passing("met"), 2 if self._has_job else 0):
            self._jobs.append(job)
            if leaving := next(self._passing("left", job.policy), None):
                return job, leaving
        return tuple(islice(self._passing("left"), 1))

    def _passing(self, until: Checkpoint, after: Policy = ()) -> Iterator[Step]:
        drill = self._room.drill(until, after)
        for step in (step for step in self._known if step.until == until):
            if counterexample(drill, step.policy, self._checked) is None:
                yield step

    def invent(self) -> tuple[Step, ...]:
        """Search until steps are found that pass every instance. Only `PracticeOver` ends it."""
        for tries in count(1):
            # Now and then one policy is sought for the whole room, since where the conditions
            # are met can be a place from which there is no way out.
            if not self._has_job or tries % 4 == 0:
                if whole := self._search("left", (), climbs=2):
                    return (whole,)
            elif job := (self._jobs.pop() if self._jobs else self._search("met", (), climbs=3)):
                known = None if job.name else next(self._passing("left", job.policy), None)
                if leaving := known or self._search("left", job.policy, climbs=8):
                    return job, leaving
        raise AssertionError

    def polished(self, steps: tuple[Step, ...]) -> tuple[Step, ...]:
        """The new steps made as plain as the practice that is left allows."""
        with suppress(PracticeOver):
            *job, leaving = steps
            after = job[0].policy if job else ()
            if job and not job[0].name:
                for policy in self._polish(job[0], ()):
                    drill = self._room.drill("left", policy)
                    if counterexample(drill, leaving.policy, range(INSTANCES)) is None:
                        steps, after = (replace(job[0], policy=policy), leaving), policy
            for policy in () if leaving.name else self._polish(leaving, after):
                steps = (*steps[:-1], replace(leaving, policy=policy))
        known = {(step.policy, step.until): step for step in reversed(self._known)}
        return tuple(known.get((step.policy, step.until), step) for step in steps)

    def _polish(self, step: Step, after: Policy) -> Iterator[Policy]:
        return polish(
            self._room.drill(step.until, after), step.policy, self._instructions, self._rng
        )

    def _search(self, until: Checkpoint, after: Policy, climbs: int) -> Step | None:
        drill, rng = self._room.drill(until, after), self._rng
        for number in range(climbs):
            shaping = Shaping(*map(rng.choice, _SHAPINGS[until]))
            start = self._start(drill, shaping, until, after if number == 0 else ())
            climb = Climb(drill, start.policy, self._instructions, shaping, rng)
            if climb.run():
                if climb.policy == start.policy and start.until == until:
                    return start
                return Step(climb.policy, until, repairs=start.name if start.until == until else "")
        return None

    def _start(self, drill: Drill, shaping: Shaping, until: Checkpoint, likely: Policy) -> Step:
        """Most climbs start from nothing, since an old skill is a tempting local optimum."""
        rng = self._rng
        if likely:
            return Step(likely, until)
        if self._known and rng.random() < 0.3:
            instances = rng.sample(range(INSTANCES), 3)
            return max(
                rng.sample(self._known, min(len(self._known), 8)),
                key=lambda step: sum(e.score for e in drill.run(step.policy, instances, shaping)),
            )
        action = rng.choice(["bot.step()", self._instructions.action(rng)])
        return Step((Rule((), (action,)),), until)
