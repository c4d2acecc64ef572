"""A spec in; runs, a table, figures and a report out."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from voyager_lite.errors import BadInput
from voyager_lite.lab import figures, recognise, report
from voyager_lite.lab.plan import Cell, plan
from voyager_lite.lab.results import Result, read_results
from voyager_lite.lab.spec import Spec
from voyager_lite.lab.sweep import Runner
from voyager_lite.lab.trial import has_run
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
    """Do the runs that are left, unless `run` is false, and report on all of them in `out`.

    `folder` is where the spec's relative paths start, and `settings` win over the spec's.
    `reuse` keeps the runs that other code made, and `force` replaces files that are not ours.
    """
    cells = plan(spec, folder, settings)
    written = ResultsFolder(out, recognise.experiment_files, force)
    written.check([REPORT, TABLE, *map(figures.file_name, spec.figures)])
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"cannot make the folder {out}: {error.strerror}") from None
    with database.explained(runner.runs):
        for number, cell in enumerate(cells):
            # A report on what is there turns to older runs only if an arm has no others.
            if reuse or not (run or _is_started(cell, runner.runs)):
                cells[number] = replace(cell, trials=runner.reusing(cell.trials))
        if run:
            # Seed by seed, so that a sweep which is cut short leaves pairs to compare.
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
    return any(has_run(runs / trial.name) for trial in cell.trials)


def _refuse_to_empty(table: Path, runs: Path) -> None:
    if table.exists() and b",finished," in table.read_bytes():
        raise BadInput(
            f"{runs} holds no run of this spec, so the results in {table.parent} would be "
            "replaced by an empty report. Check --runs, or give --force."
        )
