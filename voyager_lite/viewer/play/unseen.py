"""Trying a person's program on layouts that they have not seen."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from voyager_lite.records import Failure, Program
from voyager_lite.sandbox import Sandbox
from voyager_lite.trials import try_instance
from voyager_lite.viewer.attempts import error_text
from voyager_lite.viewer.camera import Camera
from voyager_lite.world import World

LAYOUTS, FIRST_LAYOUT = 20, 1000
_FRAMES = 60
#: A program that fails in one of these ways may have run for many seconds, so the remaining layouts
#: are skipped.
_RUNAWAY = ("out_of_fuel", "out_of_time", "crashed", "MemoryError")


@dataclass(frozen=True)
class Result:
    layout: int
    passed: bool
    actions: tuple[int, ...]
    failure: Failure | None


@dataclass(frozen=True)
class Tried:
    source: str
    results: tuple[Result, ...]
    #: The name and the source of each skill that the program could call.
    skills: tuple[tuple[str, str], ...] = ()


def try_unseen(
    source: str,
    world_of: Callable[[int], World],
    sandbox: Sandbox,
    skills: Mapping[str, str],
    earlier: Tried | None,
) -> Tried | Failure:
    """Run a program on new layouts, continuing after those used by the `earlier` try.

    For a program that cannot start at all, this returns its error, and no layout is used up.
    """
    first = earlier.results[-1].layout + 1 if earlier else FIRST_LAYOUT
    results = []
    for layout in range(first, first + LAYOUTS):
        world = world_of(layout)
        trial = try_instance(Program(source), world, sandbox, skills)
        if trial.failure and trial.failure.kind == "SyntaxError" and not trial.ticks:
            return trial.failure
        results.append(Result(layout, trial.passed, tuple(world.actions), trial.failure))
        if trial.failure and trial.failure.kind in _RUNAWAY:
            break
    return Tried(source, tuple(results), tuple(skills.items()))


def describe_tried(tried: Tried, world_of: Callable[[int], World]) -> dict[str, Any]:
    results = [
        {
            "layout": result.layout,
            "passed": result.passed,
            "ticks": len(result.actions),
            "failure": result.failure and error_text(result.failure),
            "frames": Camera(world_of(result.layout)).record(result.actions, _FRAMES),
        }
        for result in tried.results
    ]
    return {"source": tried.source, "wanted": LAYOUTS, "results": results}
