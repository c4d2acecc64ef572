"""What `voyager-lite learn` achieves: `python experiments/learning.py [PART...]`.

The parts are `default`, `rewired`, `exhaust` and `time`; and, for 60 iterations with other
names, `reversed`, `shuffled`, `joined`, `renamed` and `scrambled`. Each variant world is generated
from the seed of its run. `time` needs the `crafter` package, and a quiet machine.
"""

import argparse
import random
import re
import resource
import subprocess
import sys
import tempfile
import time
import tomllib
from functools import partial
from importlib.resources import files
from pathlib import Path
from statistics import median

import numpy as np

import voyager_lite as vl
from voyager_lite.world.rules.check import obtainable
from voyager_lite.world.rules.generate import generate
from voyager_lite.world.rules.load import read_rulebook, to_toml
from voyager_lite.world.rules.renaming import respell
from voyager_lite.world.rules.schema import Rulebook

OVERWORLD = read_rulebook("overworld")
FAMILIES = tomllib.loads(
    files("voyager_lite.world.rules").joinpath("builtin/overworld.toml").read_text("utf-8")
)["families"]
#: A wood's or a colour's name at the start of an item's.
VARIANT = re.compile(f"^({'|'.join(sorted([*FAMILIES['wood'], *FAMILIES['dye']], reverse=True))})_")


#: Other ways to put the words of a name together, given the name's own random numbers.
SPELLINGS = {
    "reversed": lambda words, rng: "_".join(reversed(words)),
    "shuffled": lambda words, rng: "_".join(rng.sample(words, len(words))),
    "joined": lambda words, rng: "".join(words),
}


def world(seed: int, spelling: str = "", **options) -> Rulebook:
    book = generate(OVERWORLD, seed=seed, **options)
    if not spelling:
        return book
    spell = SPELLINGS[spelling]
    return respell(book, lambda name: spell(name.split("_"), random.Random(f"{seed} {name}")))


def learn(root: Path, seed: int, variant: dict | None = None, **settings) -> vl.Run:
    rules = Path(tempfile.mkdtemp(dir=root), "rules.toml")
    rules.write_text(to_toml(world(seed, **variant or {})), encoding="utf-8")
    return vl.learn(rules.with_name("run"), seed=seed, rules=rules, **settings)


def spread(values) -> str:
    values = sorted(values)
    return f"{median(values):.3g} ({values[0]:.3g} to {values[-1]:.3g})"


def figures(root: Path, seeds: range, variant: dict | None = None, iterations: int = 160) -> None:
    runs = [learn(root, seed, variant, iterations=iterations) for seed in seeds]
    tops = [run.milestones["diamond_tool"] or np.inf for run in runs]
    print(f"  items: {spread(len(run.items) for run in runs)}")
    print(f"  top tool: {np.isfinite(tops).sum()} of {len(runs)}, at iteration {spread(tops)}")
    if variant is None:
        kinds = (len({VARIANT.sub("", item) for item in run.items}) for run in runs)
        print(f"  with woods and colours counted once: {spread(kinds)}")
        print(f"  skills: {spread(run.skills for run in runs)}")
        shares = (100 * run.skills_calling_skills / run.skills for run in runs)
        print(f"  per cent that call another: {spread(shares)}")
        print(f"  thousands of ticks: {spread(run.ticks / 1000 for run in runs)}", end=", ")
        print(f"and in rehearsals: {spread(run.rehearsal_ticks / 1000 for run in runs)}")


def exhaust(root: Path, seeds: range) -> None:
    for seed in seeds[:3]:
        run, items = learn(root, seed, iterations=10_000), len(obtainable(OVERWORLD))
        print(f"  {len(run.items)} of {items} items in {run.iterations} iterations: {run.ended}")


def timing(root: Path, seeds: range) -> None:
    import crafter

    for seed in seeds[:3]:
        command = ["learn", "--seed", str(seed), "--run", str(root / f"timed-{seed}")]
        start = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "voyager_lite", *command], capture_output=True, check=True
        )
        print(f"  voyager-lite learn --seed {seed}: {time.perf_counter() - start:.1f} s")
    print(f"  peak memory: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024} MB")
    env = crafter.Env(seed=0)
    env.reset()
    start = time.perf_counter()
    for action in np.random.default_rng(0).integers(17, size=10_000):
        if env.step(action)[2]:
            env.reset()
    print(f"  10,000 steps of Crafter: {time.perf_counter() - start:.1f} s")


NAMINGS: dict[str, dict] = {
    **{name: {"spelling": name} for name in SPELLINGS},
    "renamed": {"rename": True},
    "scrambled": {"scramble": True},
}
PARTS = {
    "default": figures,
    **{name: partial(figures, variant=each, iterations=60) for name, each in NAMINGS.items()},
    "rewired": lambda root, seeds: figures(root, seeds, {"rewire": True}),
    "exhaust": exhaust,
    "time": timing,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), metavar="PART")
    parser.add_argument("--first", type=int, default=1000)
    parser.add_argument("--seeds", type=int, default=20)
    options = parser.parse_args()
    for part in options.parts:
        print(part, flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[part](Path(scratch), range(options.first, options.first + options.seeds))
