"""Voyager's loop: the automatic curriculum, skill retrieval, iterative prompting,
self-verification, and adding the skill to the library. All else is in `between_tasks.py`.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

from voyager_lite.agent import answers, reuse
from voyager_lite.agent.between_tasks import Job, between_rounds, between_tasks
from voyager_lite.agent.curator import Curator
from voyager_lite.agent.program_practice import ProgramPractice
from voyager_lite.curriculum import agenda
from voyager_lite.environment import Challenges, Episode
from voyager_lite.lifecycle.gate import Gate
from voyager_lite.lifecycle.imports import Search
from voyager_lite.records import Attempt, Outcome, Program, Task, Verdict
from voyager_lite.records.policies import NoPractice, Practice
from voyager_lite.roles import Coder, Critic, Curriculum, Memory, Retriever, Situation
from voyager_lite.store import Ending, Entry, Status
from voyager_lite.store.entries import Instance
from voyager_lite.store.garbage import fewer_collections
from voyager_lite.store.writer import Store

#: Called as each iteration starts, with the status so far and the task.
Watcher = Callable[[Status, Task], None]
AnyEpisode = TypeVar("AnyEpisode", bound=Episode)


@dataclass
class Agent(Generic[AnyEpisode]):
    store: Store
    episode: AnyEpisode
    curriculum: Curriculum
    coder: Coder
    critic: Critic
    gate: Gate
    retriever: Retriever | None = None
    memory: Memory | None = None
    job: Job | None = None
    challenges: Challenges | None = None
    practice: Practice = field(default_factory=NoPractice)
    watch: Watcher | None = None
    #: The failed rounds at the current task. A resumed run may start with some.
    rounds: tuple[Attempt, ...] = field(init=False)

    def __post_init__(self) -> None:
        self.curator = Curator(self.store.settings, self.gate, self.coder)
        self.rounds = self.store.journal.open_rounds()
        self.program_practice = ProgramPractice(self.store, self.challenges)
        self._practice_charged = self.practice.ticks

    @fewer_collections()
    def run(self) -> Ending:
        """Learn until there is a reason to end, and return it. An early stop raises `Stopped`."""
        while not (ending := between_tasks(self.store, self.job, self.situation)):
            task = self.rounds[0].task if self.rounds else self.propose_task()
            if task is None:
                return Ending.NOTHING_LEFT
            self.iterative_prompting(task)
        return ending

    def propose_task(self) -> Task | None:
        """The automatic curriculum. Any practice that is on the agenda comes first."""
        task = agenda.practice(self.store.knowledge) or self.curriculum.propose(self.situation())
        return None if task is None else answers.checked_task(task)

    def iterative_prompting(self, task: Task) -> None:
        """Write, run and verify a program. A failed round is retried, with its feedback."""
        settings = self.store.settings
        for number in range(len(self.rounds) + 1, settings.rounds + 1):
            if self.watch:
                self.watch(self.store.status, task)
            episode, seed = self.episode_for(task)
            situation = replace(self.situation(), observation=episode.observation)
            imports = Search(self.gate, settings, situation)

            reused = reuse.existing_program(task, situation, imports, settings)
            program = reused or self.write_program(task, situation, imports)
            if program is None:
                self.give_up()
                return

            imports.called_by(program)
            outcome = episode.perform(program, situation.knowledge.library)
            verdict = self.self_verify(task, program, outcome, situation, bool(reused))
            attempt = Attempt(situation.iteration, number, task, program, outcome, verdict)

            self.curator.learn_facts(attempt, situation)
            rulings = self.curator.review_blamed(attempt, situation)
            rulings += self.curator.add_practised(attempt, situation)
            if verdict.passed and not reused:
                rulings += self.curator.add_skills(attempt, self.situation())
            self.curator.learn_lessons(attempt, rulings, situation.knowledge)
            if self.memory:
                self.memory.observe(attempt, self.situation())

            is_over = verdict.passed or number == settings.rounds or bool(task.fault)
            if is_over and not task.fault:
                self.curator.end_task(attempt, rulings, situation.knowledge)
            instance = None if seed is None else Instance(seed, tuple(episode.actions))
            entry = Entry(attempt, (*imports.rulings, *rulings), (), bool(reused), instance)
            self.commit(entry, is_over, episode.layout() if instance else "")
            if is_over or between_rounds(self.store):
                return
        self.give_up()  # reached only in a fork that allows fewer rounds than the task has had

    def episode_for(self, task: Task) -> tuple[Episode, int | None]:
        """The run's own world; or a layout of the task's challenge, with its seed."""
        if not (self.challenges and task.goal.verb == "pass"):
            return self.episode, None
        run = f"{self.store.settings.seed}/{self.store.status.iterations + 1}"
        seed = random.Random(f"{run}/layout").getrandbits(31)
        return self.challenges.start(task.goal.name, seed), seed

    def retrieve_skills(self, task: Task, situation: Situation, imports: Search) -> Situation:
        """Skill retrieval. A recalled skill that is not verified yet goes through the gate."""
        if self.retriever is None:  # the built-in learner looks each skill up by its goal
            return situation
        library = situation.knowledge.library
        found = answers.checked_skills(self.retriever.retrieve(task, situation), situation)
        imports.adopt(found)
        return replace(situation, skills=tuple(filter(None, (library.get(s.name) for s in found))))

    def write_program(self, task: Task, situation: Situation, imports: Search) -> Program | None:
        """The coder sees the recalled skills and the failed rounds. None gives the task up."""
        if task.fault:
            return Program("", fault=task.fault)
        situation = self.retrieve_skills(task, situation, imports)
        if self.memory:
            lines = answers.checked_lines(self.memory.recall(task, situation))
            situation = replace(situation, memories=lines)
        program = self.coder.write(task, situation)
        if program is None:
            return None if self.rounds else Program("", fault="no program was written")
        return answers.checked(program, Program, "coder")

    def self_verify(
        self, task: Task, program: Program, outcome: Outcome, situation: Situation, reused: bool
    ) -> Verdict:
        """Self-verification. A reused skill gets the gate's critic, which pays for no critique."""
        if program.fault:
            return Verdict(False, f"There was nothing to run: {program.fault}")
        critic = self.gate.critic if reused else self.critic
        return answers.checked(critic.judge(task, outcome, situation), Verdict, "critic")

    def give_up(self) -> None:
        self.curator.end_task(self.rounds[-1], (), self.store.knowledge)
        self.rounds = ()
        self.store.give_up(self.new_practice_ticks())

    def commit(self, entry: Entry, is_over: bool, layout: str) -> None:
        """One transaction. Later rounds see the attempt as it is stored, as after a resume."""
        open_rounds = 0 if is_over else len(self.rounds) + 1
        entry = replace(entry, practice_ticks=self.new_practice_ticks())
        stored = self.store.record(entry, self.episode, open_rounds, self.gate.environment, layout)
        self.rounds = () if is_over else (*self.rounds, stored.attempt)

    def new_practice_ticks(self) -> int:
        played = self.practice.ticks + self.program_practice.ticks
        before, self._practice_charged = self._practice_charged, played
        return played - before

    def situation(self) -> Situation:
        store, observation = self.store, self.episode.observation
        iteration = store.status.iterations + 1
        return Situation(
            store.settings.seed,
            iteration,
            observation,
            store.knowledge,
            self.rounds,
            practice=self.practice,
            try_program=self.program_practice.try_program,
        )
