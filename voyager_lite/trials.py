"""Trying a program on instances of a challenge, and checking a family of challenges."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from types import MappingProxyType

from voyager_lite.errors import BadInput
from voyager_lite.parsing.files import read_text
from voyager_lite.parsing.programs import MAX_SOURCE, entry_of, parse
from voyager_lite.records import Event, Failure, Program
from voyager_lite.sandbox import Limits, Sandbox
from voyager_lite.world.challenges.catalogue import Family
from voyager_lite.world.challenges.checking import (
    Mistake,
    describe_mistakes,
    drawing_mistakes,
    load_in_time,
)
from voyager_lite.world.challenges.reference import reference_program
from voyager_lite.world.engine.tables import Rules
from voyager_lite.world.rules.mechanics import LEVELS
from voyager_lite.world.world import World, load_rules

#: For every 1,000 ticks that a challenge allows, rounded up. It is far more than other programs
#: get, since the basic Bot takes several calls for a tick and a program must plan its own routes.
CHALLENGE_LIMITS = Limits(fuel=30_000_000, cpu_seconds=30)
#: The instances of each level that `check_family` draws, and those that it also solves.
_DRAWN, _SOLVED = range(20), range(5)


@dataclass(frozen=True)
class Trial:
    """How a program did on one instance. A pass stands even if the program then fails."""

    seed: int
    passed: bool
    #: The share of the rooms passed, with the part of the next room's goal that was met.
    progress: float
    ticks: int
    events: tuple[Event, ...]
    failure: Failure | None


def read_program(path: Path) -> Program:
    return Program(checked_source(read_text(path, MAX_SOURCE), str(path)))


def checked_source(source: str, name: str) -> str:
    """Raise `BadInput` unless a program parses, and has a function that takes `bot`."""
    try:
        entry_of(parse(source))
    except SyntaxError as error:
        raise BadInput(f"{name}, line {error.lineno or 1}: {error.msg}") from None
    return source


def limits_for(ticks: int) -> Limits:
    """The sandbox's limits for a challenge that allows so many ticks."""
    times, base = max(1, math.ceil(ticks / 1000)), CHALLENGE_LIMITS
    return replace(base, fuel=base.fuel * times, cpu_seconds=base.cpu_seconds * times)


def set_limits(sandbox: Sandbox, world: World) -> None:
    sandbox.limits = limits_for(world.ticks_allowed)


def try_instance(
    program: Program,
    world: World,
    sandbox: Sandbox,
    skills: Mapping[str, str] = MappingProxyType({}),
) -> Trial:
    """Run a program in a world that was made with a challenge, for the ticks that it allows.

    This sets the sandbox's limits to suit the challenge.
    """
    set_limits(sandbox, world)
    with world.attempt(ticks=world.ticks_allowed) as events:
        result = sandbox.run(program, world.bot, skills)
    return Trial(
        world.seed, world.passed, world.progress, world.tick, tuple(events), result.failure
    )


def check_family(path: str) -> str:
    """Say what was checked of a family's file. `BadInput` lists its mistakes."""
    family, rules = load_in_time(path), load_rules("survival")
    if mistakes := list(drawing_mistakes(rules.book, family, _DRAWN)):
        raise BadInput(describe_mistakes(family.name, mistakes))
    drawn = f"each level was drawn from {len(_DRAWN)} seeds"
    if not family.solutions:
        return f"{drawn}. It has no SOLUTIONS to run."
    with Sandbox() as sandbox:
        if mistakes := list(_solution_mistakes(rules, family, sandbox)):
            raise BadInput(describe_mistakes(family.name, mistakes))
    return f"{drawn}, and its solution passed the first {len(_SOLVED)}."


def _solution_mistakes(rules: Rules, family: Family, sandbox: Sandbox) -> Iterator[Mistake]:
    """The first instance of each level that its solution does not pass."""
    for level in range(1, LEVELS + 1):
        challenge = ((family, level),)
        program = reference_program(challenge, rules.book)
        for seed in _SOLVED:
            trial = try_instance(program, World(rules, seed, challenge=challenge), sandbox)
            if not trial.passed:
                why = _why_it_failed(program, trial.failure)
                yield Mistake(level, seed, f": its solution did not pass: {why}")
                break


def _why_it_failed(program: Program, failure: Failure | None) -> str:
    """The program was generated, so its entry and its line numbers would mean nothing to a user."""
    if failure is None:
        return "it ended inside the room."
    entry = entry_of(parse(program.source)).name
    frames = [f"  in {name}: {line}" for name, _, line in failure.frames if name != entry]
    return "\n".join([f"{failure.kind}: {failure.message}", *frames])
