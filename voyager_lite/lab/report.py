"""Results as text: a row for each run in CSV, and the tables in Markdown."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean

from voyager_lite.lab.measures import measure
from voyager_lite.lab.results import Result, Sample
from voyager_lite.lab.spec import Spec
from voyager_lite.lab.stats import Estimate, estimate

#: With fewer pairs, even gaps that all point one way would do so by chance in over 5% of sweeps.
FEWEST_PAIRS = 6

_HOW = (
    "Each cell is a mean over the finished runs, with its 95% bootstrap interval. A wait for a "
    "milestone, an item or a goal is a median in iterations, in which a run that never got there "
    "ranks last; after it comes how many did, if not all. A median past the budget has no interval."
)
_HOW_PAIRED = (
    "Each cell is the mean gap between two arms on the same seeds. A wait that never ended counts "
    "as one iteration past the budget, which understates its gap. A gap is marked if its interval "
    f"leaves out zero and it rests on at least {FEWEST_PAIRS} seeds; the marks are not corrected "
    "for the number of comparisons."
)


def runs_csv(spec: Spec, results: Sequence[Result]) -> str:
    """A wait that never ended is an empty field, as is every measure of an unfinished run."""
    rows = [_row(spec, result, sample) for result in results for sample in result.samples]
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: _field(value) for key, value in row.items()} for row in rows)
    return text.getvalue()


def _row(spec: Spec, result: Result, sample: Sample) -> dict[str, object]:
    status, settings = sample.status, sample.trial.settings
    return {
        "case": result.cell.case,
        "arm": result.cell.arm,
        "seed": settings.seed,
        "state": sample.state,
        "coder": status.coder,
        "rules": status.rules,
        "hints": settings.hints,
        "iterations": status.iterations,
        "ticks": status.ticks,
        "rehearsal_ticks": status.rehearsal_ticks,
        "tokens": status.prompt_tokens + status.reply_tokens,
        "cost_usd": status.cost_usd,
        **{name: sample.values.get(name) for name in spec.measures},
        "folder": sample.trial.name,
        "digest": status.digest[:16],
        "cause": " ".join(sample.cause.split()),
    }


def _field(value: object) -> object:
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@")):
        return f"'{value}"  # or a spreadsheet would take it for a formula
    return round(value, 6) if isinstance(value, float) else value


def markdown(spec: Spec, results: Sequence[Result], figures: Iterable[str] = ()) -> str:
    last = spec.first_seed + spec.seeds - 1
    seeds = f"Seeds {spec.first_seed} to {last}." if spec.seeds > 1 else f"Seed {last} alone."
    rows = ([r.label, _count(r), *(_cell(r, name) for name in spec.measures)] for r in results)
    gaps, unfinished = list(_gap_rows(spec, results)), list(_unfinished_rows(results))
    notes = {r.cell.case or r.cell.arm: r.cell.note for r in results if r.cell.note}
    parts = [
        f"# {_text(spec.title)}",
        _text(spec.question),
        f"{seeds} {_HOW}",
        _table(["Arm", "Runs", *spec.measures], rows),
        "\n".join(f"- {_text(name)}: {_text(note)}" for name, note in notes.items()),
        *(f"![{Path(name).stem}]({name})" for name in figures),
    ]
    if gaps:
        table = _table(["Arm", "Against", "Pairs", *spec.measures], gaps)
        parts += ["## Paired gaps", _HOW_PAIRED, table]
    if unfinished:
        table = _table(["Arm", "Seed", "State", "Cause"], unfinished)
        parts += ["## Runs that did not finish", "These are in none of the figures.", table]
    titles = ["Coder", "Hints", "Iterations", "Ticks", "Rehearsal ticks", "Tokens", "Folder"]
    parts += ["## What a run used", _table(["Arm", *titles], map(_usage, results))]
    return "\n\n".join(filter(None, parts)) + "\n"


def _count(result: Result) -> str:
    states = Counter(sample.state for sample in result.samples)
    others = ", ".join(f"{n} {state}" for state, n in states.items() if state != "finished")
    return f"{states['finished']} of {states.total()} ({others})" if others else str(states.total())


def _cell(result: Result, name: str) -> str:
    summary = result.summary(name)
    if summary is None:
        return "not run" if all(t.state == "not run" for t in result.samples) else "none finished"
    if not measure(name).is_wait:
        return shown(summary)
    waits = result.by_seed(name).values()
    reached = sum(wait <= result.budget for wait in waits)
    text = shown(summary, limit=result.budget) if reached else "never"
    return text if reached == len(waits) else f"{text} ({reached} of {len(waits)})"


def _gap_rows(spec: Spec, results: Sequence[Result]) -> Iterator[list[str]]:
    by_name = {(result.cell.case, result.cell.arm): result for result in results}
    for result in results:
        other = by_name[result.cell.case, result.cell.against]
        gaps = {name: result.gaps(other, name) for name in spec.measures}
        if other is not result and (pairs := len(gaps[spec.measures[0]])):
            cells = (_gap(values, measure(name).better) for name, values in gaps.items())
            yield [result.label, other.cell.arm, str(pairs), *cells]


def _gap(gaps: list[float], better: int) -> str:
    gap = estimate(gaps)
    text = shown(gap, sign="+")
    if gap.interval is None or len(gaps) < FEWEST_PAIRS or gap.interval[0] <= 0 <= gap.interval[1]:
        return text
    words = ("worse", "better") if better else ("less", "more")
    return f"{text} {words[bool(gap.value * (better or 1) > 0)]}"


def _unfinished_rows(results: Sequence[Result]) -> Iterator[list[str]]:
    for result in results:
        for sample in result.samples:
            if sample.state in ("failed", "stopped"):
                yield [
                    result.label,
                    str(sample.trial.settings.seed),
                    sample.state,
                    sample.cause[:300],
                ]


def _usage(result: Result) -> list[str]:
    trial, statuses = result.cell.trials[0], [sample.status for sample in result.finished]
    used = [
        (s.iterations, s.ticks, s.rehearsal_ticks, s.prompt_tokens + s.reply_tokens)
        for s in statuses
    ]
    means = [f"{fmean(column):,.0f}" for column in zip(*used, strict=True)] or [""] * 4
    coder = statuses[0].coder if statuses else ""
    return [result.label, coder, trial.settings.hints, *means, Path(trial.name).parent.name]


def shown(estimate: Estimate, sign: str = "", limit: float = math.inf) -> str:
    """`limit` is the budget of a wait, past which nothing is known."""

    def number(value: float) -> str:
        digits = 1 if abs(estimate.value) < 1000 else 0
        return f"{value:{sign},.{digits}f}".removesuffix(".0") if value else "0"

    if estimate.value > limit:
        return f"over {limit:,}"
    if estimate.interval is None:
        return number(estimate.value)
    low, high = estimate.interval
    rest = "or more" if high > limit else f"to {number(high)}"
    return f"{number(estimate.value)} [{number(low)} {rest}]"


def _text(text: str) -> str:
    """On one line, and with nothing that Markdown would act on."""
    return re.sub(r"[\\|<*`]|\](?=[(\[])", r"\\\g<0>", " ".join(text.split()))


def _table(titles: list[str], rows: Iterable[list[str]]) -> str:
    lines = (titles, ["---"] * len(titles), *rows)
    return "\n".join(f"| {' | '.join(map(_text, line))} |" for line in lines)
