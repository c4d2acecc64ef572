"""PPO on Crafter's rules, in one file: python experiments/ppo.py [--steps N] [--seed N]

It needs PyTorch. The simulator is so quick that the network is the cost, so the network is small:
actor and critic share their layers, and see only the tiles near the player.
"""

import argparse

import gymnasium as gym
import numpy as np
import torch
from torch import nn

import voyager_lite  # noqa: F401 (registers the environments)

WORLDS, ROLLOUT, EPOCHS, MINIBATCH = 256, 16, 2, 512
LEARNING_RATE, DISCOUNT, GAE_LAMBDA, CLIP, ENTROPY_BONUS = 3e-3, 0.95, 0.7, 0.2, 0.01
#: The width of the hidden layers, and how many steps away the policy sees.
WIDTH, RADIUS = 96, 2


class Encoder:
    """Turns `ids` into the network's input: the near tiles and the facing as one-hot runs, and then
    the meters, the items and the daylight."""

    def __init__(self, envs: gym.vector.VectorEnv) -> None:
        layout, highest = envs.layout, envs.single_observation_space.high
        entries = np.arange(len(highest))
        width, height = envs.rules.book.world.view
        y, x = np.divmod(np.arange(width * height), width)
        near = abs(x - width // 2) + abs(y - height // 2) <= RADIUS
        tiles = [entries[layout[part]][near] for part in ("blocks", "creatures")]
        self.kinds = np.concatenate([*tiles, entries[layout["facing"]]])
        self.amounts = np.r_[layout["meters"], layout["items"], layout["asleep"], layout["light"]]
        *self.starts, self.n_one_hot = np.cumsum([0, *highest[self.kinds] + 1])
        self.highest, self.size = highest[self.amounts], self.n_one_hot + len(self.amounts)

    def __call__(self, ids: np.ndarray) -> torch.Tensor:
        inputs = np.zeros((len(ids), self.size), np.float32)
        np.put_along_axis(inputs, ids[:, self.kinds] + self.starts, 1, axis=1)
        # The root makes the first item of a kind count for most.
        inputs[:, self.n_one_hot :] = np.sqrt(ids[:, self.amounts] / self.highest)
        return torch.from_numpy(inputs)


class ActorCritic(nn.Module):
    def __init__(self, n_inputs: int, n_actions: int) -> None:
        super().__init__()
        hidden = nn.Linear(n_inputs, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU()
        self.layers = nn.Sequential(*hidden, nn.Linear(WIDTH, n_actions + 1))

    def forward(self, inputs: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The log-probability of each action, and the value."""
        outputs = self.layers(inputs)
        return outputs[:, :-1].log_softmax(1), outputs[:, -1]


@torch.no_grad()
def collect(envs, encode, network, inputs, episodes):
    """Play a rollout. Returns it as a flat batch, and the inputs with which the next one starts."""
    steps = []
    for _ in range(ROLLOUT):
        log_probs, values = network(inputs)
        actions = torch.multinomial(log_probs.exp(), 1)
        ids, rewards, terminated, truncated, info = envs.step(actions[:, 0].numpy())
        ended = terminated | truncated
        if ended.any():
            episodes.extend(info["final_info"]["achievements"][ended])
        outcome = torch.tensor(rewards, dtype=torch.float32), torch.tensor(~ended)
        steps.append((inputs, actions, log_probs.gather(1, actions)[:, 0], values, *outcome))
        inputs = encode(ids)

    # Generalized advantage estimation. An episode that is cut off counts as ended.
    batch, advantages, next_values = [], torch.zeros(WORLDS), network(inputs)[1]
    for *seen_and_done, values, rewards, goes_on in reversed(steps):
        errors = rewards + DISCOUNT * goes_on * next_values - values
        advantages = errors + DISCOUNT * GAE_LAMBDA * goes_on * advantages
        batch.append((*seen_and_done, advantages, advantages + values))
        next_values = values
    return [torch.cat(column) for column in zip(*batch, strict=True)], inputs


def ppo_loss(network, inputs, actions, old_log_probs, advantages, returns):
    log_probs, values = network(inputs)
    ratios = (log_probs.gather(1, actions)[:, 0] - old_log_probs).exp()
    advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
    gain = torch.min(ratios * advantages, ratios.clamp(1 - CLIP, 1 + CLIP) * advantages).mean()
    entropy = -(log_probs.exp() * log_probs).sum(1).mean()
    return -gain + 0.5 * nn.functional.mse_loss(values, returns) - ENTROPY_BONUS * entropy


def train(steps: int, seed: int) -> np.ndarray:
    """Returns the achievements of every episode of the training run."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    envs = gym.make_vec("VoyagerLite/Crafter-v0", WORLDS, autoreset_mode="same_step")
    encode, episodes = Encoder(envs), []
    network = ActorCritic(encode.size, envs.single_action_space.n)
    optimizer = torch.optim.Adam(network.parameters(), LEARNING_RATE, eps=1e-5, fused=True)
    inputs = encode(envs.reset(seed=seed * WORLDS)[0])
    for _ in range(steps // (WORLDS * ROLLOUT)):
        batch, inputs = collect(envs, encode, network, inputs, episodes)
        for _ in range(EPOCHS):
            for rows in torch.randperm(WORLDS * ROLLOUT).split(MINIBATCH):
                optimizer.zero_grad()
                ppo_loss(network, *(column.index_select(0, rows) for column in batch)).backward()
                nn.utils.clip_grad_norm_(network.parameters(), 0.5)
                optimizer.step()
    return np.array(episodes)


def crafter_score(episodes: np.ndarray) -> float:
    """The geometric mean of the achievements' rates, in per cent."""
    return float(np.expm1(np.log1p(100 * episodes.mean(axis=0)).mean()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=0)
    episodes = train(**vars(parser.parse_args()))
    print(f"Crafter score {crafter_score(episodes):.1f}, over {len(episodes):,} episodes")
