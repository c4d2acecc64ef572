"""Time the environments beside Crafter, and beside MiniGrid, EnvPool and Craftax if installed.

    python experiments/env_speed.py > experiments/results/env_speed.md

It takes a few minutes, and more with `craftax` and `envpool` (which needs Python 3.12).
The contenders take turns, so that all meet the same load on the machine.
"""

import os
import platform
import random
import time
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout, suppress
from importlib.metadata import version
from importlib.util import find_spec
from itertools import count
from pathlib import Path

import gymnasium as gym
import numpy as np
import psutil
from crafter_fidelity import Ours, chooser

import voyager_lite as vl
from voyager_lite.errors import AttemptOver
from voyager_lite.world.challenges.catalogue import read_challenge

#: Each `next` gets a stretch of play ready, and gives a function that plays it and counts steps.
Contender = Iterator[Callable[[], int]]

ROUNDS, ROWS, FIRST_SEED = 5, 1024, 1000
#: Journeys are recorded for this many seeds and ticks, and replayed in all the rows.
JOURNEYS, JOURNEY_TICKS = 32, 1500
#: Craftax makes this many worlds a step, for the six or so of its rows whose episodes end.
FRESH_WORLDS = 16
#: The challenges whose reference solutions are replayed, and what runs in them.
SOLVED = {"dam:4": "flowing water", "lamp:5": "a circuit", "smelter:5": "machines"}
#: The `instances` option of the rows that name it.
INSTANCES = 1000
DICE = np.random.default_rng(0)


def feed(envs, actions: np.ndarray) -> int:
    for batch in actions:
        envs.step(batch)
    return actions.size


def batched(envs, n_actions: int, rows: int, ticks: int, warm_up: int) -> Contender:
    """The warm-up spreads the ends of the episodes out."""
    feed(envs, DICE.integers(n_actions, size=(warm_up, rows)))
    while True:
        actions = DICE.integers(n_actions, size=(ticks, rows))
        yield lambda actions=actions: feed(envs, actions)


def vector(
    name: str, rows: int = ROWS, ticks: int = 1500, warm_up: int = 500, **options
) -> Contender:
    envs = gym.make_vec(f"VoyagerLite/{name}-v0", rows, **options)
    envs.reset(seed=FIRST_SEED)
    return batched(envs, envs.single_action_space.n, rows, ticks, warm_up)


def single(env: gym.Env, steps: int) -> Contender:
    def play(actions: list[int]) -> int:
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        return len(actions)

    env.reset(seed=FIRST_SEED), env.reset(), env.step(0)
    while True:
        actions = DICE.integers(env.action_space.n, size=steps).tolist()
        yield lambda actions=actions: play(actions)


def real_crafter() -> Contender:
    import crafter

    def play(episodes: int = 10) -> int:
        steps = 0
        for _ in range(episodes):
            env.reset()
            steps += next(n for n in count(1) if env.step(random.randrange(17))[2])
        return steps

    env = crafter.Env(seed=FIRST_SEED)
    play(1)  # Its noise is compiled on first use.
    while True:
        yield play


def envpool_craftax() -> Contender:
    import envpool

    envs = envpool.make_gymnasium("Craftax-Classic-Symbolic-v1", num_envs=64, num_threads=1)
    envs.reset()
    return batched(envs, envs.action_space.n, 64, 100, 300)


class JaxCraftax:
    """With the optimistic resets that its authors advise: not one new world a step for each row."""

    def __init__(self) -> None:
        import jax
        from craftax.craftax_env import make_craftax_env_from_name

        env = make_craftax_env_from_name("Craftax-Classic-Symbolic-v1", auto_reset=False)

        def advance(key, states, actions):
            key, stepping, making = jax.random.split(key, 3)
            *old, rewards, ended, _ = jax.vmap(env.step)(
                jax.random.split(stepping, ROWS), states, actions
            )
            new = jax.vmap(env.reset)(jax.random.split(making, FRESH_WORLDS))
            dealt = ended.cumsum() % FRESH_WORLDS
            choose = jax.vmap(jax.numpy.where)
            seen, states = jax.tree.map(lambda n, o: choose(ended, n[dealt], o), new, tuple(old))
            return key, states, seen, rewards

        self.n_actions, self._advance = env.num_actions, jax.jit(advance, donate_argnums=1)
        self._key = jax.random.key(FIRST_SEED)
        _, self._states = jax.vmap(env.reset)(jax.random.split(self._key, ROWS))

    def step(self, actions: np.ndarray) -> None:
        self._key, self._states, seen, _ = self._advance(self._key, self._states, actions)
        seen.block_until_ready()


def jax_craftax() -> Contender:
    with redirect_stdout(None):  # it reports on its textures
        envs = JaxCraftax()
    return batched(envs, envs.n_actions, ROWS, 30, 200)


def scripted_life(env: gym.Env) -> list[int]:
    game = Ours(env.world.seed)
    choose = chooser("scripted", game, env.world.seed)
    while not game.step(choose()) and game.game.world.tick < JOURNEY_TICKS:
        pass
    return game.game.world.actions


def roving_life(env: gym.Env) -> list[int]:
    """The Bot makes for one far place after another, and fights whatever comes at it."""
    world, dice = env.world, random.Random(env.world.seed)
    with suppress(AttemptOver), world.attempt(ticks=JOURNEY_TICKS):
        while True:
            with suppress(vl.ActionFailed):
                world.bot.goto(dice.randint(-500, 500), dice.randint(-500, 500))
            world.bot.wait(1)
    return world.actions


def solving(challenge: str, **options) -> Contender:
    """Replay a challenge's reference solution, in the actions of `Challenge-v0`."""

    def life(env: gym.Env) -> list[int]:
        world, actions = vl.World("survival", env.world.seed, challenge=challenge), []
        with suppress(AttemptOver), world.attempt(ticks=world.ticks_allowed):
            for family, level in read_challenge(challenge):
                family.solutions[level - 1](world.bot)
        for action in world.actions:
            actions.append(env.action_for(action))
            if any(env.step(actions[-1])[2:4]):
                return actions
        raise RuntimeError(f"The solution of {challenge} stopped early on seed {world.seed}.")

    return travelling("Challenge", life, challenge=challenge, **options)


def travelling(name: str, life: Callable[[gym.Env], list[int]], **options) -> Contender:
    """Replay recorded lives. Rows that share one start at different ticks."""
    tapes, env = [], gym.make(f"VoyagerLite/{name}-v0", **options).unwrapped
    for seed in range(FIRST_SEED, FIRST_SEED + JOURNEYS):
        tape: list[int] = []
        env.reset(seed=seed)
        while len(tape) < JOURNEY_TICKS:
            # The step after an episode's last is its reset.
            tape += [*life(env), 0]
            env.reset()
        tapes.append(tape[:JOURNEY_TICKS])
    journeys, starts = np.arange(ROWS) % JOURNEYS, np.arange(ROWS) // JOURNEYS * 3
    actions = np.array(tapes)[journeys, (np.arange(JOURNEY_TICKS)[:, None] - starts).clip(0)]
    envs, seeds = gym.make_vec(f"VoyagerLite/{name}-v0", ROWS, **options), FIRST_SEED + journeys
    while True:
        envs.reset(seed=seeds)
        for tick in range(starts.max() + 1):
            envs.reset(seed=seeds, options={"reset_mask": starts == tick})
            envs.step(actions[tick])
        yield lambda: feed(envs, actions[starts.max() + 1 :])


def contenders() -> dict[str, Contender]:
    found = {
        "Crafter 1.8.3, with numba": real_crafter(),
        "`make_vec` Crafter, 1,024 worlds": vector("Crafter"),
        "`make_vec` Crafter, 16,384 worlds": vector("Crafter", 16_384, 100, 400),
        "`make_vec` Crafter, 1,024 worlds, scripted player": travelling("Crafter", scripted_life),
        "`make_vec` Crafter, 1,024 worlds, pixels": vector(
            "Crafter", ticks=150, observation="pixels"
        ),
        "`make_vec` Overworld, 1,024 worlds": vector("Overworld", warm_up=4000),
        "`make_vec` Overworld, 16,384 worlds": vector("Overworld", 16_384, 100, 400),
        "`make_vec` Overworld, 1,024 worlds, roving Bot": travelling("Overworld", roving_life),
        "`make_vec` survival, 1,024 worlds": vector("Overworld", warm_up=4000, rules="survival"),
        "`make_vec` survival, 1,024 worlds, roving Bot": travelling(
            "Overworld", roving_life, rules="survival"
        ),
        "`make_vec` Challenge `maze:2`, 1,024 worlds, every instance new": vector(
            "Challenge", ticks=500, challenge="maze:2"
        ),
        "The same, with 1,000 instances": vector(
            "Challenge", ticks=500, challenge="maze:2", instances=INSTANCES
        ),
        **{
            f"Reference solution of `{challenge}` ({what}), 1,000 instances": solving(
                challenge, instances=INSTANCES
            )
            for challenge, what in SOLVED.items()
        },
        "`gym.make` Crafter": single(gym.make("VoyagerLite/Crafter-v0"), 40_000),
        "`gym.make` Overworld": single(gym.make("VoyagerLite/Overworld-v0"), 40_000),
    }
    if find_spec("minigrid"):
        with redirect_stdout(None):  # pygame greets whoever imports it
            found["MiniGrid DoorKey-8x8"] = single(
                gym.make("minigrid:MiniGrid-DoorKey-8x8-v0"), 3000
            )
    if find_spec("envpool"):
        found[f"EnvPool {version('envpool')}, Craftax-Classic, 64 worlds"] = envpool_craftax()
    if find_spec("craftax"):
        name = f"Craftax-Classic {version('craftax')}, JAX on the processor, 1,024 worlds"
        found[name] = jax_craftax()
    return found


def race(field: dict[str, Contender], clock: Callable[[], float]) -> dict[str, np.ndarray]:
    """Each contender's steps per second, in each round."""
    rates: dict[str, list[float]] = {name: [] for name in field}
    for _ in range(ROUNDS):
        for name, contender in field.items():
            play = next(contender)
            start = clock()
            rates[name].append(play() / (clock() - start))
    return {name: np.array(rounds) for name, rounds in rates.items()}


def processor() -> str:
    with suppress(OSError, IndexError):
        return Path("/proc/cpuinfo").read_text().split("model name\t: ")[1].splitlines()[0]
    return platform.processor()


def main() -> None:
    print("# Speed of the environments\n\nWritten by `experiments/env_speed.py`, on")
    print(f"{processor()} with {os.cpu_count()} cores, Python {platform.python_version()},")
    print(f"and a load average of {psutil.getloadavg()[0]:.1f} at the start.")
    print(f"Each figure is the median of {ROUNDS} rounds.\n\n## One thread\n")
    print("Steps per second of processor time, with random actions unless a policy is named.")
    print("Observations and resets are included; choosing the actions is not.\n")
    print("| Simulator | Steps/s | Times Crafter | Range over rounds |\n|---|--:|--:|--:|")
    rates = race(contenders(), time.process_time)
    baseline = np.median(next(iter(rates.values())))
    for name, rate in rates.items():
        low, middle, high = np.percentile(rate / baseline, [0, 50, 100])
        print(f"| {name} | {np.median(rate):,.0f} | {middle:,.0f} | {low:,.0f} to {high:,.0f} |")
    print("\n## Two threads\n\nSteps per second by the wall clock, under Crafter's rules.\n")
    print("| Worlds | One thread | Two threads | Ratio |\n|--:|--:|--:|--:|")
    for rows, ticks in ((1024, 1000), (8192, 125)):
        field = {str(n): vector("Crafter", rows, ticks, 400, threads=n) for n in (1, 2)}
        one, two = race(field, time.perf_counter).values()
        print(
            "| {:,} | {:,.0f} | {:,.0f} | {:.2f} |".format(
                rows, *np.median([one, two, two / one], 1)
            )
        )


if __name__ == "__main__":
    main()
