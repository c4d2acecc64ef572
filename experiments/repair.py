"""Repair after a change of rules: `python experiments/repair.py`.

An agent learns for 40 iterations. Then three recipes on the way to the top tool change under it,
and it is not told. Its knowledge, as it stood, must now make a diamond pickaxe in a new world from
an empty inventory. A fresh agent does the same in the same world, for comparison.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

import voyager_lite as vl

GOAL = "diamond_pickaxe"
CHANGES = """
extends = "overworld"

[craft]
stone_pickaxe = [{ needs = { "#rubble" = 5, "#planks" = 2 }, at = "crafting_table" }]
furnace = [{ needs = { "#rubble" = 6, coal = 2 }, at = "crafting_table" }]
iron_pickaxe = [{ needs = { iron_ingot = 4, "#logs" = 1 }, at = "crafting_table" }]
"""


def false_successes(run: vl.Run, rules: Path) -> int:
    """Passed attempts at an item that a bare replay of their actions does not bear out."""
    world, false = vl.World(rules, run.seed), 0
    with vl.Journal(run.folder) as journal:
        for entry in journal.entries():
            attempt, before = entry.attempt, world.bot.inventory()
            world.replay(journal.actions(attempt.iteration, attempt.iteration))
            goal = attempt.task.goal
            if attempt.verdict.passed and goal.verb in ("get", "hold"):
                held = before.get(goal.name, 0) * (goal.verb == "get")
                false += world.bot.count(goal.name) - held < goal.count
    return false + (run.solved and not world.bot.count(GOAL))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--first", type=int, default=1010)
    parser.add_argument("--seeds", type=int, default=10)
    options = parser.parse_args()
    rows = []
    for seed in range(options.first, options.first + options.seeds):
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(scratch)
            rules = root / "changed.toml"
            rules.write_text(CHANGES, encoding="utf-8")
            old = vl.learn(root / "old", seed=seed, iterations=40)
            vl.resume(old.folder, change_rules=rules)
            shared = {"seed": seed + 500, "rules": rules, "iterations": 160}
            again = vl.solve(GOAL, run=root / "again", library=old.folder, **shared)
            fresh = vl.solve(GOAL, run=root / "fresh", **shared)
            false = false_successes(again, rules)
        rows.append((again.iterations, fresh.iterations))
        print(
            f"seed {seed}: {rows[-1]}, solved {again.solved, fresh.solved}, {false} false successes"
        )
    repaired, anew = map(statistics.median, zip(*rows, strict=True))
    print(f"Median iterations: {repaired} with the old knowledge, {anew} from a fresh start.")


if __name__ == "__main__":
    main()
