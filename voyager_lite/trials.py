"""Trying a program on instances of a challenge."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType

from voyager_lite.records import Event, Failure, Program
from voyager_lite.sandbox import Limits, Sandbox
from voyager_lite.world.world import World

#: A basic Bot takes several calls for each tick, where the assisted one takes many ticks in a call.
CHALLENGE_LIMITS = Limits(fuel=30_000_000, cpu_seconds=30)


@dataclass(frozen=True)
class Trial:
    """How a program did on one instance."""

    seed: int
    passed: bool
    #: The share of the rooms passed, with the part of the next room's goal that was met.
    progress: float
    ticks: int
    events: tuple[Event, ...]
    failure: Failure | None


def try_instance(
    program: Program,
    world: World,
    sandbox: Sandbox,
    skills: Mapping[str, str] = MappingProxyType({}),
) -> Trial:
    """Run a program in a world that was made with a challenge, for the ticks that it allows."""
    with world.attempt(ticks=world.ticks_allowed) as events:
        result = sandbox.run(program, world.bot, skills)
    return Trial(
        world.seed, world.passed, world.progress, world.tick, tuple(events), result.failure
    )
