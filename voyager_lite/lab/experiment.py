"""A spec in; runs, a table, figures and a report out."""

from pathlib import Path
from typing import Any

from voyager_lite.errors import BadInput
from voyager_lite.lab import figures, report
from voyager_lite.lab.plan import plan
from voyager_lite.lab.results import Result, read_results
from voyager_lite.lab.spec import Spec
from voyager_lite.lab.sweep import Bench
from voyager_lite.store import database

REPORT, TABLE = "report.md", "runs.csv"


def experiment(
    spec: Spec, folder: Path, out: Path, bench: Bench, *, run: bool = True, **settings: Any
) -> list[Result]:
    """Do the runs that are left, unless `run` is false, and report on all of them in `out`.

    `folder` is where the spec's relative paths start, and `settings` win over the spec's.
    """
    cells = plan(spec, folder, settings)
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"cannot make the folder {out}: {error.strerror}") from None
    if run:
        # Seed by seed, so that a sweep which is cut short leaves pairs to compare.
        by_seed = zip(*(cell.trials for cell in cells), strict=True)
        bench.sweep((trial for trials in by_seed for trial in trials), spec.max_cost)
    with database.explained(out):
        results = read_results(cells, bench.runs)
        page = report.markdown(spec, results, figures.draw(spec, results, out))
        for name, text in ((TABLE, report.runs_csv(spec, results)), (REPORT, page)):
            (out / name).write_text(text, encoding="utf-8", newline="\n")
    return results
