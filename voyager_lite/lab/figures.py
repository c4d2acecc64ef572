"""Plots of an experiment's results, drawn without a display."""

import io
import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib import colormaps, rc_context
from matplotlib.figure import Figure

from voyager_lite.lab.measures import measure
from voyager_lite.lab.results import Result
from voyager_lite.lab.spec import Spec
from voyager_lite.lab.stats import estimate

STYLE: Any = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.alpha": 0.25,
    "legend.frameon": False,
    "text.parse_math": False,
    "figure.constrained_layout.use": True,
}
COLOURS = [colormaps["tab20"](i) for i in (*range(0, 20, 2), *range(1, 20, 2))]
_CENTRED: Any = {"ha": "center", "va": "center", "color": "grey"}
#: The axis labels of the curves.
TICKS_LABEL = "Ticks, with rehearsals and practice"
COUNT_LABELS = {"items": "Items ever held", "challenges": "Challenges passed"}
_POINTS, _PANELS_A_ROW = 161, 4


def file_name(kind: str) -> str:
    return f"{kind}.png"


def draw(spec: Spec, results: Sequence[Result]) -> dict[str, bytes]:
    """The spec's figures, by file name."""
    results = [result for result in results if result.finished]
    in_rooms = [result for result in results if result.has_challenges]
    outdoors = [result for result in results if not result.has_challenges]
    count = "items" if outdoors else "challenges"
    # Each figure shows the arms to which it applies, and is left out if there are none.
    painters: dict[str, tuple[Callable[[list[Result]], Figure], list[Result]]] = {
        "items": (partial(_curves, count="items"), outdoors),
        "challenges": (partial(_curves, count="challenges"), in_rooms),
        "ticks": (partial(_curves, count=count, by_ticks=True), outdoors or in_rooms),
        "map": (_map, outdoors),
        "measures": (partial(_measures, spec), results),
    }
    wanted = {file_name(kind): painters[kind] for kind in spec.figures}
    with rc_context(STYLE):
        return {name: png(paint(arms)) for name, (paint, arms) in wanted.items() if arms}


def png(figure: Figure, **metadata: str) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=100, metadata=metadata)
    return buffer.getvalue()


def _chart(title: str, x: str, y: str) -> tuple[Figure, Any]:
    figure = Figure((8, 4.5))
    return figure, figure.add_subplot(title=title, xlabel=x, ylabel=y)


def _curves(results: Sequence[Result], count: str, by_ticks: bool = False) -> Figure:
    along = TICKS_LABEL if by_ticks else "Iterations"
    figure, axes = _chart("Mean and 95% interval", along, COUNT_LABELS[count])
    for result, colour in zip(results, cycle(COLOURS)):
        courses = [sample.values["course"] for sample in result.finished]
        clocks = [c["ticks"] if by_ticks else range(len(c[count])) for c in courses]
        # A run that has ended keeps its last count.
        x = np.linspace(0, max(clock[-1] for clock in clocks), _POINTS)
        reached = (np.searchsorted(clock, x, "right") - 1 for clock in clocks)
        curve = estimate([np.take(c[count], at) for c, at in zip(courses, reached, strict=True)])
        axes.plot(x, curve.value, color=colour, label=result.label)
        if curve.interval:
            axes.fill_between(x, *curve.interval, color=colour, alpha=0.15, linewidth=0)
    figure.legend(loc="outside right upper")
    return figure


def _map(results: Sequence[Result]) -> Figure:
    figure, axes = _chart("Where each iteration ended", "Tiles east", "Tiles south")
    for result, colour in zip(results, cycle(COLOURS)):
        for sample in result.finished:
            course = sample.values["course"]
            (line,) = axes.plot(course["x"], course["y"], ".", color=colour, ms=3, alpha=0.6)
        line.set_label(result.label)
    axes.set(aspect="equal", adjustable="datalim")
    axes.invert_yaxis()
    figure.legend(loc="outside right upper")
    return figure


def _measures(spec: Spec, results: Sequence[Result]) -> Figure:
    columns = min(_PANELS_A_ROW, len(spec.measures))
    rows = math.ceil(len(spec.measures) / columns)
    figure = Figure((2.5 + 2.2 * columns, min(200, 0.4 + rows * (0.9 + 0.25 * len(results)))))
    figure.suptitle("Each run, and the estimate with its 95% interval (x: never)", size="medium")
    colours = dict(zip(spec.arms, cycle(COLOURS)))
    for panel, name in enumerate(spec.measures):
        axes = figure.add_subplot(rows, columns, panel + 1, title=name)
        for y, result in enumerate(results):
            values, colour = np.array(list(result.by_seed(name).values())), colours[result.cell.arm]
            never = (values > result.budget) & measure(name).is_wait
            spread = y + np.linspace(-0.25, 0.25, len(values) + 2)[1:-1]
            axes.plot(values[~never], spread[~never], ".", color=colour, alpha=0.5)
            axes.plot(values[never], spread[never], "x", color=colour, alpha=0.5)
            if summary := result.summary(name):
                axes.plot(summary.value, y, "|", color="black", markersize=10)
                if summary.interval:
                    axes.plot(summary.interval, [y, y], color="black")
            else:
                axes.text(0.5, y, "unknown", **_CENTRED, transform=axes.get_yaxis_transform())
        labels = [result.label if panel % columns == 0 else "" for result in results]
        axes.set(yticks=range(len(results)), yticklabels=labels, ylim=(len(results) - 0.5, -0.5))
        axes.locator_params("x", nbins=3)
    return figure
