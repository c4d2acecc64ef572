"""The loop: propose a task, write a program, run it, judge it, and keep what was learned."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from voyager_lite.agent import reuse
from voyager_lite.agent.answers import checked, checked_task
from voyager_lite.agent.curator import Curator
from voyager_lite.curriculum import agenda
from voyager_lite.environment import Episode
from voyager_lite.errors import Stopped
from voyager_lite.lifecycle import approval, consolidation
from voyager_lite.lifecycle.gate import Gate
from voyager_lite.lifecycle.imports import Search
from voyager_lite.records import (
    Attempt,
    Goal,
    Observation,
    Program,
    Task,
    TaskRecord,
    Verdict,
)
from voyager_lite.roles import Coder, Critic, Curriculum, Situation
from voyager_lite.store import Ending, Entry, Ruling, Status
from voyager_lite.store.writer import Store

#: Called as each iteration starts, with the status so far and the task.
Watcher = Callable[[Status, Task], None]


@dataclass
class Agent:
    store: Store
    episode: Episode
    curriculum: Curriculum
    coder: Coder
    critic: Critic
    gate: Gate
    watch: Watcher | None = None
    #: In a run of `solve`, it verifies the features between tasks and says when all is done.
    job: Any = None
    #: The failed rounds at the current task.
    rounds: tuple[Attempt, ...] = field(init=False)

    def __post_init__(self) -> None:
        self.curator = Curator(self.store.settings, self.gate, self.coder)
        status = self.store.status
        unfinished = self.store.journal.entries(first=status.iterations - status.open_rounds + 1)
        self.rounds = tuple(entry.attempt for entry in unfinished)

    @property
    def life(self) -> Any:  # until viewer/play/game.py says `episode`
        return self.episode

    @life.setter
    def life(self, episode: Any) -> None:
        self.episode = episode

    def run(self) -> Ending:
        """Learn until there is a reason to end, and return it. An early stop raises `Stopped`."""
        while not (ending := self._verify()) and self._within_budgets():
            if not self.rounds and consolidation.is_due(self.store.status, self.store.settings):
                consolidation.consolidate(self.store)
                continue
            situation = self.situation()
            task = self.rounds[0].task if self.rounds else self._propose(situation)
            if task is None:
                return Ending.NOTHING_LEFT
            if self.watch:
                self.watch(self.store.status, task)
            self._work_on(task, situation)
        return ending or Ending.ITERATIONS_DONE

    def situation(self) -> Situation:
        store = self.store
        iteration = store.status.iterations + 1
        return Situation(
            store.settings.seed, iteration, self.episode.observation, store.knowledge, self.rounds
        )

    def _verify(self) -> Ending | None:
        approval.take_up(self.store)
        return self.job.between_tasks(self.situation()) if self.job and not self.rounds else None

    def _within_budgets(self) -> bool:
        status, settings = self.store.status, self.store.settings
        if status.iterations >= settings.iterations:
            return False
        spent = status.ticks + status.rehearsal_ticks
        if settings.max_ticks is not None and spent >= settings.max_ticks:
            raise Stopped(Ending.TICKS_SPENT)
        idle = status.iterations - status.last_gain
        if settings.models_used() and 0 < settings.stall <= idle:
            raise Stopped(f"no new item or skill in {idle} iterations; raise --stall to go on")
        return True

    def _propose(self, situation: Situation) -> Task | None:
        task = agenda.practice(situation.knowledge) or self.curriculum.propose(situation)
        return None if task is None else checked_task(task)

    def _write(self, task: Task, situation: Situation) -> Program | None:
        program = self.coder.write(task, situation)
        return None if program is None else checked(program, Program, "coder")

    def _work_on(self, task: Task, situation: Situation) -> None:
        """Replay a trusted skill if one covers the task, and otherwise ask the coder."""
        settings = self.store.settings
        search = Search(self.gate, settings, situation)
        program = Program("", fault=task.fault) if task.fault else None
        if not (self.rounds or task.fault):
            search.toward(task.goal)
            program = reuse.replay(task.goal, situation) if settings.light_loop else None
        is_light = program is not None and not task.fault
        program = program or self._write(task, situation)
        if program is None and self.rounds:
            self._end(task.goal, self.rounds[-1])
            self.store.give_up()
        else:
            program = program or Program("", fault="no program was written")
            search.called_by(program)
            self._iterate(task, program, situation, tuple(search.rulings), is_light)

    def _iterate(
        self,
        task: Task,
        program: Program,
        situation: Situation,
        adoptions: tuple[Ruling, ...],
        is_light: bool,
    ) -> None:
        knowledge = self.store.knowledge
        outcome = self.episode.perform(program, knowledge.library)
        if program.fault:
            verdict = Verdict(False, f"There was nothing to run: {program.fault}")
        else:
            critic = self.gate.critic if is_light else self.critic
            verdict = checked(critic.judge(task, outcome, situation), Verdict, "critic")
        attempt = Attempt(
            situation.iteration, len(self.rounds) + 1, task, program, outcome, verdict
        )
        self.curator.absorb(attempt, situation)
        is_new = verdict.passed and not is_light
        rulings = self.curator.keep_skills(attempt, self.situation()) if is_new else ()
        self.curator.reflect(attempt, rulings, knowledge)
        rulings = adoptions + rulings

        # Later rounds see the attempt as the journal has it, so that a resume changes nothing.
        outcome = replace(outcome, before=_brief(outcome.before), after=_brief(outcome.after))
        attempt = replace(attempt, outcome=outcome)
        self.rounds += (attempt,)
        if task.fault:
            self.rounds = ()
        elif verdict.passed or attempt.round >= self.store.settings.rounds:
            self._end(task.goal, attempt, rulings)
        self._commit(Entry(attempt, rulings, light=is_light))

    def _end(self, goal: Goal, last: Attempt, rulings: tuple[Ruling, ...] = ()) -> None:
        tasks, passed = self.store.knowledge.tasks, last.verdict.passed
        old = tasks.get(goal.key, TaskRecord(goal))
        tasks[goal.key] = replace(
            old,
            goal=goal,
            passes=old.passes + passed,
            failures=old.failures + (not passed),
            streak=0 if passed else old.streak + 1,
            last=last.iteration,
        )
        self.curator.end_task(goal, rulings, self.store.knowledge)
        self.rounds = ()

    def _commit(self, entry: Entry) -> None:
        status, episode = self.store.status, self.episode
        new = set(episode.held()).difference(status.items)
        milestones = [
            name
            for name, items in self.gate.environment.milestones.items()
            if status.milestones[name] is None and not new.isdisjoint(items)
        ]
        entry = replace(entry, first_held=tuple(sorted(new)))
        self.store.record(
            entry, episode.actions, episode, open_rounds=len(self.rounds), milestones=milestones
        )


def _brief(observation: Observation) -> Observation:
    """Without the parts that grow with the run."""
    return replace(observation, hints={}, marks={}, seen=(), tiles=(), notable=())
