"""Running a plan's trials: teachers first, each trial once, and all under one cost cap."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from tqdm import tqdm

from voyager_lite.errors import BadInput
from voyager_lite.lab.pools import Pool, open_pool
from voyager_lite.lab.trial import Trial, WorkerLost, record, state_of, status_of
from voyager_lite.llm.models import notify
from voyager_lite.store import Journal, database
from voyager_lite.wiring.inputs import check_models

#: A trial is marked as failed once its worker has died this many times.
MOST_LOSSES = 3


@dataclass(frozen=True)
class Runner:
    """Where runs are stored, and which workers run them."""

    runs: Path
    workers: int | None = None
    scheduler: str | None = None
    #: Whether to repeat runs made by another version of the code, even if their model calls cost
    #: money.
    rerun: bool = False

    def sweep(self, trials: Iterable[Trial], max_cost: float | None = None) -> None:
        """Run every unfinished trial. A failure is recorded in the trial's folder."""
        every = {trial.name: trial for wanted in trials for trial in wanted.lineage()}
        if max_cost is not None:
            for trial in {trial.group: trial for trial in every.values()}.values():
                check_models(trial.settings.changed(max_cost=max_cost))
        with self._locked():
            left = [trial for trial in every.values() if not _is_finished(self.runs, trial)]
            if not left:
                return
            self._check_older_runs(left)
            cost_cap = _SharedCostCap(self.runs, every.values(), max_cost)
            done = len(every) - len(left)
            with (
                closing(open_pool(self.workers, self.scheduler)) as pool,
                tqdm(total=len(every), initial=done, unit="run", leave=False, disable=None) as bar,
            ):
                _Sweep(self.runs, pool, cost_cap, left).run(bar.set_postfix_str, bar.update)

    def reusing(self, trials: Iterable[Trial]) -> tuple[Trial, ...]:
        """Point each unstarted trial at a matching run made by other code, if there is one."""

        def reusing(trial: Trial) -> Trial:
            trial = replace(trial, teacher=trial.teacher and reusing(trial.teacher))
            return replace(trial, reused=self._older_run(trial))

        return tuple(map(reusing, trials))

    def _check_older_runs(self, left: list[Trial]) -> None:
        """Require `--rerun` before repeating paid runs that were made by other code."""
        older = {name: trial for trial in left if (name := self._older_run(trial))}
        live = (name for name, trial in older.items() if not trial.settings.replay)
        paid = sum(status_of(self.runs / name).model_calls > 0 for name in live)
        if paid and not self.rerun:
            raise BadInput(
                f"{paid} runs in {self.runs} paid for model calls, and the code has changed since. "
                "Give --rerun to make them again and pay again, or `experiment --reuse` to keep "
                "them. Nothing was run."
            )
        if older:
            notify(
                f"{len(older)} runs in {self.runs} were made by other code, so they are being "
                "made again. The old ones stay where they are; `experiment --reuse` uses them."
            )

    def _older_run(self, trial: Trial) -> str:
        """For an unstarted trial, the latest run that other code made with the same settings."""
        if database.is_run(self.runs / trial.name):
            return ""
        pattern = f"{trial.settings_hash}*/{trial.settings.seed}/{database.NAME}"
        found = sorted(
            self.runs.glob(pattern),
            key=lambda path: (state_of(path.parent)[0] == "finished", path.stat().st_mtime),
        )
        return found[-1].parent.relative_to(self.runs).as_posix() if found else ""

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            self.runs.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self.runs / ".lock").acquire(blocking=False)
        except Timeout:
            raise BadInput(f"another sweep is writing to {self.runs}") from None
        except OSError as error:
            raise BadInput(f"cannot write to {self.runs}: {error.strerror}") from None
        with lock, database.explained(self.runs):
            yield


def _is_finished(runs: Path, trial: Trial) -> bool:
    return state_of(runs / trial.name)[0] == "finished"


class _SharedCostCap:
    """A cost cap shared by many runs. Each running trial is capped at a share of what is left."""

    def __init__(self, runs: Path, trials: Iterable[Trial], cap: float | None) -> None:
        self._runs, self._cap = runs, cap
        self.spent = {
            trial.name: self._cost(trial) for trial in trials if trial.settings.models_used()
        }
        self._shares: dict[str, float] = {}

    def capped(self, trial: Trial, sharers: int) -> Trial:
        """The trial with its own cap: what it has spent, plus an equal share of what is left."""
        if self._cap is None or trial.name not in self.spent:
            return trial
        free = max(0.0, self._cap - sum(self.spent.values()) - sum(self._shares.values()))
        self._shares[trial.name] = free / sharers
        cap, own = self.spent[trial.name] + free / sharers, trial.settings.max_cost
        cap = cap if own is None else min(cap, own)
        return replace(trial, settings=trial.settings.changed(max_cost=cap))

    def release(self, trial: Trial) -> bool:
        """Release a trial's unspent share, and return whether the trial spent any of its share."""
        if trial.name not in self.spent:
            return False
        before, self.spent[trial.name] = self.spent[trial.name], self._cost(trial)
        return self._shares.pop(trial.name, 0) > 0 and self.spent[trial.name] > before

    def _cost(self, trial: Trial) -> float:
        return status_of(self._runs / trial.name).metered_cost_usd or 0.0


class _Sweep:
    def __init__(self, runs: Path, pool: Pool, cost_cap: _SharedCostCap, left: list[Trial]) -> None:
        self._runs, self._pool, self._cost_cap, self._left = runs, pool, cost_cap, left
        self._running: dict[Future[Any], Trial] = {}
        self._losses: Counter[str] = Counter()

    def run(self, show_news: Callable[[str], object], advance: Callable[[], object]) -> None:
        states: Counter[str] = Counter()
        while self._fill_pool():
            for future in wait(self._running, timeout=5, return_when=FIRST_COMPLETED).done:
                if state := self._collect(future):
                    states[state] += 1
                    news = [f"{n} {state}" for state, n in states.items() if state != "finished"]
                    if spent := sum(self._cost_cap.spent.values()):
                        news.append(f"${spent:.2f}")
                    show_news(", ".join(news))
                    advance()
        for trial in self._left:
            record(self._runs / trial.name, "stopped", "the run that it comes after did not finish")

    def _fill_pool(self) -> bool:
        """Fill the pool with trials that are ready, and return whether any trial is running."""
        free_workers = self._pool.size() - len(self._running)
        while free_workers > 0 and (trial := next(filter(self._is_ready, self._left), None)):
            sent = self._cost_cap.capped(trial, min(free_workers, len(self._left)))
            if trial.teacher:
                with Journal(self._runs / trial.teacher.name) as journal:
                    sent = replace(sent, taught=journal.to_bytes())
            self._left.remove(trial)
            self._running[self._pool.submit(sent, self._runs / trial.name)] = trial
            free_workers -= 1
        return bool(self._running)

    def _is_ready(self, trial: Trial) -> bool:
        return trial.teacher is None or _is_finished(self._runs, trial.teacher)

    def _collect(self, future: Future[Any]) -> str:
        """Collect a trial and return its final state, or "" if it was queued again."""
        trial = self._running.pop(future)
        folder, again = self._runs / trial.name, False
        try:
            self._pool.collect(future, folder)
        except WorkerLost as lost:
            self._losses[trial.name] += lost.deaths
            again = self._losses[trial.name] < MOST_LOSSES
            if not again:
                record(folder, "failed", f"its worker died {self._losses[trial.name]} times")
        state, cause = state_of(folder)
        # A trial that used up its share of the cost cap is queued again, since other trials may
        # have left part of their shares unspent.
        ran_out = state == "stopped" and "--max-cost" in cause
        if (self._cost_cap.release(trial) and ran_out) or again:
            self._left.insert(0, trial)
            return ""
        return state
