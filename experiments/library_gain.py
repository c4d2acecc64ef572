"""What the skill library gains on a stream: python -m experiments.library_gain OUT [--stream NAME]

The built-in learner plays the stream with its library and without. A challenge counts once its
program has passed a layout that was never practised on. Every tick is charged. The runs stay in
OUT, so a repeat resumes them; the report and the curve are written beside them.
"""

import argparse
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

import voyager_lite as vl
from voyager_lite.errors import Stopped
from voyager_lite.memory.challenges import ChallengeRecord, RoomRecord
from voyager_lite.store import Journal
from voyager_lite.world import load_rules
from voyager_lite.world.challenges.streams import read_stream, stream_text

ARMS = {"library": True, "no library": False}
#: A room by its challenge and its place there.
Place = tuple[str, int]


@dataclass
class Course:
    """The ticks that a run had spent at each challenge that it passed, and at its end."""

    passes: list[int]
    spent: int
    #: Programs that were written for a whole challenge, and failed on its unseen layout.
    misses: int
    rooms: dict[Place, RoomRecord]

    def passed_by(self, ticks: float) -> int:
        return int(np.searchsorted(self.passes, ticks, side="right"))


def play(folder: Path, stream: str, seed: int, skills: bool, ticks: int) -> Course:
    with suppress(Stopped):
        vl.learn(
            folder, challenges=stream, seed=seed, skills=skills, max_ticks=ticks, iterations=10**6
        )
    with Journal(folder) as journal:
        entries, records = journal.entries(), journal.shelf("challenges", ChallengeRecord)
    spent = list(accumulate(e.practice_ticks + e.attempt.outcome.ticks for e in entries))
    attempts = [entry.attempt for entry in entries]
    return Course(
        passes=[ticks for ticks, each in zip(spent, attempts, strict=True) if each.verdict.passed],
        spent=spent[-1],
        misses=sum(not (each.verdict.passed or each.program.fault) for each in attempts),
        rooms={(name, n): room for name, r in records.items() for n, room in enumerate(r.rooms)},
    )


def spread(values: list[float], digits: int = 0) -> str:
    low, middle, high = np.quantile(values, [0, 0.5, 1], method="lower")
    return f"{middle:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"


def table(header: list[str], rows: list[list[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def by_budget(pairs: list[tuple[Course, Course]], most: int) -> str:
    """Where the run without a library never passed as many, its ticks at the end stand in."""
    rows: list[list[object]] = []
    for ticks in (int(most * share) for share in (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)):
        ratios, short = [], 0
        for ours, theirs in pairs:
            if count := ours.passed_by(ticks):
                short += count > len(theirs.passes)
                needed = theirs.passes[count - 1] if count <= len(theirs.passes) else theirs.spent
                ratios.append(needed / ours.passes[count - 1])
        passed = [spread([run.passed_by(ticks) for run in arm]) for arm in zip(*pairs, strict=True)]
        rows.append(
            [f"{ticks:,}", *passed, spread(ratios, 1) if ratios else "", f"{short} of {len(pairs)}"]
        )
    header = ["Ticks", "Passed, library", "Passed, no library", "Times the ticks to pass as many"]
    return table([*header, "Runs in which that is a lower bound"], rows)


def by_recurrence(pairs: list[tuple[Course, Course]], kinds: dict[Place, tuple[str, int]]) -> str:
    """Practice on the rooms that both arms solved, by what the library had solved before each."""
    groups: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
    for ours, theirs in pairs:
        solved = sorted((r.last, place) for place, r in ours.rooms.items() if r.solutions)
        families, levels = Counter[str](), set()
        for _, place in solved:
            before, other = families[kinds[place][0]], theirs.rooms.get(place)
            labels = [next(text for most, text in _RECURRENCES if before <= most)]
            if before and kinds[place] not in levels:
                labels.append("A new level of a family met before")
            if (place[0], 1) in kinds:
                labels.append("A room of a dungeon")
            for label in labels if other and other.solutions else ():
                groups[label].append((ours.rooms[place].ticks, other.ticks))
            families[kinds[place][0]] += 1
            levels.add(kinds[place])
    order = [text for _, text in _RECURRENCES]
    rows: list[list[object]] = []
    for label in sorted(
        groups, key=lambda text: order.index(text) if text in order else len(order)
    ):
        ours, theirs = np.mean(groups[label], axis=0)
        rows.append(
            [label, len(groups[label]), f"{ours:,.0f}", f"{theirs:,.0f}", f"{theirs / ours:.1f}"]
        )
    return table(["Rooms", "Count", "Mean ticks, library", "Mean ticks, no library", "Gain"], rows)


_RECURRENCES = (
    (0, "The first of its family"),
    (2, "The 2nd or 3rd"),
    (6, "The 4th to 7th"),
    (np.inf, "The 8th or later"),
)


def highest_levels(runs: list[Course], kinds: dict[Place, tuple[str, int]]) -> str:
    """For each family, the highest level that half of the runs or more had solved by their end."""
    solvers = Counter(
        kind
        for run in runs
        for kind in {kinds[p] for p, room in run.rooms.items() if room.solutions}
    )
    highest = {family: 0 for family, _ in sorted(kinds.values())}
    highest |= {kind[0]: kind[1] for kind in sorted(solvers) if 2 * solvers[kind] >= len(runs)}
    rows: list[list[object]] = [
        [level or "None", ", ".join(family for family in highest if highest[family] == level)]
        for level in sorted(set(highest.values()), reverse=True)
    ]
    return table(["Highest level solved in half of the library's runs", "Families"], rows)


def draw(arms: dict[str, list[Course]], path: Path) -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for name, runs in arms.items():
        ticks = np.linspace(0, min(run.spent for run in runs), 300)
        low, middle, high = np.quantile(
            [[r.passed_by(t) for t in ticks] for r in runs], [0, 0.5, 1], axis=0
        )
        axes.plot(ticks, middle, label=name)
        axes.fill_between(ticks, low, high, alpha=0.2)
    axes.set(xlabel="Ticks, with all practice", ylabel="Challenges passed (median and range)")
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--stream", default="mixed")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--ticks", type=int, default=8_000_000, help="for the library's arm")
    parser.add_argument("--times", type=int, default=6, help="as many for the other arm")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    seeds, budgets = (
        range(options.first_seed, options.first_seed + options.seeds),
        (1, options.times),
    )
    with ProcessPoolExecutor(options.workers) as pool:
        futures = {
            (seed, arm): pool.submit(
                play,
                options.out / f"{arm.replace(' ', '-')}-{seed}",
                options.stream,
                seed,
                ARMS[arm],
                options.ticks * times,
            )
            for seed in seeds
            for arm, times in zip(ARMS, budgets, strict=True)
        }
    arms = {arm: [futures[seed, arm].result() for seed in seeds] for arm in ARMS}
    pairs = list(zip(*arms.values(), strict=True))
    stream = read_stream(stream_text(options.stream), options.stream, load_rules("survival").book)
    kinds = {
        (name, number): (family.name, level)
        for name, rooms in stream.items()
        for number, (family, level) in enumerate(rooms)
    }
    misses = [
        f"{arm}: {sum(r.misses for r in runs)} of {sum(r.misses + len(r.passes) for r in runs)}"
        for arm, runs in arms.items()
    ]
    parts = [
        f"# The library on the stream `{options.stream}`",
        f"{len(stream)} challenges; the built-in coder; seeds {seeds[0]} to {seeds[-1]}; "
        f"{options.ticks:,} ticks with the library, and {options.times} times that without. "
        "Each figure is a median, with the range.",
        "![Challenges passed against ticks](curve.png)",
        by_budget(pairs, options.ticks),
        "Practice on the rooms that both arms solved:",
        by_recurrence(pairs, kinds),
        highest_levels(arms["library"], kinds),
        f"Programs that failed on their unseen layout: {'; '.join(misses)}.",
    ]
    draw(arms, options.out / "curve.png")
    (options.out / "report.md").write_text("\n\n".join(parts) + "\n", encoding="utf-8")
    print("\n\n".join(parts))


if __name__ == "__main__":
    main()
