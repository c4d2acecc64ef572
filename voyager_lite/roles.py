"""The three roles that the loop is handed, and all that they get to see.

A role keeps no state of its own: it answers from the `Situation`, which the run folder can
rebuild. That is what makes a resumed run equal an uninterrupted one.
"""

import random
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol

from voyager_lite.memory import Capability, Facts, Lesson
from voyager_lite.records import (
    Attempt,
    Feature,
    Goal,
    Observation,
    Outcome,
    Program,
    Task,
    TaskRecord,
    Verdict,
)
from voyager_lite.skills_lib import Library


@dataclass
class Knowledge:
    """What the agent carries from one iteration to the next."""

    facts: Facts = field(default_factory=Facts)
    library: Library = field(default_factory=Library)
    #: By goal key.
    tasks: dict[str, TaskRecord] = field(default_factory=dict)
    #: The job's features by id, in a run of `solve`.
    features: dict[str, Feature] = field(default_factory=dict)
    #: The skills that are not active, each with its `standing`. No role is shown them.
    reserve: Library = field(default_factory=Library)
    #: By name, whatever their standing.
    lessons: dict[str, Lesson] = field(default_factory=dict)
    #: The capability map, by goal key.
    capabilities: dict[str, Capability] = field(default_factory=dict)
    #: What the user has written for the agent, by file name.
    notes: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Situation:
    """The moment at which a role is asked."""

    seed: int
    #: The iteration under way, counted from 1.
    iteration: int
    observation: Observation
    knowledge: Knowledge
    #: The failed rounds at the current task so far.
    rounds: tuple[Attempt, ...] = ()

    def random(self) -> random.Random:
        """A generator that gives the same numbers whenever this iteration is repeated."""
        return random.Random(f"{self.seed}/{self.iteration}")


class Curriculum(Protocol):
    def propose(self, situation: Situation) -> Task | None:
        """The next task, or None when nothing is left to learn."""


class Coder(Protocol):
    #: Every figure names its coder.
    name: str

    def write(self, task: Task, situation: Situation) -> Program | None:
        """A program for the task. After a failed round, None gives the task up at no cost."""

    def distil(self, attempt: Attempt, situation: Situation) -> Iterable[tuple[Goal, Program]]:
        """The skills to offer the gate after a passed attempt, each with the goal to verify.

        An entry's docstring is its description. The gate rules on each before the next is drawn.
        """


class Critic(Protocol):
    def judge(self, task: Task, outcome: Outcome, situation: Situation) -> Verdict:
        """Whether the outcome meets the task, and what went wrong if not."""
