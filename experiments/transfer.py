"""Solving a new goal in a new world, with and without a library: `python -m experiments.transfer`.

The library is an export of one 160-iteration run, less every skill, fact and lesson in which the
goal's name occurs at all, even as one of the tools that can mine a block.
"""

import argparse
import shutil
import statistics
import tempfile
from pathlib import Path
from typing import get_args

import voyager_lite as vl
from voyager_lite.lab.head_start import carried
from voyager_lite.lab.spec import Shelf
from voyager_lite.store.exports import export, read_knowledge

GOALS = ("diamond_pickaxe", "golden_sword", "lava_bucket", "compass")


def iterations_to(goal: str, folder: Path, seed: int, library: list[Path]) -> float:
    run = vl.solve(goal, run=folder, seed=seed, library=library)
    shutil.rmtree(folder)
    return run.iterations if run.solved else float("inf")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=100, help="the library's seed; worlds follow")
    parser.add_argument("--worlds", type=int, default=20)
    arguments = parser.parse_args()
    seeds = range(arguments.first + 1, arguments.first + 1 + arguments.worlds)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        teacher = vl.learn(root / "teacher", seed=arguments.first).folder
        for goal in GOALS:
            export(carried(read_knowledge(teacher), get_args(Shelf), [goal]), root / goal)
            files = (path for path in (root / goal).rglob("*") if path.is_file())
            assert not any(goal in path.read_text(encoding="utf-8") for path in files)
            for arm, library in {"library": [root / goal], "nothing": []}.items():
                counts = sorted(iterations_to(goal, root / "run", s, library) for s in seeds)
                solved = sum(count < float("inf") for count in counts)
                print(
                    f"{goal} from {arm}: {solved} of {len(counts)} solved,",
                    f"median {statistics.median(counts)} iterations {counts}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
