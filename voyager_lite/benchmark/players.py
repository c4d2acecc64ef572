"""The agents that are scored, each as a series of frozen agents: one for every probe."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal

from voyager_lite.benchmark.answers import FrozenAgent, Policy, Question, Script
from voyager_lite.benchmark.frozen import Frozen, LoopRun
from voyager_lite.benchmark.protocol import Protocol
from voyager_lite.benchmark.scoring import Scorer
from voyager_lite.benchmark.spending import last_within, spent_by_iteration
from voyager_lite.benchmark.suite import Budget, rooms_in
from voyager_lite.envs.records import HOTBAR_SLOTS, PLAIN_ACTIONS
from voyager_lite.store import Journal
from voyager_lite.wiring.plugins import Plugins
from voyager_lite.world.challenges.reference import reference_program

#: "loop" is any agent that learns in Voyager's loop, and so leaves a journal.
Player = Literal["loop", "reference", "random", "ppo"]
NOTHING = Budget(ticks=0, tokens=0)
_PPO_WORLDS, _PPO_STEPS = 64, 32


@dataclass(frozen=True)
class Checkpoint:
    agent: FrozenAgent
    spent: Budget = NOTHING
    #: The challenges that it had worked on by then.
    attempted: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Checkpoints:
    #: One for each of the protocol's probes. Score each before you ask for the next.
    by_budget: Iterable[Checkpoint]
    #: It meets each challenge as it was just before it first worked on it.
    first_sight: FrozenAgent | None = None


def checkpoints(player: Player, scorer: Scorer, journal: Journal, plugins: Plugins) -> Checkpoints:
    budgets = [scorer.protocol.budget.times(share) for share in scorer.protocol.probes]
    if player == "loop":
        return _from_journal(scorer.protocol, budgets, journal, plugins)
    if player == "ppo":
        return Checkpoints(_ppo(scorer, budgets))
    agent = _reference(scorer) if player == "reference" else _random(scorer)
    return Checkpoints([Checkpoint(agent)] * len(budgets))


def _from_journal(
    protocol: Protocol, budgets: list[Budget], journal: Journal, plugins: Plugins
) -> Checkpoints:
    dungeons = {name for name, line in protocol.named.items() if len(rooms_in(line)) > 1}
    run, spent = LoopRun(journal, plugins, dungeons), spent_by_iteration(journal)
    # The probe at 0 comes before any iteration, even one that costs nothing.
    shares = zip(protocol.probes, budgets, strict=True)
    iterations = [last_within(budget, spent) if share else 0 for share, budget in shares]
    points = [Checkpoint(Frozen(run, n), spent[n], frozenset(run.attempted(n))) for n in iterations]
    if 0 not in protocol.probes:  # forward transfer is measured against that probe
        return Checkpoints(points)
    return Checkpoints(points, run.at_first_sight(last_within(protocol.budget, spent)))


def _reference(scorer: Scorer) -> FrozenAgent:
    """It is told the families, so it shows what can be reached and is no competitor."""
    lines = scorer.protocol.named

    @cache
    def script(name: str) -> Script:
        return Script(reference_program(rooms_in(lines[name]), scorer.rules.book).source)

    return lambda question: None if question.room else script(question.challenge)


def _random(scorer: Scorer) -> FrozenAgent:
    def policy_for(question: Question) -> Policy:
        rng = random.Random(f"random/{scorer.seed}/{question.challenge}/{question.instance}")
        return lambda _: rng.randrange(len(PLAIN_ACTIONS) + HOTBAR_SLOTS)

    return policy_for


def _ppo(scorer: Scorer, budgets: list[Budget]) -> Iterator[Checkpoint]:
    """One policy, trained on every room of the stream and rewarded for progress."""
    from voyager_lite.envs.sb3 import SB3VecEnv  # first, since it explains a missing extra

    # isort: split
    import torch
    from stable_baselines3 import PPO

    lines = scorer.protocol.named
    rooms = [f"{each.name}:{level}" for line in lines.values() for each, level in rooms_in(line)]
    options = {"rules": scorer.rules, "observation": "onehot", "reward": "progress"}
    envs = SB3VecEnv("VoyagerLite/Challenge-v0", _PPO_WORLDS, challenge=rooms, **options)
    torch.set_num_threads(1)
    model = PPO(
        "MlpPolicy",
        envs,
        n_steps=_PPO_STEPS,
        batch_size=_PPO_WORLDS * _PPO_STEPS // 8,
        n_epochs=3,
        ent_coef=0.01,
        seed=scorer.seed,
        device="cpu",
    )
    rollout = _PPO_WORLDS * _PPO_STEPS
    for budget in budgets:
        if steps := budget.ticks // rollout * rollout - model.num_timesteps:
            model.learn(steps, reset_num_timesteps=False)
        yield Checkpoint(
            lambda _: lambda observation: model.predict(observation)[0],
            Budget(ticks=model.num_timesteps, tokens=0),
            frozenset(lines if model.num_timesteps else ()),
        )
