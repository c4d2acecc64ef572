"""Solving a new goal in a new world, with and without a library: `python -m experiments.transfer`.

The library comes from one 160-iteration run, and never names the goal. `withheld` leaves out
every record in which the name occurs at all, such as a tool among those that can mine a block.
`redacted` strikes the name from such lists, and leaves out the records that still have it.
"""

import argparse
import json
import re
import shutil
import statistics
import tempfile
from pathlib import Path

import voyager_lite as vl
from voyager_lite.store.exports import export, read_knowledge

GOALS = ("diamond_pickaxe", "golden_sword", "lava_bucket", "compass")


def without(library: Path, goal: str, redact: bool) -> Path:
    """A copy of an export, in none of whose files the goal is named."""
    copy = shutil.copytree(library, library.with_name(f"{goal}-{redact}"))
    named = re.compile(goal.replace("_", "[ _-]"))

    def struck(text: str) -> str:
        return (
            re.sub(rf'"{goal}",\s*(?=")|(?<="),\s*"{goal}"(?=\s*\])', "", text) if redact else text
        )

    for skill in (copy / "skills").iterdir():
        for file in [path for path in skill.rglob("*") if path.is_file()]:
            text = struck(file.read_text(encoding="utf-8"))
            # The inventory that a skill was verified with is no knowledge of how to get it.
            text = re.sub(rf', "{goal}": \d+|"{goal}": \d+(, )?', "", text) if redact else text
            file.write_text(text, encoding="utf-8")
            if named.search(text):
                shutil.rmtree(skill)
                break
    for file in copy.glob("*.json"):
        tables = json.loads(file.read_text(encoding="utf-8"))
        for name, table in tables.items():
            if isinstance(table, dict):
                texts = (struck(json.dumps(record)) for record in table.items())
                tables[name] = dict(json.loads(text) for text in texts if not named.search(text))
        file.write_text(json.dumps(tables), encoding="utf-8")
    files = [path for path in copy.rglob("*") if path.is_file()]
    assert not any(named.search(path.read_text(encoding="utf-8")) for path in files)
    return copy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=100, help="the library's seed; worlds follow")
    parser.add_argument("--worlds", type=int, default=20)
    parser.add_argument("--arms", nargs="+", default=["withheld", "redacted", "none"])
    arguments = parser.parse_args()
    seeds = range(arguments.first + 1, arguments.first + 1 + arguments.worlds)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        export(
            read_knowledge(vl.learn(root / "teacher", seed=arguments.first).folder), root / "all"
        )
        print("| Goal | Library | Solved in 50 iterations | Median iterations | Each |")
        for goal in GOALS:
            for arm in arguments.arms:
                library = [] if arm == "none" else without(root / "all", goal, arm == "redacted")
                counts = []
                for seed in seeds:
                    run = vl.solve(goal, run=root / "run", seed=seed, library=library)
                    counts.append(run.iterations if run.solved else float("inf"))
                    shutil.rmtree(run.folder)
                solved = f"{sum(count <= 50 for count in counts)} of {len(counts)}"
                row = (goal, arm, solved, statistics.median(counts), sorted(counts))
                print(f"| {' | '.join(map(str, row))} |", flush=True)


if __name__ == "__main__":
    main()
