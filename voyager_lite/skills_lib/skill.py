"""The record of one skill."""

import ast
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from voyager_lite.parsing.programs import entry_of, parse
from voyager_lite.records import Goal, Origin, Program, Standing
from voyager_lite.skills_lib.source import global_names


@dataclass(frozen=True)
class Skill:
    """A program, and the goal, arguments, layer and inventory that it was verified with."""

    #: The name of its entry function.
    name: str
    description: str
    #: The whole file: the entry, and its private helpers and constants.
    source: str
    goal: Goal
    arguments: dict[str, int | float | str | bool] = field(default_factory=dict)
    layer: int = 0
    inventory: dict[str, int] = field(default_factory=dict)
    version: int = 1
    origin: Origin = field(default_factory=lambda: Origin("user"))
    #: The library skills that this skill has been seen to call, according to call traces.
    calls: tuple[str, ...] = ()
    #: The global names that the source uses but does not define: everything it could call.
    mentions: tuple[str, ...] = ()
    #: For a family: the merged skills, without their sources, which `members_of` reconstructs.
    members: tuple["Skill", ...] = ()
    standing: Standing = "active"
    #: Why it is not active.
    note: str = ""
    #: The user has exempted this skill from consolidation.
    pinned: bool = False
    #: It entered the library on the evidence of real use alone, and has not met the gate since.
    unrehearsed: bool = False

    @property
    def is_helper(self) -> bool:
        """Whether it has no goal of its own, and so is verified by the skills that call it."""
        return self.goal == Goal("other", self.name)

    @property
    def program(self) -> Program:
        """The program that replays it."""
        return Program(self.source, self.arguments)

    @property
    def call(self) -> str:
        """The Python that calls it, with the arguments that it was verified with."""
        return f"{self.name}(bot{''.join(f', {k}={v!r}' for k, v in self.arguments.items())})"


def make_skill(
    program: Program,
    goal: Goal,
    origin: Origin,
    *,
    layer: int = 0,
    inventory: Mapping[str, int] | None = None,
    calls: Iterable[str] = (),
) -> Skill:
    """A skill named after the program's entry and described by its docstring, or else its goal.

    Raises `SyntaxError` if the program does not parse or has no entry.
    """
    entry = entry_of(parse(program.source))
    reads, defines = global_names(program.source)
    return Skill(
        name=entry.name,
        description=" ".join((ast.get_docstring(entry) or "").split()) or str(goal),
        source=program.source,
        goal=goal,
        arguments=dict(program.arguments),
        layer=layer,
        inventory=dict(inventory or {}),
        origin=origin,
        calls=tuple(sorted(set(calls))),
        mentions=tuple(sorted(reads - defines)),
    )
