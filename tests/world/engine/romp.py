"""Rough play for any rulebook: far journeys with a full bag. As a script, it prints digests."""

import hashlib
import sys

import gymnasium as gym
import numpy as np

import voyager_lite  # noqa: F401
from voyager_lite.world.engine.layout import COUNT


def romp(rules, rows, ticks, **options):
    """Yield the environment before each tick, with the actions that it is about to be given."""
    envs = gym.make_vec("VoyagerLite/Overworld-v0", rows, rules=rules, **options)
    envs.reset(seed=7)
    dice, names = np.random.default_rng(7), envs.action_names
    meters, items = len(envs.rules.book.meters), len(envs.rules.items)
    shafts = [names.index(name) for name in ("dig_down", "climb_up") if name in names] or [0]
    for tick in range(ticks):
        if tick % 100 == 0:
            headings = dice.integers(1, 5, rows)
            envs._batch.bags[:, COUNT, :meters] = [m.max for m in envs.rules.book.meters.values()]
            envs._batch.bags[:, COUNT, meters : meters + items] = dice.integers(
                5, size=(rows, items)
            )
        choices = [headings, 5, dice.integers(len(names), size=rows), dice.choice(shafts, rows)]
        actions = np.choose(dice.choice(4, rows, p=[0.5, 0.3, 0.15, 0.05]), choices)
        yield envs, actions
        envs.step(actions)


def digest(rules, rows, ticks):
    total = hashlib.sha256()
    for envs, _ in romp(rules, rows, ticks):
        total.update(envs._observe().tobytes())
    batch = envs._batch
    total.update(batch.states.tobytes() + batch.bags.tobytes() + envs.action_masks().tobytes())
    return total.hexdigest()


if __name__ == "__main__":
    rows, ticks = map(int, sys.argv[1:3])
    print(*(digest(rules, rows, ticks) for rules in sys.argv[3:]))
