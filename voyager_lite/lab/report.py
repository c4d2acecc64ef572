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

#: The fewest paired seeds for a gap to be marked. With fewer, all the gaps would have the same sign
#: by chance in over 5% of sweeps.
FEWEST_PAIRS = 6
UNKNOWN = "unknown"
#: The fields of `Status` that say what a run used.
_COUNTS = ("iterations", "ticks", "rehearsal_ticks", "practice_ticks")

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
    """One CSV row per run. Unknown values and milestones never reached are empty fields."""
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
        **{name: getattr(status, name) if sample.is_started else None for name in _COUNTS},
        "tokens": sample.tokens,
        "cost_usd": sample.cost_usd,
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
    how = f"Seeds {spec.first_seed} to {last}. {_HOW}"
    rows = ([r.label, _count(r), *(_cell(r, name) for name in spec.measures)] for r in results)
    gaps, unfinished = list(_gap_rows(spec, results)), list(_unfinished_rows(results))
    parts = [
        f"# {_text(spec.title)}",
        _text(spec.question),
        how if spec.seeds > 1 else f"Seed {last} alone, so no figure has an interval.",
        _other_code(results),
        table(["Arm", "Runs", *spec.measures], rows),
        "\n".join(f"- {_text(name)}: {_text(note)}" for name, note in _notes(results)),
        *(f"![{Path(name).stem}]({name})" for name in figures),
    ]
    if gaps:
        listed = table(["Arm", "Against", "Pairs", *spec.measures], gaps)
        parts += ["## Paired gaps", _HOW_PAIRED, listed]
    if unfinished:
        listed = table(["Arm", "Seed", "State", "Cause"], unfinished)
        parts += ["## Runs that did not finish", "These are in none of the figures.", listed]
    counts = (name.replace("_", " ").capitalize() for name in _COUNTS)
    titles = ["Coder", "Hints", *counts, "Tokens", "Folder"]
    parts += ["## What a run used", table(["Arm", *titles], map(_usage, results))]
    return "\n\n".join(filter(None, parts)) + "\n"


def _notes(results: Sequence[Result]) -> Iterable[tuple[str, str]]:
    """Each note once: under the case or the arm whose rows all have it, or else under its row."""

    def owner(result: Result) -> str:
        case, arm, note = result.cell.case, result.cell.arm, result.cell.note
        if case and all(r.cell.note == note for r in results if r.cell.case == case):
            return case
        if all(r.cell.note == note for r in results if r.cell.arm == arm):
            return arm
        return result.label

    return dict.fromkeys((owner(r), r.cell.note) for r in results if r.cell.note)


def _other_code(results: Sequence[Result]) -> str:
    counts = {
        result.label: sum(any(t.reused for t in trial.lineage()) for trial in result.cell.trials)
        for result in results
    }
    arms = ", ".join(f"{n} of {_text(label)}" for label, n in counts.items() if n)
    if not arms:
        return ""
    return (
        f"**Some runs, or their teachers, were made by other code:** {arms}. Since then, this "
        "package, a module that a role imports, or a library's repository has changed."
    )


def _count(result: Result) -> str:
    states = Counter(sample.state for sample in result.samples)
    others = ", ".join(f"{n} {state}" for state, n in states.items() if state != "finished")
    return f"{states['finished']} of {states.total()} ({others})" if others else str(states.total())


def _cell(result: Result, name: str) -> str:
    summary = result.summary(name)
    if not result.finished:
        return "not run" if all(t.state == "not run" for t in result.samples) else "none finished"
    if summary is None:
        return UNKNOWN
    if not measure(name).is_wait:
        return shown(summary) + _known_for(len(result.by_seed(name)), len(result.finished))
    waits = result.by_seed(name).values()
    reached = sum(wait <= result.budget for wait in waits)
    text = shown(summary, limit=result.budget) if reached else "never"
    return text if reached == len(waits) else f"{text} ({reached} of {len(waits)})"


def _known_for(known: int, total: int) -> str:
    return f" (known for {known} of {total})" if known < total else ""


def _gap_rows(spec: Spec, results: Sequence[Result]) -> Iterator[list[str]]:
    by_name = {(result.cell.case, result.cell.arm): result for result in results}
    for result in results:
        other = by_name[result.cell.case, result.cell.against]
        gaps = {name: result.gaps(other, name) for name in spec.measures}
        both = zip(result.samples, other.samples, strict=True)
        pairs = sum(ours.state == theirs.state == "finished" for ours, theirs in both)
        if other is not result and pairs:
            cells = (
                _gap(gap, measure(name).better) + _known_for(len(gap), pairs) if gap else UNKNOWN
                for name, gap in gaps.items()
            )
            yield [result.label, other.cell.arm, str(pairs), *cells]


def _gap(gaps: list[float], better: int) -> str:
    gap = estimate(gaps)
    text = shown(gap, sign="+")
    if gap.interval is None or len(gaps) < FEWEST_PAIRS or gap.interval[0] <= 0 <= gap.interval[1]:
        return text
    if not better:
        return f"{text} {'more' if gap.value > 0 else 'less'}"
    return f"{text} {'better' if gap.value * better > 0 else 'worse'}"


def _unfinished_rows(results: Sequence[Result]) -> Iterator[list[str]]:
    for result in results:
        for sample in result.samples:
            if sample.state in ("failed", "stopped"):
                seed = str(sample.trial.settings.seed)
                yield [result.label, seed, sample.state, sample.cause[:300]]


def _usage(result: Result) -> list[str]:
    trials, finished = result.cell.trials, result.finished
    used = [(*(getattr(s.status, name) for name in _COUNTS), s.tokens) for s in finished]
    means = [
        UNKNOWN if None in column else f"{fmean(column):,.0f}" for column in zip(*used, strict=True)
    ]
    coder = finished[0].status.coder if finished else ""
    folders = ", ".join(dict.fromkeys(trial.group for trial in trials))
    blanks = [""] * (len(_COUNTS) + 1)
    return [result.label, coder, trials[0].settings.hints, *(means or blanks), folders]


def shown(estimate: Estimate, sign: str = "", limit: float = math.inf) -> str:
    """Format an estimate. For a wait, values past `limit`, the iteration budget, are censored."""

    def number(value: float) -> str:
        digits = 1 if abs(estimate.value) < 1000 else 0
        return f"{value:{sign},.{digits}f}".removesuffix(".0") if round(value, digits) else "0"

    if estimate.value > limit:
        return f"over {limit:,}"
    if estimate.interval is None:
        return number(estimate.value)
    low, high = estimate.interval
    rest = "or more" if high > limit else f"to {number(high)}"
    return f"{number(estimate.value)} [{number(low)} {rest}]"


def _text(text: str) -> str:
    """Put text on one line, and escape its Markdown syntax."""
    return re.sub(r"[\\|<*`]|\](?=[(\[])", r"\\\g<0>", " ".join(text.split()))


def table(titles: list[str], rows: Iterable[list[str]]) -> str:
    lines = (titles, ["---"] * len(titles), *rows)
    return "\n".join(f"| {' | '.join(map(_text, line))} |" for line in lines)
