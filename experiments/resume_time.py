"""How long resuming takes, against the length of the run: `python -m experiments.resume_time`.

The overworld is used up long before 1,600 iterations, so both runs are in a grown rulebook. Each
timing is of the whole command, from the start of Python until a run with nothing left to do exits.
"""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import voyager_lite as vl

COMMAND = (sys.executable, "-m", "voyager_lite")
GROWN_BY, LENGTHS, REPEATS = 1500, (10, 1600), 7


def timed(folder: Path) -> tuple[float, float]:
    """Seconds by the clock, and of CPU."""

    def now() -> tuple[float, float]:
        return time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    clock, cpu = now()
    subprocess.run([*COMMAND, "resume", folder], check=True, capture_output=True)
    return now()[0] - clock, now()[1] - cpu


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        rules = Path(scratch, "grown.toml")
        grow = [*COMMAND, "rules", "generate", "--grow", str(GROWN_BY)]
        rules.write_bytes(subprocess.check_output(grow))
        runs = [
            vl.learn(Path(scratch, str(n)), rules=rules, seed=100, iterations=n) for n in LENGTHS
        ]
        rounds = [[timed(run.folder) for run in runs] for _ in range(REPEATS)]
        for run, times in zip(runs, zip(*rounds, strict=True), strict=True):
            clock, cpu = map(statistics.median, zip(*times, strict=True))
            print(
                f"{run.iterations} iterations, {run.skills} skills: {clock:.2f} s ({cpu:.2f} CPU)"
            )


if __name__ == "__main__":
    main()
