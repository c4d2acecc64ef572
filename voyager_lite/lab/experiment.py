"""Running an experiment from its spec, and writing its table, figures and report."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from voyager_lite.errors import BadInput
from voyager_lite.lab import figures, recognise, report
from voyager_lite.lab.plan import Cell, plan
from voyager_lite.lab.results import Result, read_results
from voyager_lite.lab.spec import Spec
from voyager_lite.lab.sweep import Runner
from voyager_lite.store import database
from voyager_lite.store.outputs import ResultsFolder

REPORT, TABLE = "report.md", "runs.csv"


def experiment(
    spec: Spec,
    folder: Path,
    out: Path,
    runner: Runner,
    *,
    run: bool = True,
    reuse: bool = False,
    force: bool = False,
    **settings: Any,
) -> list[Result]:
    """Run the unfinished trials, unless `run` is false, and report on all trials in `out`.

    Relative paths in the spec start at `folder`, and `settings` override the spec's. `reuse` keeps
    runs made by another version of the code, and `force` replaces files that we did not write.
    """
    cells = plan(spec, folder, settings)
    spec = spec.for_runs(cell.trials[0].settings for cell in cells)
    written = ResultsFolder(out, recognise.experiment_files, force)
    written.check([REPORT, TABLE, *map(figures.file_name, spec.figures)])
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"cannot make the folder {out}: {error.strerror}") from None
    with database.explained(runner.runs):
        for number, cell in enumerate(cells):
            # When only reporting, fall back on runs made by older code if an arm has no current
            # runs.
            if reuse or not (run or _is_started(cell, runner.runs)):
                cells[number] = replace(cell, trials=runner.reusing(cell.trials))
        if run:
            # Run seed by seed, so that an interrupted sweep still leaves pairs to compare.
            by_seed = zip(*(cell.trials for cell in cells), strict=True)
            runner.sweep((trial for trials in by_seed for trial in trials), spec.max_cost)
        elif not (force or any(_is_started(cell, runner.runs) for cell in cells)):
            _refuse_to_empty(out / TABLE, runner.runs)
        results = read_results(cells, runner.runs)
    pictures = figures.draw(spec, results)
    page = report.markdown(spec, results, pictures)
    written.write({**pictures, TABLE: report.runs_csv(spec, results), REPORT: page})
    return results


def _is_started(cell: Cell, runs: Path) -> bool:
    return any(database.is_run(runs / trial.name) for trial in cell.trials)


def _refuse_to_empty(table: Path, runs: Path) -> None:
    if table.exists() and b",finished," in table.read_bytes():
        raise BadInput(
            f"{runs} holds no run of this spec, so the results in {table.parent} would be "
            "replaced by an empty report. Check --runs, or give --force."
        )
