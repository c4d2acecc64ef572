"""What a plan's run folders hold, by arm and seed, and the comparisons between arms."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from voyager_lite.lab.measures import measure, measured, read_own
from voyager_lite.lab.plan import Cell
from voyager_lite.lab.stats import Estimate, estimate, median
from voyager_lite.lab.trial import State, Trial, never_answered, state_of, status_of
from voyager_lite.store import Status


@dataclass(frozen=True)
class Sample:
    trial: Trial
    state: State
    cause: str
    status: Status
    #: The value of each measure. Empty unless the run has finished.
    values: dict[str, Any]

    @property
    def is_started(self) -> bool:
        return bool(self.status.coder)

    @property
    def tokens(self) -> int | None:
        return self.status.tokens if self.is_started else None

    @property
    def cost_usd(self) -> float | None:
        return self.status.cost_usd if self.is_started else None


@dataclass(frozen=True)
class Result:
    cell: Cell
    samples: tuple[Sample, ...]

    @property
    def label(self) -> str:
        return " / ".join(filter(None, (self.cell.case, self.cell.arm)))

    @property
    def finished(self) -> list[Sample]:
        return [sample for sample in self.samples if sample.state == "finished"]

    @property
    def has_challenges(self) -> bool:
        return bool(self.cell.trials[0].settings.challenges)

    @property
    def budget(self) -> int:
        """The iterations that a run was allowed."""
        return max(max(t.trial.settings.iterations, t.status.iterations) for t in self.samples)

    def by_seed(self, name: str, budget: int | None = None) -> dict[int, float]:
        """A measure's known values, by seed. A wait that exceeds the budget is budget + 1."""
        if name == "solved" and not self.cell.trials[0].settings.is_a_job:
            return {}
        if self.has_challenges and measure(name).is_wait:  # milestones are of the open world
            return {}
        values = {sample.trial.settings.seed: sample.values[name] for sample in self.finished}
        if not measure(name).is_wait:
            return {seed: value for seed, value in values.items() if value is not None}
        never = 1 + (self.budget if budget is None else budget)
        return {seed: never if v is None else min(never, v) for seed, v in values.items()}

    def summary(self, name: str) -> Estimate | None:
        """The mean over seeds, or the median if the measure is a wait."""
        values = list(self.by_seed(name).values())
        return estimate(values, median if measure(name).is_wait else np.mean) if values else None

    def gaps(self, other: "Result", name: str) -> list[float]:
        """This arm's value minus `other`'s, for each seed on which both have a value."""
        budget = min(self.budget, other.budget)
        ours, theirs = self.by_seed(name, budget), other.by_seed(name, budget)
        return [ours[seed] - theirs[seed] for seed in ours if seed in theirs]


def read_results(cells: Sequence[Cell], runs: Path) -> list[Result]:
    return [
        Result(cell, tuple(_sample(cell, trial, runs / trial.name) for trial in cell.trials))
        for cell in cells
    ]


def _sample(cell: Cell, trial: Trial, folder: Path) -> Sample:
    state, cause = state_of(folder)
    if trial.reused and state == "finished" and (cause := never_answered(folder)):
        state = "failed"  # 0.2.0 recorded such a run as finished
    values = {}
    if state == "finished":
        values = measured(folder, trial.measures)
        values |= {name: read_own(name, own, folder) for name, own in cell.own_measures.items()}
    return Sample(trial, state, cause, status_of(folder), values)
