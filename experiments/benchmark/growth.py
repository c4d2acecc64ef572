"""How the time to play and to read a run grows with its length.

    python -m experiments.benchmark.growth

The long run has ten times the iterations of the short ones, so a ratio of 10 is in proportion.
"""

import argparse
import itertools
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import voyager_lite as vl
from experiments.benchmark.__main__ import Clock, cpu_time, duration
from voyager_lite.store.exports import export
from voyager_lite.world.rules.generate import generate
from voyager_lite.world.rules.load import read_rulebook, to_toml

SHORT, LONG, MORE_ITEMS = 160, 1600, 2000
#: Each time but that of the long run is the median of this many.
REPEATS = 5

#: Each takes an open journal, and a path that it may write to.
READERS: dict[str, Callable[[vl.Journal, Path], object]] = {
    "`entries()`": lambda journal, _: journal.entries(),
    "`entries()`, and every observation in them": lambda journal, _: [
        (entry.attempt.outcome.before, entry.attempt.outcome.after) for entry in journal.entries()
    ],
    "`passes()`": lambda journal, _: journal.passes(),
    "`knowledge()`": lambda journal, _: journal.knowledge(),
    "`knowledge()`, and the code of every skill": lambda journal, _: (
        journal.knowledge().library.named
    ),
    "`knowledge(iteration)`, halfway": lambda journal, _: journal.knowledge(
        journal.status().iterations // 2
    ),
    "An export of the knowledge": lambda journal, out: export(journal.knowledge(), out),
}


def seconds(clock: Clock, function: Callable, *arguments: object, **keywords: object) -> float:
    began = clock()
    function(*arguments, **keywords)
    return clock() - began


def play(root: Path, seed: int, clock: Clock) -> None:
    """Make the runs `overworld`, `short` and `long`, and compare the times of the last two."""
    book = generate(read_rulebook("overworld"), seed=seed, grow=MORE_ITEMS)
    vl.learn(root / "overworld", seed=seed, iterations=SHORT)  # which also loads the simulator

    def learn(name: str, iterations: int) -> float:
        rules = root / f"{name}.toml"
        rules.write_text(to_toml(book), encoding="utf-8")
        return seconds(clock, vl.learn, root / name, seed=seed, rules=rules, iterations=iterations)

    # The short runs come before and after the long one, in case the machine's speed drifts.
    times = [learn(f"short-{number}", SHORT) for number in range(REPEATS // 2)]
    long = learn("long", LONG)
    times += [learn(f"short-{number}", SHORT) for number in range(len(times), REPEATS)]
    short = statistics.median(times)
    print(f"Learning in one world, grown by {MORE_ITEMS:,} items: {SHORT} iterations take", end=" ")
    print(f"{duration(short)}, and {LONG:,} take {duration(long)}. Ratio: {long / short:.1f}.")


def read(root: Path, clock: Clock) -> None:
    outputs = (root / f"output-{number}" for number in itertools.count())

    def once(reader: Callable, run: str) -> float:
        with vl.Journal(root / run) as journal:
            return seconds(clock, reader, journal, next(outputs))

    print("\n| Reading | Long | Short, same world | Ratio | Short, overworld | Ratio |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, reader in READERS.items():
        runs = ("long", "short-0", "overworld")
        times = [[once(reader, run) for run in runs] for _ in range(REPEATS)]
        long, *shorts = map(statistics.median, zip(*times, strict=True))
        ratios = " | ".join(f"{duration(short)} | {long / short:.1f}" for short in shorts)
        print(f"| {name} | {duration(long)} | {ratios} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seed", type=int, default=1000, help="of the runs and the grown world")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, for a busy machine")
    given = parser.parse_args()
    clock = cpu_time if given.cpu else time.perf_counter
    with tempfile.TemporaryDirectory() as scratch:
        play(Path(scratch), given.seed, clock)
        read(Path(scratch), clock)


if __name__ == "__main__":
    main()
