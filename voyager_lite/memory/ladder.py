"""Mastery levels ("rungs") of skills and lessons. A rung is computed from evidence, never set."""

from dataclasses import dataclass, field, replace
from enum import IntEnum

from voyager_lite.records import Goal, Outcome

#: Success in this many other worlds, or in this many different cases, counts as generalization.
VARIETY = 2
PASSES_TO_PROMOTE = 3
#: Failure causes that come from bad luck or one world's map, and so teach no lesson.
TRANSIENT = ("no_program", "not_found", "unreachable", "crashed", "timeout")
_CAUSES = ("missing", "unknown_name", "refused", "died", "out_of_ticks")


class Rung(IntEnum):
    RECORDED = 0
    UNDERSTOOD = 1
    PRACTICED = 2
    PASSED = 3
    GENERALIZED = 4
    PROMOTED = 5

    def __str__(self) -> str:
        return self.name.lower()


@dataclass(frozen=True)
class Evidence:
    """A running total of what the journal shows about one capability or lesson."""

    #: Successes in the run's own world.
    passes: int = 0
    #: The first few different arguments or goals that it succeeded with.
    cases: tuple[str, ...] = ()
    #: The number of other worlds in which it passed its latest rehearsal.
    worlds: int = 0
    #: Failure counts, keyed by the cause that `cause_of` returns.
    modes: dict[str, int] = field(default_factory=dict)
    #: Failures since the last success, counting only those blamed on this capability or lesson.
    streak: int = 0
    #: The iteration of the latest evidence.
    last: int = 0

    @property
    def failures(self) -> int:
        return sum(self.modes.values())

    @property
    def rung(self) -> Rung:
        if self.worlds >= VARIETY or len(self.cases) >= VARIETY:
            proven = self.passes >= PASSES_TO_PROMOTE and not self.streak
            return Rung.PROMOTED if proven else Rung.GENERALIZED
        if self.passes:
            return Rung.PASSED
        if self.failures > 1:
            return Rung.PRACTICED
        return Rung.UNDERSTOOD if self.modes.keys() - TRANSIENT else Rung.RECORDED

    def passed(self, iteration: int, case: str = "") -> "Evidence":
        cases = tuple(dict.fromkeys(filter(None, (*self.cases, case))))[:VARIETY]
        return replace(self, passes=self.passes + 1, cases=cases, streak=0, last=iteration)

    def failed(self, iteration: int, cause: str, *, at_fault: bool = True) -> "Evidence":
        modes = self.modes | {cause: self.modes.get(cause, 0) + 1}
        return replace(self, modes=modes, streak=self.streak + at_fault, last=iteration)

    def __str__(self) -> str:
        modes = ", ".join(f"{cause} x{times}" for cause, times in self.modes.items())
        told = f"passed {self.passes} here and in {self.worlds} other worlds"
        return f"{told}; failed: {modes}" if modes else told


@dataclass(frozen=True)
class Capability:
    """One line of the capability map: a goal, and how well the agent can meet it."""

    goal: Goal
    evidence: Evidence = field(default_factory=Evidence)
    on_agenda: bool = False
    #: The number of practice tasks given for this goal so far.
    practices: int = 0

    @property
    def trusted(self) -> bool:
        return self.evidence.rung >= Rung.GENERALIZED and not self.evidence.streak


def cause_of(outcome: Outcome) -> str:
    """Why an attempt failed, as a fixed label, so that a program cannot inject its own text."""
    if any(event.verb == "die" for event in outcome.events):
        return "died"
    if outcome.failure is None:
        return "fell_short"
    return outcome.failure.kind if outcome.failure.kind in (*_CAUSES, *TRANSIENT) else "error"
