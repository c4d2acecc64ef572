"""An attempt's way through rooms: when it was in each, and which function was running there.

The journal keeps an attempt's actions, but not the lines that caused them. So its program is run
again in the sandbox, with the skills as they were then.
"""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from voyager_lite.sandbox import Sandbox
from voyager_lite.sandbox.wire import skill_file
from voyager_lite.skills_lib import Library, Skill
from voyager_lite.store import Entry, Journal
from voyager_lite.viewer.camera import Frame
from voyager_lite.viewer.tracing import RERUN_LIMITS, TracePoint, run_traced
from voyager_lite.wiring import stored_worlds
from voyager_lite.world.challenges.catalogue import room_names


class Running(NamedTuple):
    """From a tick on, a line of a skill, or of one of the program's own functions, is running."""

    tick: int
    line: int
    name: str


@dataclass
class Visit:
    """A stay in one room. Its ticks count from the start of the attempt."""

    number: int
    title: str
    first_frame: int
    first_tick: int
    ticks: int = 0
    passed: bool = False
    #: The names of the functions that acted in it, in order.
    functions: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Route:
    visits: list[Visit]
    #: Both are empty if the program, when it was run again, did not repeat the attempt's actions.
    trace: list[Running]
    sources: dict[str, str]


def route_of(journal: Journal, entry: Entry, frames: Sequence[Frame]) -> Route | None:
    """None for an attempt that played no tick in a room. `frames` are those of the attempt."""
    goal = entry.attempt.task.goal
    names = room_names(stored_worlds.challenge_called(journal, goal.name)) if entry.instance else []
    visits = _visits(frames, names)
    if not visits:
        return None
    trace, sources = _trace(journal, entry)
    for visit in visits:
        ticks = range(visit.first_tick, visit.first_tick + visit.ticks)
        visit.functions = list(dict.fromkeys(point.name for point in trace if point.tick in ticks))
    return Route(visits, trace, sources)


def _visits(frames: Sequence[Frame], names: Sequence[str]) -> list[Visit]:
    visits: list[Visit] = []
    current: Visit | None = None
    for index, frame in enumerate(frames):
        tick = frame["tick"] - frames[0]["tick"]
        goal = frame.get("goal")
        if current:
            current.ticks = tick - current.first_tick
            current.passed = "passed" in frame or bool(goal and goal["number"] > current.number)
        if frame.get("cleared"):  # the player has come to another room, or to the open world
            current = None
            if goal:
                current = Visit(goal["number"], _title(goal, names), index, tick)
                visits.append(current)
    return [visit for visit in visits if visit.ticks]


def _title(goal: Frame, names: Sequence[str]) -> str:
    number = goal["number"]
    if goal["exit"] is None:
        return "After the rooms"
    return f"Room {number}: {names[number - 1]}" if names else f"Room {number}"


def _trace(journal: Journal, entry: Entry) -> tuple[list[Running], dict[str, str]]:
    program, iteration = entry.attempt.program, entry.attempt.iteration
    # An imported skill joins the library in the iteration that first calls it.
    before, after = (journal.shelf("skills", Skill, when) for when in (iteration - 1, iteration))
    skills = Library(after | before).sources(program.source)
    world = stored_worlds.start_of(journal, entry)
    actions = stored_worlds.actions_of(journal, entry)
    start = len(world.actions)
    with Sandbox(RERUN_LIMITS) as sandbox:
        points, failure = run_traced(program, world, len(actions), sandbox, skills)
    if failure and failure.kind == "died" and len(world.actions) - start < len(actions):
        actions.pop()  # the action that revived the player
    if world.actions[start:] != actions or not points:
        return [], {}
    return _by_function(points, program.source, skills)


def _by_function(
    points: Sequence[TracePoint], source: str, skills: Mapping[str, str]
) -> tuple[list[Running], dict[str, str]]:
    """Each point within its skill or top-level function, and the sources of all those."""
    skill_in = {skill_file(name): name for name in skills}
    lines = source.replace("\r\n", "\n").split("\n")
    statements = {
        number: statement
        for statement in ast.parse(source).body
        for number in range(statement.lineno, (statement.end_lineno or 0) + 1)
    }
    trace, sources = [], {}
    for point in points:
        if name := skill_in.get(point.file):
            trace.append(Running(point.tick, point.line_in_file, name))
            sources[name] = skills[name]
        elif statement := statements.get(point.line):
            name = getattr(statement, "name", point.function)
            trace.append(Running(point.tick, point.line - statement.lineno + 1, name))
            sources[name] = "\n".join(lines[statement.lineno - 1 : statement.end_lineno])
    return trace, sources
