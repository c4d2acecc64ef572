"""Single runs side by side, in a table and a figure. It only reads them, and they may be live."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from voyager_lite.errors import BadInput
from voyager_lite.lab import measures
from voyager_lite.lab.figures import COLOURS, COUNT_LABELS, STYLE, TICKS_LABEL, png
from voyager_lite.lab.measures import Reading, measure
from voyager_lite.lab.report import UNKNOWN, shown
from voyager_lite.lab.stats import Estimate
from voyager_lite.parsing.printable import one_line
from voyager_lite.records import PLUGIN_ROLES
from voyager_lite.settings import LIMITS, Settings
from voyager_lite.store import Journal, Status

#: As many as the figure has colours for.
MOST_RUNS = len(COLOURS)
#: The measures that are shown unless others are asked for, besides the rulebook's milestones.
_USUAL = ("items", "challenges", "solved", "skills", "passed", "reuse", "deaths")
_PERCENTAGES = ("passed", "reuse", "skills_called", "retention")
#: What a measure is for a run that cannot have it, such as `challenges` in the open world.
_NOT_APPLICABLE = "-"
#: A fork's line is thinner and on top, so that both show where it runs along its parent's.
_SOLID = {"linewidth": 2.5, "alpha": 0.6}
_DASHED = {"linewidth": 1.4, "linestyle": "--", "zorder": 3}
#: In the figure's metadata, so that it is known as ours when it is written again.
_SOFTWARE = "voyager-lite compare"


@dataclass(frozen=True)
class Compared:
    """What is read from one run."""

    folder: Path
    status: Status
    #: The path of the run that it was forked from, if any.
    parent: str
    rule_changes: list[int]
    #: With a plug-in's name in the place of its role's setting.
    settings: dict[str, Any]
    #: The measures that apply to it. None means unknown or, for a milestone, never reached.
    values: dict[str, float | None]
    course: dict[str, list[int]]

    def as_json(self) -> dict[str, Any]:
        return {
            "folder": str(self.folder),
            "status": vars(self.status),
            "settings": self.settings,
            "measures": self.values,
        }


def read_runs(folders: Sequence[Path], names: Sequence[str] = ()) -> list[Compared]:
    """Read the runs, and take the measures called `names` or else the usual ones."""
    if len(folders) > MOST_RUNS:
        raise BadInput(
            f"at most {MOST_RUNS} runs can be set side by side, not {len(folders)}. "
            "To compare arms over many seeds, use `experiment`."
        )
    return [_read(folder, names) for folder in folders]


def _read(folder: Path, names: Sequence[str]) -> Compared:
    with Journal(folder) as journal, journal.reading():
        run = Reading(journal)
        if names:
            measures.check(names, run.rules.book)
        wanted = [
            n for n in names or (*_USUAL, *run.status.milestones) if _applies(n, run.settings)
        ]
        values = {name: measure(name).read(run) for name in wanted}
        plugins = {k: v for k, v in journal.made_with().items() if k in PLUGIN_ROLES}
        settings = run.settings.model_dump(mode="json") | plugins
        parent = next((fork.parent for fork in reversed(journal.forks())), "")
        changes = journal.rule_changes()
        return Compared(folder, run.status, parent, changes, settings, values, run.course())


def _applies(name: str, settings: Settings) -> bool:
    if name == "solved":
        return settings.is_a_job
    if name == "challenges":
        return bool(settings.challenges)
    is_of_the_open_world = name == "items" or measure(name).is_wait
    return not (settings.challenges and is_of_the_open_world)


def rows(runs: Sequence[Compared]) -> list[list[str]]:
    """The table: a column for each run. Of the settings, it has only those that differ."""
    cells: dict[str, list[str]] = {
        "": [str(run.folder) for run in runs],
        "coder": [run.status.coder for run in runs],
        "rules": [_rules(run) for run in runs],
        "seed": [str(run.status.seed) for run in runs],
    }
    if any(run.status.parent for run in runs):
        cells["forked from"] = [_origin(run, runs) for run in runs]
    for name in runs[0].settings:
        values = [run.settings[name] for run in runs]
        if name not in (*cells, *LIMITS) and values.count(values[0]) < len(values):
            cells[f"{name} ="] = [_setting(value) for value in values]
    cells["iterations"] = [_number(run.status.iterations) for run in runs]
    for name in dict.fromkeys(name for run in runs for name in run.values):
        title = f"{name} (%)" if name in _PERCENTAGES else name
        title = f"{name} (iteration)" if measure(name).is_wait else title
        cells[title] = [_value(run, name) for run in runs]
    cells["all_ticks"] = [_number(run.status.all_ticks) for run in runs]
    if any(run.status.tokens != 0 for run in runs):
        costs = (run.status.cost_usd for run in runs)
        cells["tokens"] = [_number(run.status.tokens) for run in runs]
        cells["cost_usd"] = [UNKNOWN if cost is None else f"{cost:.3f}" for cost in costs]
    return [[title, *row] for title, row in cells.items()]


def _rules(run: Compared) -> str:
    changes = ", ".join(map(str, run.rule_changes))
    return f"{run.status.rules} (changed after {changes})" if changes else run.status.rules


def _parent_among(run: Compared, runs: Sequence[Compared]) -> Compared | None:
    folders = {str(each.folder.resolve()): each for each in runs}
    return folders.get(run.parent)


def _origin(run: Compared, runs: Sequence[Compared]) -> str:
    if not run.status.parent:
        return _NOT_APPLICABLE
    parent = _parent_among(run, runs)
    return f"{parent.folder if parent else run.status.parent} at {run.status.forked_at}"


def _setting(value: object) -> str:
    return value if value and isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _value(run: Compared, name: str) -> str:
    if name not in run.values:
        return _NOT_APPLICABLE
    is_unreached = run.values[name] is None and measure(name).is_wait
    return "not reached" if is_unreached else _number(run.values[name])


def _number(value: float | None) -> str:
    return UNKNOWN if value is None else shown(Estimate(value))


def figure(runs: Sequence[Compared]) -> bytes:
    """A PNG of each run's progress, by iterations and by ticks. A dot marks where a fork begins."""
    counts = ["challenges" if run.settings["challenges"] else "items" for run in runs]
    shown_counts = list(dict.fromkeys(counts))
    with rc_context(STYLE):
        page = Figure((10, 3.6 * len(shown_counts) + 0.25 * len(runs)))
        grid = page.subplots(len(shown_counts), 2, sharey="row", squeeze=False)
        panels, lines = dict(zip(shown_counts, grid, strict=True)), []
        for count, (by_iteration, by_tick) in panels.items():
            by_iteration.set(xlabel="Iterations", ylabel=COUNT_LABELS[count])
            by_tick.set(xlabel=TICKS_LABEL)
            for axis in (by_iteration.xaxis, by_iteration.yaxis, by_tick.xaxis):
                axis.set_major_locator(
                    MaxNLocator(6, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)
                )
            by_tick.xaxis.set_major_formatter("{x:,.0f}")
        for run, count, colour in zip(runs, counts, COLOURS, strict=False):
            clocks = range(len(run.course[count])), run.course["ticks"]
            for axes, clock in zip(panels[count], clocks, strict=True):
                line = _draw(axes, clock, run.course[count], run, runs, colour)
            lines.append(line)
        labels = [_label(run) for run in runs]
        page.legend(lines, labels, loc="outside lower left")
        return png(page, Software=_SOFTWARE)


def _label(run: Compared) -> str:
    """A long path keeps its end, which is where runs differ."""
    folder = str(run.folder)
    return one_line(
        f"{folder if len(folder) <= 60 else '...' + folder[-57:]} ({run.status.coder:.60})"
    )


def _draw(
    axes: Any,
    clock: Sequence[int],
    counts: Sequence[int],
    run: Compared,
    runs: Sequence[Compared],
    colour: object,
) -> Any:
    """A fork is dashed, and leaves the shared past to its parent if that is shown too."""
    at = run.status.forked_at
    first = at if _parent_among(run, runs) else 0
    style = _SOLID if at is None else _DASHED
    (line,) = axes.step(clock[first:], counts[first:], where="post", color=colour, **style)
    if at is not None:
        axes.plot(clock[at], counts[at], "o", color=colour, zorder=4)
    return line


def is_our_figure(content: bytes) -> bool:
    return content.startswith(b"\x89PNG") and f"Software\0{_SOFTWARE}".encode() in content
