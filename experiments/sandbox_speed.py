"""What a sandboxed program pays for its Bot calls, beside a bare round trip through a pipe.

python experiments/sandbox_speed.py [--rounds N]

Each round times every row once, and the table has the medians. The bare round trip runs wherever
the system puts its two processes. On an idle machine that is on two cores, which costs several
times as much as on one, so the sandbox keeps its own two together. Processor time is that of both
processes. This needs Linux and a quiet machine.
"""

import os
import subprocess
import sys
import textwrap
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import typer

from voyager_lite import Program, World
from voyager_lite.sandbox import Limits, Sandbox

ECHO = """
import sys
while line := sys.stdin.buffer.readline():
    sys.stdout.buffer.write(line)
    sys.stdout.buffer.flush()
"""
FOLLOW_THE_WALL = """
left, ahead = bot.look("left"), bot.look()
if left.free or ahead.free:
    bot.step("left" if left.free else "ahead")
else:
    bot.turn("right")
"""
#: For each row: the Bot, how often the loop repeats, and the loop's body.
LOOPS = {
    "a call that reaches the host": ("basic", 1000, "bot.wait(0)"),
    "a tick with no sense": ("basic", 1000, "bot.turn('left')"),
    "a tick with two senses": ("basic", 1000, FOLLOW_THE_WALL),
    "a tick with three senses": ("basic", 1000, "bot.position()" + FOLLOW_THE_WALL),
    "two senses and goal()": ("basic", 300, "bot.goal()" + FOLLOW_THE_WALL),
    "two senses and find()": ("basic", 100, "bot.find()" + FOLLOW_THE_WALL),
    "assisted: count(), wait(1)": ("assisted", 100, "bot.count('dirt')\nbot.wait(1)"),
    "assisted: observe(), wait(1)": ("assisted", 50, "bot.observe()\nbot.wait(1)"),
}
SHORT_PROGRAM = Program("def main(bot):\n    bot.wait(1)")
BARE = "a bare round trip"


def children() -> list[int]:
    return [int(pid) for pid in Path("/proc/thread-self/children").read_text().split()]


def processor_seconds() -> float:
    """Of this process and its living children. `schedstat` counts them in nanoseconds."""
    stats = (Path(f"/proc/{child}/schedstat").read_text() for child in children())
    return time.process_time() + sum(int(stat.split()[0]) for stat in stats) / 1e9


def rows(seed: int, echo: Any, sandbox: Sandbox) -> Iterator[tuple[str, int, Callable[[], None]]]:
    """Each row's name, its number of repeats, and the work to time."""

    def round_trips() -> None:
        for _ in range(1000):
            echo.stdin.write(b"a short line\n")
            echo.stdin.flush()
            echo.stdout.readline()

    def allow(cores: set[int]) -> None:
        for process in (0, echo.pid):
            os.sched_setaffinity(process, cores)

    def round_trips_on_one_core() -> None:
        cores = os.sched_getaffinity(0)
        allow({min(cores)})
        round_trips()
        allow(cores)

    def run(program: Program, world: World, times: int = 1) -> None:
        with world.attempt(ticks=10_000):
            for _ in range(times):
                assert sandbox.run(program, world.bot).failure is None

    run(SHORT_PROGRAM, World())  # starts the worker
    yield BARE, 1000, round_trips
    yield "the same, on one core", 1000, round_trips_on_one_core
    for name, (bot, repeats, body) in LOOPS.items():
        loop = f"for _ in range({repeats}):\n{textwrap.indent(body, '    ')}"
        program = Program(f"def main(bot):\n{textwrap.indent(loop, '    ')}")
        world = World("survival", seed, challenge="maze", level=3) if bot == "basic" else World()
        yield name, repeats, partial(run, program, world)
    yield "a short program", 20, partial(run, SHORT_PROGRAM, World(), 20)
    sandbox.close()
    yield "a short program in a new worker", 1, partial(run, SHORT_PROGRAM, World())


def main(rounds: int = 15) -> None:
    used, elapsed = defaultdict(list), defaultdict(list)
    pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        subprocess.Popen([sys.executable, "-c", ECHO], **pipes) as echo,
        Sandbox(Limits(fuel=10**8)) as sandbox,
    ):
        for seed in range(100, 100 + rounds):
            for name, repeats, work in rows(seed, echo, sandbox):
                used_before, start = processor_seconds(), time.perf_counter()
                work()
                elapsed[name].append((time.perf_counter() - start) / repeats * 1e6)
                used[name].append((processor_seconds() - used_before) / repeats * 1e6)
    print(f"{'':32}{'processor µs':>14}{'round trips':>13}{'clock µs':>14}{'round trips':>13}")
    for name in used:
        cells = (
            f"{median(times[name]):14,.1f}{median(times[name]) / median(times[BARE]):13,.1f}"
            for times in (used, elapsed)
        )
        print(f"{name:32}{''.join(cells)}")


if __name__ == "__main__":
    typer.run(main)
