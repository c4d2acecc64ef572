"""Time every command and public Python call, at the usual size and at ten times that.

    python -m experiments.benchmark
    python -m experiments.benchmark status bot.mine --inputs kept

It forks, and so needs Linux or macOS, and the `mcp` extra. `rows.py` has the rows and the sizes.

A command is timed from the start of Python to its exit. A Python call is timed alone, after the
imports, on a world, journal or environment that is made afresh for each repeat. A time is the
median of up to 15 repeats, with the simulator already compiled. Peak memory is the resident size
of the largest process that the row needed. A ratio above 10 means that the cost grows faster than
the job. No row calls a model.
"""

import argparse
import math
import multiprocessing
import os
import platform
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from experiments.benchmark.rows import CALLS, COMMANDS, MADE, SIZES, TEXTS
from voyager_lite.lab import fingerprint

#: A row is repeated this often, or until that has taken this long, with its preparations.
MOST_REPEATS, ENOUGH_SECONDS = 15, 1.0
_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10  # in the unit of ru_maxrss
_SETUPS = {row: setup for setup, rows in CALLS.items() for row in rows}

Clock = Callable[[], float]
#: Seconds, and megabytes at the peak.
Cost = tuple[float, float]


@dataclass(frozen=True)
class Inputs:
    """What the rows' names stand for at one size. Each file is made when it is first asked for."""

    folder: Path
    size: int

    def __getitem__(self, name: str) -> object:
        if name in SIZES:
            return SIZES[name][self.size]
        path = self.path(name)
        if name in ("out", "copy"):
            shutil.rmtree(path, ignore_errors=True)
        if name == "copy":
            shutil.copytree(str(self["run"]), path)
        elif name in TEXTS:
            path.write_text(TEXTS[name].format_map(self), encoding="utf-8")
        elif name in MADE and not path.exists():
            command(MADE[name], self, time.perf_counter)
        return path

    def path(self, name: str) -> Path:
        return self.folder / (name + {"book": ".toml", "rules": ".toml"}.get(name, ""))

    def keep(self, row: str, printed: Path) -> None:
        """If a command has just made an input, it need not be run again for it."""
        for name in (name for name in MADE if MADE[name] == row and not self.path(name).exists()):
            (self.path("out") if "{out}" in row else printed).rename(self.path(name))


@dataclass(frozen=True)
class Literals:
    """The same values, as Python source."""

    inputs: Inputs

    def __getitem__(self, name: str) -> str:
        value = self.inputs[name]
        return repr(str(value) if isinstance(value, Path) else value)


def command(row: str, inputs: Inputs, clock: Clock) -> float:
    """Seconds from the start of Python until it ends, or until a server has sent its run."""
    words = [sys.executable, "-m", "voyager_lite", *(w.format_map(inputs) for w in row.split())]
    printed, serves = inputs.path("printed"), "--no-browser" in row
    with printed.open("w") as stdout, inputs.path("log").open("w+", encoding="utf-8") as log:
        began, out = clock(), subprocess.PIPE if serves else stdout
        with subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=out, stderr=log) as process:
            if process.stdout and (address := process.stdout.readline().decode().strip()):
                try:
                    build_opener(ProxyHandler({})).open(f"{address}data/run").read()
                finally:
                    process.terminate()
        seconds = clock() - began
        if process.returncode:
            log.seek(0)
            raise RuntimeError(f"exit status {process.returncode}: {log.read()[-500:]}")
    inputs.keep(row, printed)
    return seconds


def call(row: str, inputs: Inputs, clock: Clock) -> float:
    from experiments.benchmark import scenes

    code, setup = (text.format_map(Literals(inputs)) for text in (row, _SETUPS[row]))
    # timeit turns the collector off, which a user's program does not.
    return timeit.timeit(code, f"import gc; gc.enable(); {setup}", clock, 1, vars(scenes))


def cost(row: str, inputs: Inputs, clock: Clock) -> Cost:
    """The median time of a row, and the peak memory of the largest process that it needed."""
    times: list[float] = []
    deadline = time.perf_counter() + ENOUGH_SECONDS
    while not times or (len(times) < MOST_REPEATS and time.perf_counter() < deadline):
        times.append((command if row in COMMANDS else call)(row, inputs, clock))
    users = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    peak = max(resource.getrusage(user).ru_maxrss for user in users)
    return statistics.median(times), peak / _MEGABYTE


def measured(row: str, inputs: Inputs, clock: Clock) -> Cost:
    """`cost`, in a process of its own, so that no other row and no input counts in its peak."""
    (row + _SETUPS.get(row, "")).format_map(inputs)  # which makes those that it names
    return _apart(cost, row, inputs, clock)


def _apart(function: Callable, *arguments: object):
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(function, *arguments).result()


def cpu_time() -> float:
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def duration(seconds: float) -> str:
    power = min(2, max(0, math.ceil(-math.log(seconds, 1000))))
    return f"{seconds * 1000**power:.3g} {('s', 'ms', 'µs')[power]}"


def table(title: str, rows: list[str], sizes: list[Inputs], clock: Clock) -> int:
    """Print a line for each row, and return how many failed."""
    failures = 0
    print(f"\n| {title} | Usual | Ten times | Ratio | Peak MB, usual | Ten times | Ratio |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for row in rows:
        try:
            (small, least), (large, most) = (measured(row, inputs, clock) for inputs in sizes)
        except Exception as error:  # the other rows are still worth their minutes
            print(f"| `{row}` | failed | | | | | |")
            print(f"`{row}` failed: {error!r}", file=sys.stderr)
            failures += 1
            continue
        times = f"{duration(small)} | {duration(large)} | {large / small:.1f}"
        print(f"| `{row}` | {times} | {least:.0f} | {most:.0f} | {most / least:.1f} |", flush=True)
    return failures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("texts", nargs="*", default=[""], help="time only rows that hold one")
    parser.add_argument("--inputs", type=Path, help="keep the inputs in this folder, for next time")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, for a busy machine")
    given = parser.parse_args()
    commands, calls = (
        [row for row in rows if any(text in row for text in given.texts)]
        for rows in (COMMANDS, _SETUPS)
    )
    if not (commands or calls):
        parser.error("no row holds any of those texts")
    clock = cpu_time if given.cpu else time.perf_counter
    machine = f"{platform.system()} {platform.machine()} with {os.cpu_count()} cores"
    print(f"# Benchmark\n\n`python -m experiments.benchmark`, on {machine}", end=" ")
    print(f"and Python {platform.python_version()}, in {'CPU' if given.cpu else 'clock'} time.")
    print("[The script](../benchmark/__main__.py) explains the method.")
    with tempfile.TemporaryDirectory() as scratch:
        # A folder of its own, since it deletes files there, and one for each version of the code.
        root = (given.inputs or Path(scratch)).resolve() / f"benchmark-{fingerprint.of_package()}"
        sizes = [Inputs(root / name, size) for size, name in enumerate(("usual", "tenfold"))]
        for inputs in sizes:
            inputs.folder.mkdir(parents=True, exist_ok=True)
        command("try {program}", sizes[0], clock)  # which compiles the simulator, if need be
        # Commands first, while this process is small: a child's peak starts from its parent's.
        failures = table("Command", commands, sizes, clock) if commands else 0
        if calls:
            from experiments.benchmark.scenes import warm_up

            _apart(warm_up)  # so that the memory of any compile counts in no row
            warm_up()
            failures += table("Python", calls, sizes, clock)
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
