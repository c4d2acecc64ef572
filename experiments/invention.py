"""Which rooms the built-in search can solve: python -m experiments.invention OUT [FAMILY...]

For each family and seed it takes levels 1, 2 and 3 in turn, with the skills of the lower ones. It
tries level 3 only if it has solved a lower one. A program is then run, compiled, on 100 instances
that it never practised on, and the room counts as solved if 95 pass. With no families named, it
takes the built-in ones. A repeat goes on from the results in OUT.
"""

import argparse
import json
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from experiments.library_gain import spread, table
from voyager_lite.learner.search.dice import Dice
from voyager_lite.learner.search.room import CHECKED, RoomSearch, Step, Steps
from voyager_lite.records.policies import INSTANCES, PracticeOver, Shaping
from voyager_lite.world import load_rules
from voyager_lite.world.challenges.catalogue import builtin_names, family
from voyager_lite.world.practice.rooms import Room, RoomFactory

#: By level: the ticks that the search may have.
BUDGETS = {1: 2_000_000, 2: 2_000_000, 3: 12_000_000}
#: The instances that a program is scored on are those of its seed plus this.
UNSEEN, ENOUGH = 1_000_000, 95
RULES = load_rules("survival")


def search(name: str, level: int, seed: int, known: list[Step]) -> tuple[Steps, dict]:
    grounds, steps, start = RoomFactory(RULES, seed), (), time.process_time()
    grounds.meter.limit = BUDGETS[level]
    room = RoomSearch(Room(grounds, family(name), level, ""), known, Dice(f"{seed}/{level}"))
    with suppress(PracticeOver):
        steps = room.reuse(CHECKED) or room.invent()
    return steps, {"ticks": grounds.meter.ticks, "seconds": time.process_time() - start}


def score(name: str, level: int, seed: int, steps: Steps) -> dict:
    """Its passes on unseen instances, and the speed of playing its first step again on them."""
    grounds, every = RoomFactory(RULES, seed + UNSEEN), range(INSTANCES)
    room = Room(grounds, family(name), level, "")
    whole = room.drill("left", steps[0].policy if steps[1:] else ())
    passed = sum(episode.passed for episode in whole.run(steps[-1].policy, every, Shaping()))
    first = room.drill(steps[0].until)
    ticks, start = grounds.meter.ticks, time.process_time()
    for _ in range(5):
        first.run(steps[0].policy, every, Shaping())
    return {
        "passed": passed,
        "speed": (grounds.meter.ticks - ticks) / (time.process_time() - start),
    }


def climb_levels(name: str, seed: int, out: Path) -> list[dict]:
    kind = family(name)
    path = out / f"{kind.name}-{seed}.json"
    if not path.exists():
        rows, known = [], list[Step]()
        for level in BUDGETS:
            if level < max(BUDGETS) or known:
                steps, cost = search(name, level, seed, known)
                scores = score(name, level, seed, steps) if steps else {"passed": 0}
                known[:0] = [replace(step, name=f"level_{level}") for step in steps]
                rows.append({"level": level, **cost, **scores})
        path.write_text(json.dumps(rows), encoding="utf-8")
    about = {"family": kind.name, "group": kind.group, "seed": seed}
    return [about | row for row in json.loads(path.read_text(encoding="utf-8"))]


def by_family(rows: list[dict]) -> str:
    lines: list[list[object]] = []
    for group, name in sorted({(row["group"], row["family"]) for row in rows}):
        cells = []
        for level in BUDGETS:
            own = (row for row in rows if (row["family"], row["level"]) == (name, level))
            ticks = [row["ticks"] for row in own if row["passed"] >= ENOUGH]
            cells.append(f"{len(ticks)} ({np.median(ticks):,.0f})" if ticks else "0")
        lines.append([group, name, *cells])
    return table(["Group", "Family", *(f"Level {level}" for level in BUDGETS)], lines)


def by_level(rows: list[dict], seeds: range) -> str:
    lines: list[list[object]] = []
    for level in BUDGETS:
        found = [row for row in rows if row["level"] == level and "speed" in row]
        solved = [row for row in found if row["passed"] >= ENOUGH]
        each = [[row for row in solved if row["seed"] == seed] for seed in seeds]
        groups = [len({row["group"] for row in own}) for own in each]
        counts = spread([len(own) for own in each]), spread(groups)
        lines.append([level, *counts, f"{len(found) - len(solved)} of {len(found)}"])
    short = f"Programs that passed under {ENOUGH} unseen instances"
    return table(["Level", "Families solved by a seed", "Groups among them", short], lines)


def speeds(rows: list[dict]) -> str:
    lines: list[list[object]] = []
    for group in sorted({row["group"] for row in rows}):
        own = [row for row in rows if row["group"] == group]
        playing = [row["speed"] / 1e6 for row in own if "speed" in row]
        searching = sum(row["ticks"] for row in own) / sum(row["seconds"] for row in own) / 1e6
        lines.append([group, spread(playing, 1) if playing else "", f"{searching:.2f}"])
    return table(["Group", "Playing the programs found, with resets", "The whole search"], lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("families", nargs="*", default=builtin_names())
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    options.out.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(options.workers) as pool:
        jobs = product(seeds, options.families)
        futures = [pool.submit(climb_levels, name, seed, options.out) for seed, name in jobs]
    rows = [row for future in futures for row in future.result()]
    budgets = ", ".join(f"{ticks:,}" for ticks in BUDGETS.values())
    parts = [
        "# What the built-in search solves",
        f"{len(options.families)} families; seeds {seeds[0]} to {seeds[-1]}; at most {budgets} "
        "ticks for the three levels. Figures over seeds are medians, with the range.",
        by_level(rows, seeds),
        "The seeds that solved each level, with the median of their ticks:",
        by_family(rows),
        "Millions of ticks in a second of processor time:",
        speeds(rows),
    ]
    (options.out / "report.md").write_text("\n\n".join(parts) + "\n", encoding="utf-8")
    print("\n\n".join(parts))


if __name__ == "__main__":
    main()
