"""Play the same policies in the `crafter` package and in our rulebook, and compare the outcomes.

    python experiments/crafter_fidelity.py > experiments/results/crafter_fidelity.md

The real package needs about 20 minutes. With --cache DIR, its episodes are kept for the next run.
"""

import argparse
import hashlib
import json
import random
import sys
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import gymnasium as gym
import numpy as np
from crafter_player import MOVES, Player, Sight
from scipy import stats

import voyager_lite as vl
from voyager_lite.store.outputs import replace_files

FIRST_SEED = 1000
#: The weights of the actions, by the start of their names.
MIXES = {
    "uniform": {"": 1},
    "restless": {"move": 5, "do": 6, "place": 0.5, "make": 0.5},
    "busy": {"move": 2, "do": 10, "sleep": 0.2, "place_table": 1, "make": 1, "place_stone": 1},
}
#: Episodes for each policy: in the real package, and in ours.
EPISODES = {
    "uniform": (600, 4000),
    "restless": (600, 4000),
    "busy": (1500, 4000),
    "scripted": (1500, 1500),
}
OFFSETS = [(dx, dy) for dy in range(-3, 4) for dx in range(-4, 5)]


class Ours:
    def __init__(self, seed: int) -> None:
        self.env = gym.make("VoyagerLite/Crafter-v0")
        self.ids, self.info = self.env.reset(seed=seed)
        self.game = self.env.unwrapped
        self.action_names = self.game.action_names

    def step(self, action: int) -> bool:
        self.ids, _, terminated, truncated, self.info = self.env.step(action)
        return terminated or truncated

    def unlocked(self) -> set[str]:
        done = zip(self.game.achievement_names, self.info["achievements"], strict=True)
        return {name for name, unlocked in done if unlocked}

    def sight(self) -> Sight:
        rules, (x, y, _) = self.game.world.rules, self.game.world.body.place
        part = {name: self.ids[where].tolist() for name, where in self.game.layout.items()}
        tiles = zip(OFFSETS, part["blocks"], part["creatures"], strict=True)
        view = {(x + dx, y + dy): rules.creatures[c] or rules.blocks[b] for (dx, dy), b, c in tiles}
        bag = dict(zip(rules.slots, part["meters"] + part["items"], strict=False))
        return Sight((x, y), list(MOVES)[part["facing"][0]], view, bag, self.unlocked())


class Real:
    def __init__(self, seed: int) -> None:
        import crafter

        self.env = crafter.Env(seed=seed)
        self.env._obs = lambda: None  # No policy here looks at pixels.
        self.env.reset()
        self.action_names, self.player = self.env.action_names, self.env._player

    def step(self, action: int) -> bool:
        return self.env.step(action)[2]

    def unlocked(self) -> set[str]:
        return {name for name, count in self.player.achievements.items() if count}

    def sight(self) -> Sight:
        x, y = self.player.pos.tolist()
        view = {(x + dx, y + dy): self._name_at(x + dx, y + dy) for dx, dy in OFFSETS}
        return Sight((x, y), self.player.facing, view, self.player.inventory, self.unlocked())

    def _name_at(self, x: int, y: int) -> str:
        material, thing = self.env._world[x, y]
        if thing is None or thing is self.player:
            return material or "edge"
        return "ripe_plant" if getattr(thing, "ripe", False) else type(thing).__name__.lower()


def chooser(policy: str, game: Ours | Real, seed: int) -> Callable[[], int]:
    names = list(game.action_names)
    if policy == "scripted":
        player = Player(seed)
        return lambda: names.index(player.act(game.sight()))
    weights = [sum(w for k, w in MIXES[policy].items() if name.startswith(k)) for name in names]
    dice = random.Random(seed)
    return lambda: dice.choices(range(len(names)), weights)[0]


def play(side: type[Ours] | type[Real], policy: str, episodes: int) -> list[dict[str, int]]:
    """For each episode, its length and a 1 for each achievement unlocked."""
    print(f"{side.__name__}: {episodes} episodes, {policy}", file=sys.stderr)
    outcomes = []
    for seed in range(FIRST_SEED, FIRST_SEED + episodes):
        game, length = side(seed), 1
        choose = chooser(policy, game, seed)
        while not game.step(choose()):
            length += 1
        outcomes.append({"length": length} | dict.fromkeys(game.unlocked(), 1))
    return outcomes


def play_real(policy: str, cache: Path | None) -> list[dict[str, int]]:
    if cache is None:
        return play(Real, policy, EPISODES[policy][0])
    # Episodes that other policies, or another version of the package, played are not reused.
    scripts = (Path(__file__), Path(__file__).with_name("crafter_player.py"))
    code = hashlib.sha256(b"".join(script.read_bytes() for script in scripts)).hexdigest()[:12]
    path = cache / f"{policy}-crafter-{version('crafter')}-{code}.json"
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        replace_files({path: json.dumps(play_real(policy, None))})
    return json.loads(path.read_text())


def compare(policy: str, cache: Path | None) -> list[float]:
    """Print one policy's table, and return its p-values."""
    sides = play_real(policy, cache), play(Ours, policy, EPISODES[policy][1])
    print(
        f"\n## Policy: {policy}\n\n{len(sides[0]):,} real episodes and {len(sides[1]):,} of ours."
    )
    print("\n| Measure | Real | Ours | p |\n|---|--:|--:|--:|")
    p_values = []
    for name in ("length", *vl.World("crafter").rules.book.world.achievements):
        real, ours = (np.array([outcome.get(name, 0) for outcome in side]) for side in sides)
        if name == "length":
            p_values.append(stats.ttest_ind(real, ours, equal_var=False).pvalue)
            print(f"| Mean length | {real.mean():.1f} | {ours.mean():.1f} | {p_values[-1]:.3f} |")
        elif real.any() or ours.any():
            counts = [np.bincount(side, minlength=2) for side in (real, ours)]
            p_values.append(stats.fisher_exact(counts).pvalue)
            print(f"| {name} | {real.mean():.1%} | {ours.mean():.1%} | {p_values[-1]:.3f} |")
    return p_values


def compare_terrain(worlds: int = 500) -> None:
    seeds, names = range(FIRST_SEED, FIRST_SEED + worlds), vl.World("crafter").rules.blocks
    real = np.array([Real(seed).env._world._mat_map for seed in seeds])
    ours = np.array([vl.World("crafter", seed).survey(0, 0, 64, 64) for seed in seeds])
    print(f"\n## Terrain\n\n{worlds:,} maps a side.\n\n| Tile | Real | Ours |\n|---|--:|--:|")
    # The two number their blocks alike.
    for block in np.unique(real):
        print(f"| {names[block]} | {np.mean(real == block):.3%} | {np.mean(ours == block):.3%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path)
    cache = parser.parse_args().cache
    print("# Crafter 1.8.3 and the crafter rulebook\n")
    print(f"Written by `experiments/crafter_fidelity.py`. Seeds start at {FIRST_SEED}.")
    print("p is from Welch's t-test for lengths, and from Fisher's exact test for rates.")
    p_values = np.array([p for policy in EPISODES for p in compare(policy, cache)])
    compare_terrain()
    print(
        f"\n## Summary\n\n{np.sum(p_values < 0.05)} of {len(p_values)} comparisons have p < 0.05."
    )
    print(f"The smallest p is {p_values.min():.4f}.")


if __name__ == "__main__":
    main()
