"""Policies, the programs that practice can run in compiled code; and what practice tells of them.

A policy is a loop around a decision list. Each turn of the loop does the actions of the first rule
whose tests all hold. Tests and actions are Python expressions over the basic Bot.
"""

import ast
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import lru_cache
from typing import Literal, NamedTuple, Protocol

from voyager_lite.records import Observation

#: Where a policy stops: once the room's conditions are met, or once the room is left.
Checkpoint = Literal["met", "left"]
Value = str | int | bool
MOST_RULES, MOST_TESTS, MOST_ACTIONS = 12, 3, 4
#: Practice has this many instances of a room, numbered from 0.
INSTANCES = 100
#: The score of an episode that reaches its checkpoint. Any other scores less.
PASS = 3.0
_LOOPS: dict[Checkpoint, str] = {"met": "not bot.goal().is_met", "left": "bot.room() == room"}


class Rule(NamedTuple):
    tests: tuple[str, ...]
    actions: tuple[str, ...]


#: The last rule has no tests, so every turn of the loop takes a tick.
Policy = tuple[Rule, ...]


class Shaping(NamedTuple):
    """Weights for signs of getting somewhere, which are added to an episode's progress.

    Each sign comes from the Bot's own senses, and lies between 0 and 1.
    """

    #: Tiles stood on; and those of them that had a level, as a powered wire has.
    visited: float = 0
    charged: float = 0
    #: Tiles on which a hand had an effect, and blows struck.
    worked: float = 0
    #: The share of the straight distance to the exit that was closed, at best.
    closeness: float = 0


class Episode(NamedTuple):
    """How a policy did on one instance."""

    passed: bool
    score: float
    ticks: int
    #: Actions that had no effect.
    wasted: int


class PracticeOver(Exception):
    """The ticks that were allowed for practice are spent."""


class Trace(Protocol):
    """What some senses read at each turn of one episode's loop."""

    #: The index of the rule that each turn followed.
    rules: Sequence[int]
    #: The turn after which the episode got no further.
    last_gain: int
    #: Every item that was held.
    items: Sequence[str]
    #: The indices of the senses that read more than one value.
    varied: Sequence[int]

    def value(self, turn: int, sense: int) -> Value: ...

    def values(self, sense: int) -> Sequence[Value]: ...


class Drill(Protocol):
    """The instances of one room, on which policies are run up to a checkpoint."""

    def run(
        self,
        policy: Policy,
        instances: Sequence[int],
        shaping: Shaping,
        floors: Sequence[float] = (),
    ) -> list[Episode]:
        """One episode on each instance, but only while the sum of the scores keeps to `floors`."""

    def trace(self, policy: Policy, instance: int, senses: Sequence[str]) -> Trace: ...

    def can_run(self, policy: Policy) -> bool:
        """False if it names something that this world lacks, or that cannot be used so."""


class PracticeRoom(Protocol):
    def observe(self) -> Observation:
        """The start of one instance."""

    def drill(self, until: Checkpoint, after: Policy = ()) -> Drill:
        """Each instance starts where the policy `after` has met the room's conditions."""


class Practice(Protocol):
    """Fresh copies of the rooms of challenges. Every tick played in them is charged to the run."""

    @property
    def challenges(self) -> Sequence[str]:
        """The names of the challenges that the run is set. They say nothing of what is in them."""

    @property
    def ticks(self) -> int:
        """A count that rises by each tick of practice."""

    def rooms(self, challenge: str) -> Sequence[PracticeRoom]: ...

    def allowing(self, ticks: float) -> AbstractContextManager[None]:
        """Practice inside this block is broken off, by `PracticeOver`, after so many ticks."""


class NoPractice:
    """For a run that is set no challenges."""

    challenges: Sequence[str] = ()
    ticks = 0

    def rooms(self, challenge: str) -> Sequence[PracticeRoom]:
        return ()

    def allowing(self, ticks: float) -> AbstractContextManager[None]:
        return nullcontext()


def function_source(name: str, description: str, policy: Policy, until: Checkpoint) -> str:
    lines = [f"def {name}(bot):", f'    """{description}"""']
    if until == "left":
        lines.append("    room = bot.room()")
    lines.append(f"    while {_LOOPS[until]}:")
    for number, rule in enumerate(policy):
        if rule.tests:
            lines.append(f"        {'elif' if number else 'if'} {' and '.join(rule.tests)}:")
        elif number:
            lines.append("        else:")
        indent = " " * (12 if len(policy) > 1 else 8)
        lines += [indent + action for action in rule.actions]
    return "\n".join(lines) + "\n"


@lru_cache(maxsize=1024)
def read_policy(source: str) -> tuple[Policy, Checkpoint] | None:
    """The policy of a function in the form that `function_source` writes; None for any other."""
    match ast.parse(source).body:
        case [ast.FunctionDef(body=[*before, ast.While(test, body, [])])]:
            loop = ast.unparse(test)
            setup = [ast.unparse(line) for line in before if not _is_docstring(line)]
            for until, condition in _LOOPS.items():
                wanted = ["room = bot.room()"] if until == "left" else []
                if (loop, setup) == (condition, wanted) and (policy := _rules_in(body)):
                    return policy, until
    return None


def _is_docstring(line: ast.stmt) -> bool:
    return isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant)


def _rules_in(body: list[ast.stmt]) -> Policy:
    match body:
        case [ast.If(test, actions, otherwise)]:
            is_several = isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And)
            tests = test.values if isinstance(test, ast.BoolOp) and is_several else [test]
            first, rest = _rules_in(actions), _rules_in(otherwise)
            if len(first) == 1 and rest:
                return (Rule(tuple(map(_text, tests)), first[0].actions), *rest)
        case [_, *_] if all(isinstance(line, ast.Expr) for line in body):
            return (Rule((), tuple(map(_text, body))),)
    return ()


def _text(node: ast.AST) -> str:
    return ast.unparse(node).replace("'", '"')
