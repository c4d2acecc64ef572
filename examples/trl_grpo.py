"""Train a language model on Program-v0 with TRL's GRPO trainer.

    pip install trl
    python examples/trl_grpo.py HuggingFaceTB/SmolLM2-135M-Instruct out/grpo --library runs/first

GRPO samples several replies to one prompt, so each is played in its own episode of that seed.
"""

from pathlib import Path

import gymnasium as gym
import torch
import typer
from datasets import Dataset
from trl import GRPOConfig, GRPOTrainer

import voyager_lite  # noqa: F401  It registers the environments.


def main(
    model: str,
    out: Path,
    library: Path | None = None,
    prompts: Path | None = None,
    steps: int = 100,
    replies: int = 8,
    reply_tokens: int = 256,
) -> None:
    env = gym.make("VoyagerLite/Program-v0", rounds=1, library=library, prompts=prompts)
    tasks = [{"prompt": env.reset(seed=n)[1]["messages"], "seed": n} for n in range(steps)]

    def passed(completions: list[list[dict]], seed: list[int], **unused: object) -> list[float]:
        """TRL passes each further column of the data set, such as `seed`, by its name."""
        rewards = []
        for completion, world in zip(completions, seed, strict=True):
            env.reset(seed=world)
            rewards.append(float(env.step(completion[-1]["content"])[1]))
        return rewards

    config = GRPOConfig(
        output_dir=str(out),
        max_steps=steps,
        num_generations=replies,
        per_device_train_batch_size=replies,
        max_completion_length=reply_tokens,
        logging_steps=1,
        use_cpu=not torch.accelerator.is_available(),
    )
    with env:
        trainer = GRPOTrainer(model, passed, config, train_dataset=Dataset.from_list(tasks))
        trainer.train()
        trainer.save_model()


if __name__ == "__main__":
    typer.run(main)
