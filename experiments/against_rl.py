"""Random play, PPO, PPO over skills and the built-in learner, at equal ticks, on Crafter's rules.

    python -m experiments.against_rl

For each seed, each learner gets the same budget of ticks. Then it stops learning, and all play the
same new worlds, each to the first death.
"""

import argparse
import tempfile
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from statistics import fmean

import gymnasium as gym
from stable_baselines3.common.env_util import make_vec_env
from tqdm import tqdm

import voyager_lite as vl
from experiments import crafter_score
from experiments.crafter_ppo import ppo
from voyager_lite.envs.sb3 import SB3VecEnv
from voyager_lite.lab.report import shown
from voyager_lite.lab.spec import FIRST_SEED
from voyager_lite.lab.stats import estimate
from voyager_lite.sandbox import Sandbox
from voyager_lite.store.exports import gather
from voyager_lite.wiring.worlds import WorldEnvironment
from voyager_lite.world import load_rules

#: What each agent is allowed to see, and how it acts.
AGENTS = {
    "Random": ("Nothing", "17 actions"),
    "PPO": ("The view and inventory, one-hot; the reward", "17 actions"),
    "PPO over skills": ("The same", "The built-in learner's skills, given for free"),
    "Built-in learner": ("Names, hints, refusals, all tiles seen", "Programs, through the Bot"),
}
SKILL_TICKS, MOST_LIVES = 300, 5


def flat() -> gym.Env:
    return gym.make("VoyagerLite/Crafter-v0", observation="onehot")


def over_skills(library: list[Path]) -> gym.Env:
    options = {"rules": "crafter", "observation": "onehot", "ticks": SKILL_TICKS}
    return gym.make("VoyagerLite/Skills-v0", library=library, **options)


def played(env: gym.Env, choose: Callable, worlds: range) -> float:
    """Achievements in an episode, on average."""
    counts = []
    with closing(env):
        for world in worlds:
            (seen, info), ended, cut = env.reset(seed=world), False, False
            while not (ended or cut):
                seen, _, ended, cut, info = env.step(choose(seen))
            counts.append(info["achievements"].sum())
    return fmean(counts)


def trained(envs, seed: int, budget: int, n_steps: int) -> Callable:
    spent = 0

    def within_budget(rollout: dict, _: dict) -> bool:
        nonlocal spent
        spent += sum(info.get("ticks", 1) for info in rollout["infos"])
        return spent < budget

    with closing(envs):
        model = ppo(envs, seed, n_steps=n_steps).learn(budget, callback=within_budget)
    return lambda seen: model.predict(seen)[0]


def lived(folder: Path, seed: int, budget: int) -> list[Path]:
    """Some lives, each of which starts with the knowledge of those before."""
    library: list[Path] = []
    for life in range(MOST_LIVES):
        run = folder / str(life)
        settings = {"rules": "crafter", "iterations": 60, "ticks": SKILL_TICKS, "library": library}
        with suppress(vl.Stopped):
            vl.learn(run, seed=MOST_LIVES * seed + life, max_ticks=max(0, budget), **settings)
        with vl.Journal(run) as journal:
            budget -= journal.status().ticks + journal.status().rehearsal_ticks
        library = [*library, run]
    return library


def compared(seed: int, budget: int, episodes: int) -> list[float]:
    """A figure for each of `AGENTS`."""
    worlds = range(10**6 + seed * episodes, 10**6 + (seed + 1) * episodes)
    actions = flat().action_space
    actions.seed(seed)
    envs = SB3VecEnv("VoyagerLite/Crafter-v0", num_envs=64, observation="onehot")
    with tempfile.TemporaryDirectory() as folder, Sandbox() as sandbox:
        lives = lived(Path(folder), seed, budget)
        environment = WorldEnvironment(
            load_rules("crafter"), "feedback", crafter_score.ATTEMPT_TICKS, sandbox
        )
        ours = (crafter_score.episode(gather(lives), environment, world)[0] for world in worlds)
        skills = make_vec_env(lambda: over_skills(lives))
        return [
            played(flat(), lambda _: actions.sample(), worlds),
            played(flat(), trained(envs, seed, budget, n_steps=32), worlds),
            played(over_skills(lives), trained(skills, seed, budget, n_steps=256), worlds),
            fmean(sum(achievements.values()) for achievements in ours),
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--ticks", type=int, default=50_000)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--episodes", type=int, default=5)
    options = parser.parse_args()
    seeds = range(FIRST_SEED, FIRST_SEED + options.seeds)
    figures = [
        compared(seed, options.ticks, options.episodes) for seed in tqdm(seeds, disable=None)
    ]
    print(f"# Against RL\n\nSeeds {seeds[0]} to {seeds[-1]}; at most {options.ticks:,} ticks of")
    print(f"learning, rehearsals included, then {options.episodes} episodes for each seed.\n")
    print("| Agent | Sees | Acts by | Achievements in an episode, of 22 |\n|---|---|---|---|")
    for (name, about), values in zip(AGENTS.items(), zip(*figures, strict=True), strict=True):
        print(f"| {name} | {' | '.join(about)} | {shown(estimate(values))} |")


if __name__ == "__main__":
    main()
