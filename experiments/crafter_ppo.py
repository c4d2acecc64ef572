"""PPO on Crafter's rules for a million steps: Stable-Baselines3's, and ours in experiments/ppo.py.

    python -m experiments.crafter_ppo > experiments/results/crafter_ppo.md

As in Crafter's own protocol, the rates are over every episode of the training run. Each run is a
new process on one thread, and its processor time includes starting Python and importing PyTorch.
"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import torch

from experiments.ppo import crafter_score, train


def ppo(envs, seed: int, n_steps: int = 32):
    from stable_baselines3 import PPO

    torch.set_num_threads(1)
    return PPO(
        "MlpPolicy",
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


def train_sb3(steps: int, seed: int) -> np.ndarray:
    from voyager_lite.envs.sb3 import SB3VecEnv

    model, episodes = ppo(SB3VecEnv("VoyagerLite/Crafter-v0", 64, observation="onehot"), seed), []

    def note_episodes(rollout: dict, _: dict) -> bool:
        """Called after each step. Training stops at the budget, even in the middle of a rollout."""
        episodes.extend(info["achievements"] for info in rollout["infos"] if info)
        return model.num_timesteps < steps

    model.learn(steps, callback=note_episodes)
    return np.array(episodes)


def timed(trainer, steps: int, seed: int) -> tuple[float, float]:
    return crafter_score(trainer(steps, seed)), time.process_time()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1_000_000)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1000, 1001, 1002])
    options = parser.parse_args()

    print("# PPO on the crafter rulebook\n\nWritten by `experiments/crafter_ppo.py`.\n")
    print("| Trainer | Seed | Crafter score | Processor seconds | Steps/s |\n|---|--:|--:|--:|--:|")
    trainers = {"Stable-Baselines3": train_sb3, "`experiments/ppo.py`": train}
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        for seed in options.seeds:
            for name, trainer in trainers.items():
                score, seconds = fresh.submit(timed, trainer, options.steps, seed).result()
                rate = options.steps / seconds
                print(f"| {name} | {seed} | {score:.1f} | {seconds:.1f} | {rate:,.0f} |")


if __name__ == "__main__":
    main()
