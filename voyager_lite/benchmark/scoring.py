"""Playing a frozen agent on unseen instances. Only the world's state says whether it passed."""

import random
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from typing import Self

from voyager_lite.benchmark.answers import Actions, FrozenAgent, Policy, Question, Script
from voyager_lite.benchmark.protocol import Protocol
from voyager_lite.benchmark.suite import rooms_in
from voyager_lite.envs.challenge import ChallengeEnv
from voyager_lite.records import Observation, Program
from voyager_lite.sandbox import Limits, Sandbox
from voyager_lite.trials import limits_for
from voyager_lite.world import World, load_rules

#: Scored instances have seeds from this one up to twice it. Attempts and rehearsals draw theirs
#: from below it, and practice from above.
FIRST_SEED = 2**40


@dataclass(frozen=True)
class Played:
    """How one instance went, and the answers that were played in it, in order."""

    passed: bool
    answers: tuple[Script | Actions, ...]


@dataclass(frozen=True)
class _Position:
    """Where an instance stands after some answers."""

    actions: tuple[int, ...]
    passed: bool
    room: int
    #: What the player sees, if it has just come into a room and can go on.
    observation: Observation | None


class Scorer:
    """The scored instances of one seed. They are the same for every agent and at every probe.

    Use it in a `with` block. A program that is given again for an instance is not run again.
    """

    def __init__(self, protocol: Protocol, seed: int) -> None:
        self.protocol, self.seed = protocol, seed
        self.rules = load_rules(protocol.rulebook(seed))
        self._lines, self._stack = protocol.named, ExitStack()
        self._sandbox = cache(self._new_sandbox)
        self._env = cache(self._new_env)
        self._after = cache(self._play)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def score(self, agent: FrozenAgent) -> dict[str, list[Played]]:
        instances = range(self.protocol.instances)
        return {name: [self._episode(agent, name, n) for n in instances] for name in self._lines}

    def seed_of(self, name: str, instance: int) -> int:
        rng = random.Random(f"scored/{self.seed}/{name}/{instance}")
        return rng.randrange(FIRST_SEED, 2 * FIRST_SEED)

    def _episode(self, agent: FrozenAgent, name: str, instance: int) -> Played:
        """The agent is asked at the start, and again if its program ends in a later room."""
        answers: list[Script | Actions] = []
        at = self._after(name, instance, (), None)
        while at.observation and (
            answer := agent(Question(name, instance, at.room, at.observation))
        ):
            if callable(answer):
                answer = self._roll_out(answer, name, instance, at.actions)
            answers.append(answer)
            at = self._after(name, instance, at.actions, answer)
        return Played(at.passed, tuple(answers))

    def _play(
        self, name: str, instance: int, so_far: tuple[int, ...], answer: Script | Actions | None
    ) -> _Position:
        rooms = rooms_in(self._lines[name])
        world = World(self.rules, self.seed_of(name, instance), challenge=rooms)
        world.replay(so_far)
        room_before, ticks_left = world.bot.room(), world.ticks_allowed - world.tick
        can_go_on = answer is None
        if isinstance(answer, Actions):
            world.replay(answer.actions[:ticks_left])
        elif answer:
            sandbox = self._sandbox(limits_for(world.ticks_allowed))
            program = Program(answer.source, dict(answer.arguments))
            with world.attempt(ticks=ticks_left):
                result = sandbox.run(program, world.bot, dict(answer.skills))
            has_time = world.tick < world.ticks_allowed
            can_go_on = not result.failure and world.bot.room() > room_before and has_time
        observation = world.observe() if can_go_on and not world.passed else None
        return _Position(tuple(world.actions), world.passed, world.bot.room() - 1, observation)

    def _roll_out(
        self, policy: Policy, name: str, instance: int, so_far: tuple[int, ...]
    ) -> Actions:
        env = self._env(name)
        observation, _ = env.reset(seed=self.seed_of(name, instance))
        for action in so_far:
            observation, *_ = env.step(env.action_for(action))
        terminated = truncated = False
        while not (terminated or truncated):
            observation, _, terminated, truncated, _ = env.step(policy(observation))
        return Actions(tuple(env.world.actions[len(so_far) :]))

    def _new_sandbox(self, limits: Limits) -> Sandbox:
        return self._stack.enter_context(Sandbox(limits))

    def _new_env(self, name: str) -> ChallengeEnv:
        return ChallengeEnv(self._lines[name], rules=self.rules, observation="onehot")
