"""A world whose observations are the coder's prompts, and whose actions are a model's replies."""

import random
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import gymnasium as gym

from voyager_lite.agent.critic import reward_verdict
from voyager_lite.agent.program_practice import practise
from voyager_lite.agent.retrieval import DefaultRetriever
from voyager_lite.envs.game import Info, check_choice, check_option_names
from voyager_lite.envs.tasks import SPLITS, goals_to_sample, without_answer
from voyager_lite.errors import BadInput
from voyager_lite.llm.dialogue import Dialogue, Requests
from voyager_lite.llm.prompts import read_overrides
from voyager_lite.memory import Facts
from voyager_lite.records import Attempt, Goal, Program, Task
from voyager_lite.roles import Knowledge, Situation
from voyager_lite.sandbox import Sandbox
from voyager_lite.settings import Settings
from voyager_lite.skills_lib import Library
from voyager_lite.store import Reply
from voyager_lite.wiring.challenges import WorldChallenges
from voyager_lite.wiring.libraries import imported_knowledge
from voyager_lite.wiring.prompts import prompts_for
from voyager_lite.wiring.worlds import WorldEnvironment, WorldEpisode
from voyager_lite.world import Rules, load_rules
from voyager_lite.world.challenges.catalogue import read_challenge
from voyager_lite.world.rules.vocabulary import vocabulary_of
from voyager_lite.world.world import bot_class

#: The options that are settings of a run too, with the same meanings and defaults.
SETTINGS = ("rules", "hints", "bot", "library", "rounds", "ticks", "prompts", "prompt_tokens")
#: What the prompt calls the challenge. As in a run, the name says nothing of its rooms.
CHALLENGE = "challenge_1"
#: An episode that draws its own seed takes one below this.
_SEEDS = 2**31
_LIBRARIES_KEPT = 256


class AnyText(gym.Space[str]):
    """Every string. Gymnasium's `Text` needs a fixed alphabet and length, and replies have none."""

    def contains(self, x: object) -> bool:
        return isinstance(x, str)

    def sample(self, mask: None = None, probability: None = None) -> str:
        return self.np_random.bytes(8).hex()

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AnyText)


class ProgramEnv(gym.Env[str, str]):
    """An episode is one task, with the rounds of the loop's iterative prompting.

    It takes a `goal` in words, or a `challenge`, or else samples its goals from a `split`.
    """

    def __init__(
        self,
        goal: str | None = None,
        challenge: str | PathLike[str] | None = None,
        level: int | None = None,
        split: str | None = None,
        render_mode: None = None,
        **options: Any,
    ) -> None:
        _check_options(goal, challenge, level, split, options)
        check_choice("render_mode", render_mode, (None,))
        given = {name: value for name, value in options.items() if value is not None}
        settings = Settings().changed(**given, challenges="" if challenge is None else CHALLENGE)
        self.settings, self.rules = settings, load_rules(settings.rules)
        self.observation_space, self.action_space = AnyText(), AnyText()

        overrides = read_overrides(Path(settings.prompts)) if settings.prompts else {}
        self._known = _imported(settings, self.rules)
        with_skills = settings.changed(skills=bool(self._known.library.named))
        self._prompts = prompts_for(with_skills, bot_class(self.rules, settings.bot), overrides)
        self._dialogue, self._retriever = Dialogue(), DefaultRetriever()
        self._worlds = WorldEnvironment.of(settings, Sandbox(), self.rules)
        self._challenges: WorldChallenges | None = None
        self._library_for: Callable[[Goal], Library] = lambda goal: self._known.library
        #: The episode of a seed has the goal `goals[seed % len(goals)]`.
        self.goals: list[Goal]
        if challenge is not None:
            rooms = read_challenge(
                fspath(challenge), 1 if level is None else level, self.rules.book
            )
            self._challenges = WorldChallenges(self._worlds, {CHALLENGE: rooms}, seed=0)
            self.goals = [Goal("pass", CHALLENGE)]
        elif goal is not None:
            self.goals = [vocabulary_of(self.rules.book).read(str(goal))]
        else:
            self.goals = goals_to_sample(self.rules, split or "train", self._known.library)
            withheld = partial(without_answer, self._known.library)
            self._library_for = lru_cache(_LIBRARIES_KEPT)(withheld)
        #: The world of the present round.
        self.episode: WorldEpisode
        self._is_over = True

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[str, Info]:
        super().reset(seed=seed)
        if options:
            raise BadInput("Program-v0 takes no options in reset. The seed chooses the task.")
        self._seed = int(self.np_random.integers(_SEEDS)) if seed is None else seed
        self.task = Task(self.goals[self._seed % len(self.goals)])
        known, library = self._known, self._library_for(self.task.goal)
        # What an episode learns goes into a copy, so that no episode depends on an earlier one.
        facts = Facts(dict(known.facts.entries), dict(known.facts.things))
        self._knowledge = Knowledge(facts, library, lessons=known.lessons)
        self._is_over = False
        self._begin_round(())
        facts.absorb(self.episode.observation, (), 0)
        return self._report(Requests())

    def step(self, action: str) -> tuple[str, float, bool, bool, Info]:
        if not isinstance(action, str):
            raise BadInput(f"An action is the text of a reply, not {action!r:.60}.")
        if self._is_over:
            raise gym.error.ResetNeeded("The episode is over. Call reset() to start another.")
        reply = Reply(self.situation.iteration, "coder", model="", prompt="", text=action)
        answer = self._dialogue.read(reply, self.task, self.situation, self._requests)
        if not isinstance(answer, Program):  # it practised or looked something up, or it gave up
            self._is_over = answer is None
            prompt, info = self._report(answer or self._requests)
            return prompt, 0.0, self._is_over, False, info

        attempt = self._play(answer)
        passed = attempt.verdict.passed
        truncated = not passed and attempt.round == self.settings.rounds
        self._is_over = passed or truncated
        if self._is_over:
            return _ending(attempt), float(passed), passed, truncated, self._info([], attempt)
        self._knowledge.facts.absorb(attempt.outcome.after, attempt.outcome.events, attempt.round)
        self._begin_round((*self._rounds, attempt))
        prompt, info = self._report(Requests(), attempt)
        return prompt, 0.0, False, False, info

    def close(self) -> None:
        self._worlds.sandbox.close()

    def _begin_round(self, failed: tuple[Attempt, ...]) -> None:
        """As in a run, the open world keeps what a round did, and a challenge is laid out anew."""
        self._rounds = failed
        if self._challenges:
            later_seed = random.Random(f"{self._seed}/{len(failed)}/layout").randrange(_SEEDS)
            self.episode = self._challenges.start(CHALLENGE, later_seed if failed else self._seed)
        elif not failed:
            self.episode = self._worlds.start(self._seed)

    def _play(self, program: Program) -> Attempt:
        outcome = self.episode.perform(program, self._knowledge.library)
        number = len(self._rounds) + 1
        verdict = reward_verdict(self.task.goal, outcome)
        return Attempt(number, number, self.task, program, outcome, verdict)

    def _report(self, requests: Requests, last: Attempt | None = None) -> tuple[str, Info]:
        """The prompt for the next reply, as one text and as chat messages."""
        self._requests, self.situation = requests, self._new_situation()
        values = self._dialogue.view(self.task, self.situation, requests)
        messages = self._prompts.messages("coder", values, self.settings.prompt_tokens)
        return "\n\n".join(message["content"] for message in messages), self._info(messages, last)

    def _new_situation(self) -> Situation:
        knowledge, number = self._knowledge, len(self._rounds) + 1
        situation = Situation(self._seed, number, self.episode.observation, knowledge, self._rounds)
        if challenges := self._challenges:
            seeds = random.Random(f"{self._seed}/{number}/practice")
            try_program = partial(practise, challenges, knowledge, seeds)
            situation = replace(situation, practice=challenges.practice, try_program=try_program)
        if not knowledge.library.named:
            return situation
        return replace(situation, skills=tuple(self._retriever.retrieve(self.task, situation)))

    def _info(self, messages: list[dict[str, str]], last: Attempt | None) -> Info:
        return {
            "messages": messages,
            "goal": str(self.task.goal),
            "seed": self._seed,
            "passed": bool(last and last.verdict.passed),
            "ticks": last.outcome.ticks if last else 0,
            "failure": str(last.outcome.failure or "") if last else "",
        }


def _ending(last: Attempt) -> str:
    """The last observation of an episode, which asks for no reply."""
    return "Passed." if last.verdict.passed else f"Failed. {last.verdict.critique}"


def _imported(settings: Settings, rules: Rules) -> Knowledge:
    """The libraries' knowledge, screened as a run screens it. No skill is rehearsed."""
    known = imported_knowledge(settings, rules)
    usable = {name: s for name, s in known.reserve.skills.items() if s.standing == "imported"}
    library = Library(known.library.skills | usable)
    if settings.library and not (library.named or known.facts.entries):
        raise BadInput("The library has no skill or fact that can be used in this world.")
    return replace(known, library=library)


def _check_options(
    goal: object, challenge: object, level: object, split: object, others: Info
) -> None:
    check_option_names(others, ("goal", "challenge", "level", "split", *SETTINGS))
    if sum(choice is not None for choice in (goal, challenge, split)) > 1:
        raise BadInput("Give only one of goal, challenge and split.")
    if challenge is None and level is not None:
        raise BadInput("level goes only with challenge.")
    if challenge is not None and others.get("ticks") is not None:
        raise BadInput("ticks does not go with challenge, since each room has its own limit.")
    if not isinstance(challenge, str | PathLike | None):
        raise BadInput(f"challenge is a name, a file or a dungeon, not {challenge!r:.60}.")
    if split is not None:
        check_choice("split", split, SPLITS)
