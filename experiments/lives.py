"""Lives under opaque hints: `python experiments/lives.py`.

Each life is a fresh world and 50 iterations toward a diamond pickaxe. Only the exported files
pass from one life to the next. A lineage ends with a life that is solved with no refused action
and adds no fact or skill; then a new process, given only those files, solves one more world.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import voyager_lite as vl
from voyager_lite.store.exports import export, read_knowledge

GOAL, ITERATIONS, LIVES = "diamond_pickaxe", 50, 10


def lineage(root: Path, first_seed: int) -> str:
    library, size, story = [], None, []
    for life in range(LIVES):
        options = {"hints": "opaque", "iterations": ITERATIONS, "library": library}
        run = vl.solve(GOAL, run=root / f"life-{life}", seed=first_seed + life, **options)
        with vl.Journal(run.folder) as journal:
            events = [e for entry in journal.entries() for e in entry.attempt.outcome.events]
        refusals = sum(bool(event.refusal) for event in events)
        knowledge, library = read_knowledge(run.folder), [root / f"export-{life}"]
        export(knowledge, library[0])
        tried = sum(
            bool(f.times or f.refusals or f.refuted) for f in knowledge.facts.entries.values()
        )
        before, size = size, (tried, len(list((library[0] / "skills").iterdir())))
        outcome = f"solved in {run.iterations}" if run.solved else "not solved"
        story.append(f"{outcome}, {refusals} refusals, {size[0]} facts tried, {size[1]} skills")
        if run.solved and not refusals and size == before:
            break
    else:
        story.append("never settled")
    command = [sys.executable, "-m", "voyager_lite"]
    last = ["--run", root / "heir", "--seed", str(first_seed + LIVES), "--library", library[0]]
    subprocess.run([*command, "solve", GOAL, "--hints", "opaque", *last], capture_output=True)
    heir = json.loads(subprocess.check_output([*command, "status", root / "heir", "--json"]))
    story.append(f"heir: solved {heir['solved']} in {heir['iterations']}")
    return "\n  ".join([f"Seeds from {first_seed}:", *story])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--first", type=int, default=1000)
    parser.add_argument("--lineages", type=int, default=5)
    options = parser.parse_args()
    for number in range(options.lineages):
        with tempfile.TemporaryDirectory() as root:
            print(lineage(Path(root), options.first + 20 * number), flush=True)


if __name__ == "__main__":
    main()
