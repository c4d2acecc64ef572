"""Tuning by hill climbing: a two-arm experiment compares each proposal with the best so far."""

import difflib
import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any

import tomli_w

from voyager_lite.errors import BadInput, Stopped
from voyager_lite.lab import recognise, report
from voyager_lite.lab.measures import measure
from voyager_lite.lab.plan import plan
from voyager_lite.lab.proposals import Advisor, Candidate, with_new_weight
from voyager_lite.lab.results import Result, read_results
from voyager_lite.lab.spec import Spec
from voyager_lite.lab.sweep import Runner
from voyager_lite.lab.trial import Trial, status_of, unpack
from voyager_lite.parsing.names import tidy
from voyager_lite.settings import Settings
from voyager_lite.store import database
from voyager_lite.store.outputs import ResultsFolder, write_folder

CONFIG, DIFF, PROMPTS = "tuned.toml", "tuned.diff", "prompts"
_PAGE = re.compile(r"proposal-\d+-(target|retained)\.md")
ROLES = ("coder", "curriculum", "critic")


@dataclass(frozen=True)
class Decision:
    candidate: Candidate
    kept: bool
    reason: str


@dataclass
class Tuner:
    """A tuner's state is recomputed from its runs, so repeating the command resumes the tuning."""

    spec: Spec
    #: Where the spec's relative paths start.
    folder: Path
    out: Path
    runner: Runner
    #: The role whose prompt is tuned if there is a model, and the user's feedback on that role.
    role: str = "coder"
    feedback: str = ""
    overrides: dict[str, Any] = field(default_factory=dict)
    #: Whether to replace files in `out` that we did not write.
    force: bool = False

    def __post_init__(self) -> None:
        self.role = tidy(self.role)
        self._targets = [case for case in self.spec.cases if case not in self.spec.retained]
        self._trials: dict[str, Trial] = {}
        self._check_spec()
        cells = plan(self.spec, self.folder, self.overrides)
        self.spec = self.spec.for_runs(cell.trials[0].settings for cell in cells)
        trial = cells[0].trials[0]
        self._check_roles(trial)
        self._advisor = None
        self._advisor_folder = self.runner.runs / trial.group / "coach"
        if trial.settings.models_used():
            with database.explained(self._advisor_folder):
                settings = Settings(**unpack(trial, self._advisor_folder))
            self._advisor = Advisor(self._advisor_folder, settings, self.role, self.feedback)
        self._first = self.best = Candidate(dict(trial.settings.weights))
        self._written = ResultsFolder(self.out, recognise.tuning_files, self.force)
        pages = (path.name for path in self.out.glob("proposal-*-*.md"))
        self._written.check([DIFF, *self._files(self.best), *filter(_PAGE.fullmatch, pages)])

    def decisions(self, proposals: int) -> Iterator[Decision]:
        tried = [self.best]
        for _ in range(proposals):
            if (candidate := self._propose(tried)) is None:
                return
            if candidate in tried:
                decision = Decision(candidate, False, "it is nothing new")
            else:
                decision = self._judge(candidate, f"proposal-{len(tried)}")
            tried.append(candidate)
            self.best = candidate if decision.kept else self.best
            yield decision

    def present(self) -> str:
        """Write the best candidate's files to `out`, and return how they differ from the first."""
        before, after = self._files(self._first), self._files(self.best)
        diff = "".join(
            line
            for name in after
            for line in difflib.unified_diff(
                before[name].splitlines(True), after[name].splitlines(True), name, name
            )
        )
        self._written.write(after | {DIFF: diff})
        return diff

    def _check_spec(self) -> None:
        spec = self.spec
        if len(spec.arms) != 1:
            raise BadInput(f"a spec to tune has one arm, and this has {len(spec.arms)}")
        if not measure(spec.measures[0]).better:
            raise BadInput(
                f"tune optimises the first measure, but for {spec.measures[0]} neither higher "
                "nor lower is better"
            )
        if unknown := set(spec.retained) - set(spec.cases):
            raise BadInput(f"retained names no case called {min(unknown)}")
        if spec.cases and not self._targets:
            raise BadInput("every case is retained, so none is left to improve on")

    def _check_roles(self, trial: Trial) -> None:
        settings = trial.settings
        if settings.models_used():
            if self.role not in ROLES or getattr(settings, self.role) != "model":
                raise BadInput(f"{self.role} is not one of {', '.join(ROLES)} played by a model")
        elif self.feedback:
            raise BadInput("only a model can act on feedback: give one with --model")
        elif tidy(settings.curriculum) != "frontier" or "curriculum" in trial.roles:
            raise BadInput("without a model, only the frontier curriculum has anything to tune")

    def _propose(self, tried: Sequence[Candidate]) -> Candidate | None:
        if self._advisor is None:
            return with_new_weight(self.best, tried)
        results = self._run({"best": self.best}, held_out=False)[1]
        runs = [self.runner.runs / trial.name for result in results for trial in result.cell.trials]
        cap = self._cap_less([self.runner.runs / name for name in self._trials])
        return self._advisor.advise(self.best, tried, runs, cap)

    def _judge(self, candidate: Candidate, name: str) -> Decision:
        """Keep a candidate that improves on the target cases and is no worse on held-out seeds."""
        objective, summary = self.spec.measures[0], ""
        for held_out in (False, True):
            spec, results = self._run({"best": self.best, "proposed": candidate}, held_out)
            page = f"{name}-{'retained' if held_out else 'target'}.md"
            self._written.write({page: report.markdown(spec, results)})
            if any(len(result.finished) < spec.seeds for result in results):
                return Decision(candidate, False, f"some of its runs failed: see {page}")
            pairs = list(zip(results[::2], results[1::2], strict=True))
            if not held_out:
                if not all(new.gaps(old, objective) for old, new in pairs):
                    return Decision(candidate, False, f"{objective} is unknown: see {page}")
                gain = fmean(_gain(old, new, objective) for old, new in pairs)
                direction = "better" if gain > 0 else "worse"
                summary = f"{objective} is {abs(gain):.3g} {direction} on the targets"
                if gain <= 0:
                    return Decision(
                        candidate, False, summary if gain else f"{objective} is unchanged"
                    )
        for old, new in pairs:
            for each in self.spec.measures:
                if new.gaps(old, each) and (gain := _gain(old, new, each)) < 0:
                    where = f"the retained seeds{old.cell.case and f' of {old.cell.case}'}"
                    return Decision(candidate, False, f"{each} is {-gain:.3g} worse on {where}")
        return Decision(candidate, True, f"{summary}, and nothing retained is worse")

    def _spec_for(self, candidates: dict[str, Candidate], held_out: bool, scratch: Path) -> Spec:
        spec, (arm,) = self.spec, self.spec.arms.values()
        changes = {
            "arms": {
                name: arm | self._settings(each, scratch / name)
                for name, each in candidates.items()
            },
            "cases": spec.cases if held_out else {case: spec.cases[case] for case in self._targets},
            "first_seed": spec.first_seed + (spec.seeds if held_out else 0),
        }
        return spec.model_copy(update=changes)

    def _settings(self, candidate: Candidate, folder: Path) -> dict[str, Any]:
        if self._advisor is None:
            return {"weights": candidate.weights}
        write_folder(folder, self._files(candidate))
        return {"prompts": str(folder / PROMPTS)}

    def _files(self, candidate: Candidate) -> dict[str, str]:
        """A config file for a candidate, and the templates that it names."""
        if self._advisor is None:
            return {CONFIG: tomli_w.dumps({"weights": candidate.weights})}
        templates = self._advisor.templates(candidate.advice).items()
        config = tomli_w.dumps({"prompts": PROMPTS})
        return {CONFIG: config} | {f"{PROMPTS}/{name}": text for name, text in templates}

    def _run(self, candidates: dict[str, Candidate], held_out: bool) -> tuple[Spec, list[Result]]:
        with tempfile.TemporaryDirectory() as scratch:  # a trial takes a copy of its prompts
            spec = self._spec_for(candidates, held_out, Path(scratch))
            cells = plan(spec, self.folder, self.overrides)
        now = {trial.name: trial for cell in cells for trial in cell.trials}
        earlier = [self.runner.runs / name for name in self._trials if name not in now]
        self._trials |= now
        self.runner.sweep(now.values(), self._cap_less([*earlier, self._advisor_folder]))
        results = read_results(cells, self.runner.runs)
        for result in results:
            for sample in result.samples:
                if sample.state == "stopped":
                    raise Stopped(sample.cause)
                if sample.state == "failed" and result.cell.arm == "best":
                    raise BadInput(f"a run of the best candidate so far failed: {sample.cause}")
        return spec, results

    def _cap_less(self, runs: Sequence[Path]) -> float | None:
        if self.spec.max_cost is None:
            return None
        return max(
            0.0, self.spec.max_cost - sum(status_of(run).metered_cost_usd or 0 for run in runs)
        )


def _gain(old: Result, new: Result, name: str) -> float:
    return measure(name).better * fmean(new.gaps(old, name))
