"""How often, and at what cost, `learn --rules survival` reaches its last milestone.

    python -m experiments.netherite [--seeds 10] [--first-seed 1000] [--variant rename|rewire]

Each seed is run with the library and without, until the milestone or the default iterations.
The seconds are processor time, the sandbox's included. After an install, the first run's also
include compiling. It prints a report in Markdown.
"""

import argparse
import math
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil

import voyager_lite as vl
from voyager_lite.errors import Stopped
from voyager_lite.records import Task
from voyager_lite.store import Journal, Status
from voyager_lite.world.rules.generate import generate
from voyager_lite.world.rules.load import read_rulebook, to_toml

MILESTONE = "netherite_tool"
ARMS = {"library": True, "no library": False}
#: Both arms are compared at the ticks within which this share of the library's runs got there.
SHARE = 0.9


@dataclass(frozen=True)
class Result:
    status: Status
    seconds: float

    @property
    def ticks(self) -> float:
        """All the ticks that it took to reach the milestone, practice included."""
        return self.status.all_ticks if self.status.milestones[MILESTONE] else math.inf

    def __str__(self) -> str:
        reached = self.status.milestones[MILESTONE] or f"not in {self.status.iterations}"
        return f"{reached} | {self.status.all_ticks / 1e6:.1f} | {self.seconds:.0f}"


def stop_at_milestone(status: Status, task: Task) -> None:
    if status.milestones[MILESTONE]:
        raise Stopped("the milestone is reached")


def run(seed: int, skills: bool, variant: str | None) -> Result:
    with tempfile.TemporaryDirectory() as scratch:
        folder, rules = Path(scratch, "run"), "survival"
        if variant:
            book = generate(read_rulebook(rules), seed=seed, **{variant: True})
            rules = Path(scratch, "rules.toml")
            rules.write_text(to_toml(book), encoding="utf-8")
        before = sum(psutil.Process().cpu_times()[:4])
        with suppress(Stopped):
            vl.learn(folder, rules=rules, seed=seed, skills=skills, watch=stop_at_milestone)
        seconds = sum(psutil.Process().cpu_times()[:4]) - before
        with Journal(folder) as journal:
            return Result(journal.status(), seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--variant", choices=["rename", "rewire"])
    options = parser.parse_args()

    results: dict[str, list[Result]] = {arm: [] for arm in ARMS}
    print("| Arm | Seed | Iteration | Million ticks | Seconds |\n|---|---|---|---|---|")
    for arm, skills in ARMS.items():
        for seed in range(options.first_seed, options.first_seed + options.seeds):
            results[arm].append(run(seed, skills, options.variant))
            print(f"| {arm} | {seed} | {results[arm][-1]} |", flush=True)

    budget = sorted(each.ticks for each in results["library"])[math.ceil(SHARE * options.seeds) - 1]
    print(f"\n| Arm | Reached | Within 60 s | Within {budget / 1e6:.1f}M ticks | Median ticks |")
    print("|---" * 5 + "|")
    for arm, runs in results.items():
        reached = [each for each in runs if each.ticks < math.inf]
        in_time = sum(each.seconds <= 60 for each in reached)
        in_budget = sum(each.ticks <= budget for each in reached)
        ticks = median(each.ticks for each in runs) / 1e6
        print(f"| {arm} | {len(reached)} of {len(runs)} | {in_time} | {in_budget} | {ticks:.1f}M |")


if __name__ == "__main__":
    main()
