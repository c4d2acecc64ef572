"""Following a program as it runs, to tell which of its lines caused each tick."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import MappingProxyType
from typing import NamedTuple

from voyager_lite.records import Failure, Program
from voyager_lite.sandbox import Limits, Sandbox
from voyager_lite.sandbox.wire import PROGRAM_FILE
from voyager_lite.world import World

#: For running a run's programs again. The page waits meanwhile, so these are lower than the limits
#: of a challenge.
RERUN_LIMITS = Limits(fuel=5_000_000)


class TracePoint(NamedTuple):
    """Where a program was at one Bot call."""

    #: The ticks that it had played before the call.
    tick: int
    #: The innermost line that is in the program itself.
    line: int
    #: The function that made the call, and the file and line of the call. They may be a skill's.
    function: str
    file: str
    line_in_file: int


@contextmanager
def tracing(sandbox: Sandbox, world: World) -> Iterator[list[TracePoint]]:
    """Collect a point for each Bot call. Of several in one tick, only the last is kept."""
    trace: list[TracePoint] = []
    start = len(world.actions)

    def watch(frames: list[tuple[str, str, int]]) -> None:
        if lines := [line for file, _, line in frames if file == PROGRAM_FILE]:
            tick, (file, function, line_in_file) = len(world.actions) - start, frames[-1]
            if trace and trace[-1].tick == tick:
                trace.pop()
            trace.append(TracePoint(tick, lines[-1], function, file, line_in_file))

    sandbox.watch = watch
    try:
        yield trace
    finally:
        sandbox.watch = None


def run_traced(
    program: Program,
    world: World,
    ticks: int,
    sandbox: Sandbox,
    skills: Mapping[str, str] = MappingProxyType({}),
) -> tuple[list[TracePoint], Failure | None]:
    """Run a program for at most so many ticks. Returns its trace, and why it stopped early."""
    with tracing(sandbox, world) as trace, world.attempt(ticks):
        failure = sandbox.run(program, world.bot, skills).failure
    return trace, failure
