"""What each switch of docs/knowledge.md changes in a run of the built-in learner.

python experiments/knowledge_switches.py [--seeds 100 108] [--iterations 160]
"""

import argparse
import statistics
import tempfile
from pathlib import Path

import voyager_lite as vl
from voyager_lite.memory.ladder import cause_of

SWITCHES: dict[str, dict[str, bool]] = {
    "default": {},
    "lessons = false": {"lessons": False},
    "light_loop = false": {"light_loop": False},
    "agenda = true": {"agenda": True},
}


def figures(
    folder: Path, seed: int, iterations: int, switches: dict[str, bool]
) -> dict[str, float]:
    run = vl.learn(folder, seed=seed, iterations=iterations, **switches)
    with vl.Journal(folder) as journal:
        entries, capabilities = journal.entries(), journal.knowledge().capabilities.values()
    passed = [each for each in capabilities if each.evidence.passes]
    return {
        "items": len(run.items),
        "last milestone": list(run.milestones.values())[-1] or iterations,
        "calling %": 100 * run.skills_calling_skills / run.skills,
        "deaths": sum(cause_of(entry.attempt.outcome) == "died" for entry in entries),
        "replays": sum(entry.light for entry in entries),
        "weak": sum(not each.trusted for each in passed),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs=2, default=[100, 108], metavar=("FIRST", "END"))
    parser.add_argument("--iterations", type=int, default=160)
    given = parser.parse_args()
    for name, switches in SWITCHES.items():
        with tempfile.TemporaryDirectory() as scratch:
            rows = [
                figures(Path(scratch, str(seed)), seed, given.iterations, switches)
                for seed in range(*given.seeds)
            ]
        means = (f"{key} {statistics.mean(row[key] for row in rows):.1f}" for key in rows[0])
        print(f"{name:20} {', '.join(means)}", flush=True)


if __name__ == "__main__":
    main()
