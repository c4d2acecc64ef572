"""The benchmark's tables and its figure, made from the content of `score.json`."""

from collections.abc import Iterator, Mapping
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from voyager_lite.benchmark.results import COMPARED
from voyager_lite.lab.figures import COLOURS, STYLE, png
from voyager_lite.lab.report import UNKNOWN, shown, table
from voyager_lite.lab.stats import Estimate

REPORT, TABLE, FIGURE = "report.md", "table.md", "curves.png"
_TITLES = {
    "score": "Score",
    "score_quarter": "At a quarter of the budget",
    "score_four_times": "At four times the budget",
    "gain": "Gain from library",
    "forward_transfer": "Forward transfer",
    "forgetting": "Forgetting",
    "control": "Control",
    "control_gain": "Gain on control",
    "recovery": "After rule change",
}
Summary = Mapping[str, Any]


def main_table(summary: Summary) -> str:
    """One row for each agent. A column that no agent has a figure for is left out."""
    agents, seeds, budget = summary["agents"], summary["seeds"], summary["budget"]
    keys = [k for k in _TITLES if k == "score" or any(a[k] is not None for a in agents.values())]
    rows = (
        [name, *(_cell(agent, key) for key in keys), *_spending(agent)]
        for name, agent in agents.items()
    )
    which = f"seeds {seeds[0]} to {seeds[-1]}" if len(seeds) > 1 else f"seed {seeds[0]} alone"
    caption = (
        f"Suite `{summary['suite']}` (`{summary['suite_hash']}`), `{summary['split']}` split"
        f"{', `--quick`' if summary['quick'] else ''}, {which}. The budget is "
        f"{budget['ticks']:,} ticks and {budget['tokens']:,} tokens."
    )
    if len(seeds) > 1:
        caption += " Each figure is a mean over the seeds, with its 95% bootstrap interval."
    return (
        f"{caption}\n\n{table(['Agent', *(_TITLES[k] for k in keys), 'Ticks', 'Tokens'], rows)}\n"
    )


def markdown(summary: Summary) -> str:
    parts = ["# Benchmark", main_table(summary).rstrip()]
    if scored := _scored(summary):
        for key, title in (("groups", "By group"), ("levels", "By level")):
            columns = list(next(iter(scored.values()))[key])
            rows = ([n, *(_cell(a, key, column) for column in columns)] for n, a in scored.items())
            parts += [f"## {title}", table(["Agent", *map(str.capitalize, columns)], rows)]
        if others := {n: a for n, a in scored.items() if n != summary["agent"]}:
            rows = ([n, *(_cell(a, "gaps", key) for key in COMPARED)] for n, a in others.items())
            titles = ["Agent", *(_TITLES[key] for key in COMPARED)]
            parts += [
                f"## Difference from {summary['agent']}, on the same seeds",
                table(titles, rows),
            ]
        parts.append(f"![The score against the ticks and tokens spent]({FIGURE})")
    return "\n\n".join(parts) + "\n"


def figure(summary: Summary) -> bytes:
    """The score against ticks and, if any agent used some, against tokens."""
    scored = _scored(summary)
    units = ["ticks", "tokens"] if any(a["tokens"] for a in scored.values()) else ["ticks"]
    with rc_context(STYLE):
        drawing = Figure((3 + 5 * len(units), 4.5))
        for panel, unit in enumerate(units, 1):
            axes = drawing.add_subplot(1, len(units), panel, ylabel="Score")
            axes.set_xlabel(f"{unit.capitalize()} spent, in millions")
            for (name, agent), colour in zip(scored.items(), cycle(COLOURS)):
                _draw_curve(axes, agent, unit, color=colour, label=name if panel == 1 else None)
            axes.set_ylim(bottom=0)
        if scored:
            drawing.legend(loc="outside right upper")
        return png(drawing)


def _draw_curve(axes: Any, agent: Summary, unit: str, **style: Any) -> None:
    if not agent["ticks"]:  # it does not learn
        axes.axhline(agent["score"], linestyle="--", **style)
    elif agent[unit]:
        points = agent["curve"].values()
        spent = [point[unit] / 1e6 for point in points]
        axes.plot(spent, [point["score"] for point in points], marker=".", **style)
        if agent["intervals"]["score"]:
            bounds = np.array([point["score"] for point in agent["intervals"]["curve"].values()])
            axes.fill_between(spent, *bounds.T, color=style["color"], alpha=0.15, linewidth=0)


def _scored(summary: Summary) -> dict[str, Summary]:
    return {name: each for name, each in summary["agents"].items() if each["score"] is not None}


def _cell(agent: Summary, *path: str) -> str:
    value, interval = agent, agent["intervals"]
    for key in path:
        value, interval = value[key], interval[key]
    if value is None:
        return "unfinished" if path == ("score",) else ""
    return shown(Estimate(value, interval))


def _spending(agent: Summary) -> Iterator[str]:
    for unit in ("ticks", "tokens"):
        yield UNKNOWN if agent[unit] is None else f"{agent[unit]:,.0f}"
