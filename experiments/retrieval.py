"""Top-5 retrieval on reworded tasks, and the time of a search among 10,000 skills.

    python experiments/retrieval.py [--part test|tune] [--run DIR] [--misses]

The library is what the built-in learner has when nothing is left to learn in the overworld.
"""

import argparse
import random
import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import voyager_lite as vl
from voyager_lite.skills_lib import Library

QUERIES = Path(__file__).with_name("retrieval_queries.tsv")


def learned(run: Path | None) -> Library:
    with tempfile.TemporaryDirectory() as scratch:
        folder = run or vl.learn(Path(scratch, "run"), seed=0, iterations=1600).folder
        with vl.Journal(folder) as journal:
            return journal.knowledge().library


def padded(library: Library, size: int) -> Library:
    """With copies under made-up names, which keep the real words as common as they were."""
    skills, dice = dict(library.named), random.Random(0)
    real = list(skills.values())
    while len(skills) < size:
        skill, word = dice.choice(real), "".join(dice.choices("aeioubdgklmnprstvz", k=7))
        name = f"{skill.name}_{word}"
        skills[name] = replace(skill, name=name, description=f"{skill.description} {word}")
    return Library(skills)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=("test", "tune"), default="test")
    parser.add_argument("--run", type=Path, help="use this run's library")
    parser.add_argument("--misses", action="store_true", help="print each miss")
    given = parser.parse_args()
    library = learned(given.run)
    rows = (line.split("\t") for line in QUERIES.read_text(encoding="utf-8").splitlines())
    asked = [row[1:] for row in rows if row[0] == given.part]
    cases = [(skill, query) for skill, query in asked if skill in library.named]
    first = top = 0
    for skill, query in cases:
        found = [each.name for each in library.search(query, 5)]
        first, top = first + (found[:1] == [skill]), top + (skill in found)
        if given.misses and skill not in found:
            print(f"{query!r}: wanted {skill}, found {', '.join(found)}")
    print(f"{len(library.named)} skills; {len(asked) - len(cases)} queries name one that is absent")
    print(f"top-5 {top}/{len(cases)} = {top / len(cases):.1%}; top-1 {first / len(cases):.1%}")

    large = padded(library, 10_000)
    start = time.process_time()
    large.search("")
    built, times = time.process_time() - start, []
    for _, query in cases:
        start = time.process_time()
        large.search(query, 5)
        times.append(1000 * (time.process_time() - start))
    print(
        f"10,000 skills: median {statistics.median(times):.1f} ms, slowest {max(times):.1f} ms "
        f"of CPU a search, after {built:.2f} s to build the index"
    )


if __name__ == "__main__":
    main()
