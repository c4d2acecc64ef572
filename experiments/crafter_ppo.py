"""Train PPO on Crafter's rules for a million steps, and report the Crafter score.

    python experiments/crafter_ppo.py > experiments/results/crafter_ppo.md

As in Crafter's own protocol, the rates are over every episode of the training run.
"""

import argparse
import time

import numpy as np
import torch
from stable_baselines3 import PPO

from voyager_lite.envs.sb3 import SB3VecEnv


def ppo(envs, seed: int, observation: str = "onehot", n_steps: int = 32) -> PPO:
    torch.set_num_threads(1)
    return PPO(
        "CnnPolicy" if observation == "pixels" else "MlpPolicy",
        envs,
        n_steps=n_steps,
        batch_size=256,
        n_epochs=3,
        learning_rate=7e-4,
        gamma=0.97,
        gae_lambda=0.8,
        ent_coef=0.01,
        policy_kwargs={"net_arch": [128, 128], "activation_fn": torch.nn.ReLU},
        seed=seed,
        device="cpu",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--observation", choices=["onehot", "pixels"], default="onehot")
    options = parser.parse_args()

    envs = SB3VecEnv("VoyagerLite/Crafter-v0", num_envs=64, observation=options.observation)
    model = ppo(envs, options.seed, options.observation)
    episodes = []

    def note_episodes(rollout: dict, _: dict) -> bool:
        """Called after each step. Training stops at the budget, even in the middle of a rollout."""
        episodes.extend(info["achievements"] for info in rollout["infos"] if info)
        return model.num_timesteps < options.steps

    model.learn(options.steps, callback=note_episodes)

    percents = 100 * np.mean(episodes, axis=0)
    score = np.exp(np.mean(np.log(1 + percents))) - 1
    print("# PPO on the crafter rulebook\n\nWritten by `experiments/crafter_ppo.py`.\n")
    print(f"Crafter score: **{score:.1f}**, with `{options.observation}` observations.\n")
    print(
        f"One run, seed {options.seed}: {model.num_timesteps:,} steps, {len(episodes):,} episodes,"
    )
    print(f"{time.process_time():.0f} seconds of processor time.\n")
    print("| Achievement | Rate |\n|---|--:|")
    for name, percent in zip(envs.envs.achievement_names, percents, strict=True):
        print(f"| {name} | {percent:.1f}% |")


if __name__ == "__main__":
    main()
