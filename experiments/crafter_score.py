"""The Crafter score of the built-in learner, which is given no recipe.

    python experiments/crafter_score.py

It learns for a few lives, each a new world that starts with the knowledge of the last. Then that
knowledge is frozen, and it plays fresh episodes that end at the first death. Its curriculum and
coder still run. It sees symbols, not pixels, and acts through the Bot's controllers.
"""

import argparse
import math
import statistics
import tempfile
from collections import Counter
from pathlib import Path

import voyager_lite as vl
from voyager_lite.curriculum import Frontier
from voyager_lite.learner import Learner
from voyager_lite.memory import Facts
from voyager_lite.records import Goal, Task
from voyager_lite.roles import Knowledge, Situation
from voyager_lite.sandbox import Sandbox
from voyager_lite.store.exports import read_knowledge
from voyager_lite.wiring.worlds import WorldEnvironment
from voyager_lite.world import load_rules

EPISODE_TICKS = 10_000
#: Crafter's meters empty in 180 ticks, so the roles are asked afresh this often.
ATTEMPT_TICKS = 30


def learn(folder: Path, lives: int) -> tuple[Knowledge, int]:
    library, ticks = [], 0
    for life in range(lives):
        run = vl.learn(
            folder / str(life),
            rules="crafter",
            seed=life,
            iterations=60,
            ticks=300,
            library=library,
        )
        library, ticks = [run.folder], ticks + run.ticks + run.rehearsal_ticks
    return read_knowledge(library[0]), ticks


def episode(
    learned: Knowledge, environment: WorldEnvironment, seed: int
) -> tuple[dict[str, bool], int]:
    facts, life = Facts(), environment.start(seed)
    facts.adopt(learned.facts.entries, learned.facts.things)
    knowledge = Knowledge(facts, learned.library)
    for iteration in range(1, EPISODE_TICKS):
        # It notices what it sees and holds, but no event reaches its facts.
        facts.absorb(life.observation, (), iteration)
        situation = Situation(seed, iteration, life.observation, knowledge)
        task = Frontier().propose(situation) or Task(Goal("reach", "layer_0"))
        outcome = life.perform(Learner().write(task, situation), knowledge.library)
        seen = outcome.after
        if not outcome.ticks:
            life.world.step(0)
            life.observation = life.world.observe()
        died = not next(iter(seen.meters.values()))[0]
        if died or seen.tick + ATTEMPT_TICKS >= EPISODE_TICKS or all(seen.achievements.values()):
            break
    return seen.achievements, seen.tick


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--lives", type=int, default=20)
    parser.add_argument("--episodes", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=1000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        learned, ticks = learn(Path(folder), options.lives)
    rules, unlocked, lengths = load_rules("crafter"), Counter(), []
    with Sandbox() as sandbox:
        environment = WorldEnvironment(rules, "feedback", ATTEMPT_TICKS, sandbox)
        for seed in range(options.first_seed, options.first_seed + options.episodes):
            achievements, length = episode(learned, environment, seed)
            unlocked.update({name: int(done) for name, done in achievements.items()})
            lengths.append(length)
    rates = {name: 100 * count / options.episodes for name, count in unlocked.items()}
    print(", ".join(f"{name} {rate:.0f}%" for name, rate in rates.items()))
    score = math.exp(statistics.mean(map(math.log1p, rates.values()))) - 1
    print(f"Score {score:.1f}; median episode {statistics.median(lengths):.0f} ticks; ", end="")
    print(f"learned in {ticks:,} ticks, rehearsals included.")


if __name__ == "__main__":
    main()
