"""The longest example brief, from nothing: `python -m experiments.hundred_features [SEED...]`."""

import sys
import tempfile
import time
from pathlib import Path

import voyager_lite as vl

BRIEF = Path(__file__).parents[1] / "curriculum" / "hundred.md"


def main() -> None:
    for seed in map(int, sys.argv[1:] or range(110, 120)):
        with tempfile.TemporaryDirectory() as folder:
            began = time.process_time()
            run = vl.solve(brief=BRIEF, run=folder, seed=seed)
        print(
            f"seed {seed}: {'solved' if run.solved else f'blocked by {run.obstacle}'};",
            f"{run.passing} of {run.features} features, {run.iterations} iterations,",
            f"{run.shifts} shifts, {time.process_time() - began:.0f} s of CPU",
            flush=True,
        )


if __name__ == "__main__":
    main()
