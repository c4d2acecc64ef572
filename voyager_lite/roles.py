"""The roles in the loop, and all that they get to see. Any of them can be a plug-in.

A role answers from the `Situation`, which the run folder can rebuild. That is what makes a resumed
run equal an uninterrupted one. docs/plugins.md shows how to write one.
"""

import random
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Protocol

from voyager_lite.errors import BadInput
from voyager_lite.memory import Capability, Facts, Lesson
from voyager_lite.memory.challenges import ChallengeRecord, Costs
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
from voyager_lite.records.policies import NoPractice, Practice
from voyager_lite.records.program_practice import PracticeReport, TryProgram
from voyager_lite.skills_lib import Library, Skill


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
    #: What practice has cost and found, by the challenge's name.
    challenges: dict[str, ChallengeRecord] = field(default_factory=dict)
    #: The plug-ins' state: a JSON value for each "ROLE/NAME/KEY".
    state: dict[str, str] = field(default_factory=dict)

    def practice_costs(self) -> Costs:
        changed = {name: skill.origin.iteration for name, skill in self.library.named.items()}
        return Costs(self.challenges.values(), changed)


class Model(Protocol):
    """A language model whose calls are counted, capped and journalled by the run."""

    def ask(self, prompt: str, system: str = ...) -> str:
        """The reply, without any thinking."""

    def embed(self, text: str) -> list[float]:
        """The text's vector, from the run's `embedding_model`."""


def no_challenges(*arguments: object, **keywords: object) -> PracticeReport:
    """The `TryProgram` of a run that has nothing to practise on."""
    raise BadInput("a program can practise only in a run that is set challenges")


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
    #: For the coder: the skills that the retriever recalled (None if the run has no retriever),
    #: and the lines that the memory recalled.
    skills: tuple[Skill, ...] | None = None
    memories: tuple[str, ...] = ()
    #: For a plug-in: its own state, which is committed with the iteration, and its model.
    state: dict[str, Any] = field(default_factory=dict)
    model: Model | None = None
    #: For a plug-in's own prompts: the Bot's methods, and the Python that programs can use.
    bot_reference: str = ""
    #: The run's challenges, and copies of their rooms to practise in.
    practice: Practice = field(default_factory=NoPractice)
    #: Runs a whole program on practice instances of a challenge, and reports the first failure.
    try_program: TryProgram = no_challenges

    def random(self) -> random.Random:
        """A generator that gives the same numbers whenever this iteration is repeated."""
        return random.Random(f"{self.seed}/{self.iteration}")


class Curriculum(Protocol):
    def propose(self, situation: Situation) -> Task | None:
        """The next task, or None when nothing is left to learn."""


class Retriever(Protocol):
    def retrieve(self, task: Task, situation: Situation) -> Iterable[Skill | str]:
        """The skills to give the coder, or their names; the most useful first."""


class Memory(Protocol):
    def observe(self, attempt: Attempt, situation: Situation) -> None:
        """Take in an attempt, once the critic has judged it."""

    def recall(self, task: Task, situation: Situation) -> Iterable[str]:
        """Lines to add to the coder's prompt."""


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


class WholeAgent(Protocol):
    """The `agent` plug-in, which takes the place of all the roles above."""

    def act(self, situation: Situation) -> tuple[Goal | str | None, Program] | None:
        """The next program, after the goal to judge it by, if it has one. None ends the run."""

    def observe(self, attempt: Attempt, situation: Situation) -> None:
        """Take in what the program did."""
