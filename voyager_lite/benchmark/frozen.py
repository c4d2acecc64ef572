"""An agent as it stood after any iteration of its run, with no practice and no model."""

import json
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import NoReturn

from voyager_lite.agent.answers import checked_skills
from voyager_lite.benchmark.answers import Answer, FrozenAgent, Question, Script
from voyager_lite.benchmark.rooms import SolvedRoom, most_alike, solved_rooms
from voyager_lite.errors import BadInput
from voyager_lite.records import Attempt, Goal, Program, Task
from voyager_lite.roles import Situation
from voyager_lite.skills_lib import Library
from voyager_lite.store import Journal
from voyager_lite.store.exports import passed_on
from voyager_lite.wiring.plugins import Plugins, name_of


class _Refused(Exception):
    """A frozen plug-in asked for its model or for practice, which no budget would pay for."""


def _refuse(*arguments: object, **keywords: object) -> NoReturn:
    raise _Refused


class _NoModel:
    ask = embed = _refuse


class LoopRun:
    """A run of Voyager's loop, from whose journal frozen agents are made."""

    def __init__(self, journal: Journal, plugins: Plugins, dungeons: Collection[str]) -> None:
        self.journal, self.plugins, self.dungeons = journal, plugins, dungeons
        self.seed = journal.status().seed
        self.attempts = [entry.attempt for entry in journal.entries()]

    def attempted(self, iteration: int) -> list[str]:
        """The name in the goal of each iteration up to this one."""
        return [attempt.task.goal.name for attempt in self.attempts[:iteration]]

    def at_first_sight(self, last: int) -> FrozenAgent:
        """For each challenge, the agent just before its first attempt, or else after `last`."""
        attempted, frozen = self.attempted(last), lru_cache(1)(partial(Frozen, self))

        def answer(question: Question) -> Answer:
            name = question.challenge
            return frozen(attempted.index(name) if name in attempted else last)(question)

        return answer


class Frozen:
    """It answers with the first of these that it has:

    1. what a plug-in's own `frozen` method returns;
    2. its final program for the challenge, which calls the library as that stood;
    3. the functions that passed this room in practice, or else the most similar room.
    """

    def __init__(self, run: LoopRun, iteration: int) -> None:
        self._run, self._iteration, self._plugins = run, iteration, run.plugins
        knowledge = run.journal.knowledge(iteration)
        # A skill that was set aside only because it was not in use can still be called.
        library = Library({skill.name: skill for skill in passed_on(knowledge)})
        self._knowledge = replace(knowledge, library=library)
        self._final = _final_attempts(run.attempts[:iteration])
        passes = {
            n: a for n, a in self._final.items() if a.verdict.passed and n not in run.dungeons
        }
        self._solved = list(solved_rooms(self._knowledge, passes))

    def __call__(self, question: Question) -> Answer:
        task = Task(Goal("pass", question.challenge), context=f"Room {question.room + 1}.")
        answer = self._from_plugin(task, question) or self._from_journal(task, question)
        return Script.of(answer, self._knowledge.library) if isinstance(answer, Program) else answer

    def _from_plugin(self, task: Task, question: Question) -> Program | Answer:
        for role in (role for role, each in self._plugins.items() if hasattr(each, "frozen")):
            with suppress(_Refused):
                answer = self._plugins[role].frozen(task, self._situation(role, question))
                if not (answer is None or isinstance(answer, Program) or callable(answer)):
                    raise BadInput(f"frozen returned {answer!r:.80}, not a Program or a policy")
                return answer
        return None

    def _from_journal(self, task: Task, question: Question) -> Program | None:
        if question.room == 0 and (attempt := self._final.get(question.challenge)):
            return attempt.program
        # The rooms of one dungeon share what was found, with or without a library.
        own = [room for room in self._solved if room.challenge == question.challenge]
        room = next((room for room in own if room.number == question.room), None)
        if room is None:
            known = own + self._recalled(task, question)
            room = most_alike(question.observation, known, question.challenge in self._run.dungeons)
        return room.program(self._knowledge) if room else None

    def _recalled(self, task: Task, question: Question) -> list[SolvedRoom]:
        """The solved rooms whose skills are all in the library and, by any retriever, recalled."""
        names = set(self._knowledge.library.named)
        if names and (retriever := self._plugins.get("retriever")):
            situation = self._situation("retriever", question)
            try:
                skills = checked_skills(retriever.retrieve(task, situation), situation)
            except _Refused:
                return []
            names &= {skill.name for skill in skills}
        return [room for room in self._solved if all(name in names for name, _ in room.functions)]

    def _situation(self, role: str, question: Question) -> Situation:
        """Each question gets a new copy of the state, so no scored instance teaches anything."""
        prefix, stored = f"{role}/{name_of(self._plugins[role])}/", self._knowledge.state.items()
        state = {k.removeprefix(prefix): json.loads(v) for k, v in stored if k.startswith(prefix)}
        known = self._iteration + 1, question.observation, self._knowledge
        return Situation(self._run.seed, *known, state=state, model=_NoModel(), try_program=_refuse)


def _final_attempts(attempts: list[Attempt]) -> dict[str, Attempt]:
    """By challenge: the last attempt that passed or, if none did, the last that had a program."""
    ran = [each for each in attempts if each.task.goal.verb == "pass" and not each.program.fault]
    ran.sort(key=lambda attempt: (attempt.verdict.passed, attempt.iteration))
    return {attempt.task.goal.name: attempt for attempt in ran}
