"""What a frozen agent answers with when it is shown a challenge: a program, or a policy."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

from voyager_lite.records import Observation, Program
from voyager_lite.skills_lib import Library


@dataclass(frozen=True)
class Question:
    """One instance of a challenge, as the player comes into one of its rooms."""

    challenge: str
    #: Both count from 0. They tell the agent nothing of the instance's seed.
    instance: int
    room: int
    observation: Observation


@dataclass(frozen=True)
class Script:
    """A program with every skill that it can call, so that it runs with no library."""

    source: str
    arguments: tuple[tuple[str, int | float | str | bool], ...] = ()
    skills: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, program: Program, library: Library) -> Self:
        skills = library.sources(program.source)
        return cls(program.source, tuple(program.arguments.items()), tuple(skills.items()))


@dataclass(frozen=True)
class Actions:
    """What a policy did in one instance, as indices into the rulebook's actions."""

    actions: tuple[int, ...]


#: From a "onehot" observation of `Challenge-v0` to one of its actions.
Policy = Callable[[Any], Any]
#: None passes no room.
Answer = Script | Actions | Policy | None
FrozenAgent = Callable[[Question], Answer]
