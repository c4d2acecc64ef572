"""How much `solve` reaches from nothing: `python -m experiments.every_item`.

Each obtainable item of the overworld is one job, with no library and the default budget. The items
take the seeds in turn. Then the goals in `ON_EVERY_SEED` are solved on each seed.
"""

import argparse
import tempfile
from itertools import cycle
from statistics import median

import voyager_lite as vl
from voyager_lite.world.rules.check import obtainable
from voyager_lite.world.rules.load import read_rulebook

ON_EVERY_SEED = ("sleep", "flint", "egg", "apple", "milk_bucket", "cake")


def solve(goal: str, seed: int) -> vl.Run:
    with tempfile.TemporaryDirectory() as folder:
        return vl.solve(goal, run=folder, seed=seed)


def summary(runs: list[vl.Run]) -> str:
    counts = sorted(run.iterations for run in runs if run.solved)
    took = f", in {median(counts):g} iterations ({counts[0]}-{counts[-1]})" if counts else ""
    return f"{len(counts)} of {len(runs)} solved{took}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=1000)
    parser.add_argument("--seeds", type=int, default=10)
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.seeds)
    items = sorted(obtainable(read_rulebook("overworld")))
    runs = {item: solve(item, seed) for item, seed in zip(items, cycle(seeds))}
    print(f"every item: {summary(list(runs.values()))}")
    print(f"  not solved: {', '.join(item for item, run in runs.items() if not run.solved)}")
    for goal in ON_EVERY_SEED:
        print(f"{goal}: {summary([solve(goal, seed) for seed in seeds])}", flush=True)
