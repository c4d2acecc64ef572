"""How a library stands after a long run of the built-in learner.

    python experiments/ageing.py [--seeds 100 101] [--iterations 1600] [--grow 1400]

The overworld runs out of things to learn first, so by default it is grown. Each active skill, and
each member of a family by itself, is then replayed from its stored start in worlds that are new.
A sample is also replayed from nothing, which is more than the gate ever asked of it.
"""

import argparse
import random
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import voyager_lite as vl
from voyager_lite.agent.critic import StateCritic
from voyager_lite.lifecycle.gate import Gate
from voyager_lite.records import Goal
from voyager_lite.roles import Situation
from voyager_lite.sandbox import Sandbox
from voyager_lite.skills_lib import Skill
from voyager_lite.store.codec import decode
from voyager_lite.wiring.worlds import WorldEnvironment
from voyager_lite.world import load_rules

SAMPLE = 100


def command(*arguments: object) -> str:
    line = [sys.executable, "-m", "voyager_lite", *map(str, arguments)]
    return subprocess.run(line, check=True, capture_output=True, text=True).stdout


def measure(scratch: Path, seed: int, iterations: int, grow: int) -> None:
    rules = scratch / "rules.toml"
    rules.write_text(command("rules", "generate", "--grow", grow, "--seed", seed), encoding="utf-8")
    run = vl.learn(scratch / "run", seed=seed, iterations=iterations, rules=rules)
    command("consolidate", run.folder)
    with vl.Journal(run.folder) as journal:
        knowledge, settings = journal.knowledge(), journal.settings()
        ever: set[Goal] = {
            decode(Skill, text).goal for _, _, text in journal.history("skills") if text
        }
    library = knowledge.library
    lost = {goal.key for goal in ever if not library.for_goal(goal.key)}
    with Sandbox() as sandbox:
        environment = WorldEnvironment(load_rules(rules), settings.hints, settings.ticks, sandbox)
        # The gate's worlds come from the seed, so another seed gives new ones.
        elsewhere = Situation(seed + 10**6, 0, environment.start(0).observation, knowledge)
        gate, skills = Gate(environment, StateCritic()), list(library.named.values())
        rulings = [gate.replay(skill, elsewhere) for skill in skills]
        sample = random.Random(seed).sample(skills, min(len(skills), SAMPLE))
        bare = [gate.replay(replace(s, inventory={}, layer=0), elsewhere).kept for s in sample]
    kept = sum(ruling.kept for ruling in rulings) / len(rulings)
    at_once = sum(not ruling.rehearsals[0].failure for ruling in rulings) / len(rulings)
    families = [skill for skill in library.skills.values() if skill.members]
    print(
        f"seed {seed}: {run.iterations} iterations, {len(run.items)} items, "
        f"{len(library.skills)} active skills ({len(families)} families; {len(rulings)} by name), "
        f"{len(lost)} goals lost {sorted(lost)[:5]}; "
        f"{kept:.1%} pass the gate anew, {at_once:.1%} in the first new world; "
        f"{sum(bare)} of {len(bare)} from an empty inventory",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[100, 101])
    parser.add_argument("--iterations", type=int, default=1600)
    parser.add_argument("--grow", type=int, default=1400, help="items to add to the overworld")
    given = parser.parse_args()
    for seed in given.seeds:
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(scratch), seed, given.iterations, given.grow)


if __name__ == "__main__":
    main()
