"""Interrupt runs and resume them: `python -m experiments.crashes [--kills 200] [--cuts 25]`.

For `learn` and `solve`, with the built-in learner and with a scripted model on loopback: a short
run is killed at every write boundary in turn, and full runs at random moments, many to a run.
A short run is also resumed after simulated power cuts, and from copies made while it was live.
Any difference from the uninterrupted run stops the script. It needs `fork`, and git for `fsck`.
"""

import argparse
import logging
import random
import tempfile
from pathlib import Path

import voyager_lite as vl
from tests import standin
from tests.crashes import Victim, check_against, kill_at_boundaries
from tests.llm.server import Server
from tests.power_cuts import cut_and_copy

BRIEFS = Path(__file__).parents[1] / "curriculum"


def kill_at_random(root: Path, settings: dict, kills: int) -> int:
    """Kill runs until that has been done often enough. Returns how many runs it took."""
    chance, runs = random.Random(0), 0
    while kills > 0:
        runs += 1
        seeded = settings | {"seed": 100 + runs}
        straight, victim = (Victim(root / f"{name}-{runs}", seeded) for name in ("whole", "killed"))
        straight.run()
        # Some kills fall in the start-up, and most in the work that follows it.
        longest = 0.7 + straight.seconds / 15
        while victim.run(after=chance.uniform(0, longest)):
            kills -= 1
            if not kills:
                victim.run()
                break
        check_against(victim.folder, straight.folder)
    return runs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200, help="random kills, over all four cases")
    parser.add_argument("--sample", type=int, help="boundaries to try in each case; default: all")
    parser.add_argument("--cuts", type=int, default=25, help="power cuts, and copies, in each case")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)  # each resume would list the files that it wrote again
    with tempfile.TemporaryDirectory() as scratch, Server() as server:
        server.script = standin.SCRIPT
        model = {"model": "openai/gpt-4o", "api_base": server.url, "stall": 0}
        # Forked children inherit what this loads.
        vl.solve("stick", run=Path(scratch, "warm-up"), iterations=1, **model)
        cases = {
            "learn": ({"iterations": 2}, {}),
            "solve": ({"goals": "dirt"}, {"brief": BRIEFS / "hundred.md"}),
            "learn, model": ({"iterations": 2, **model}, model),
            "solve, model": (
                {"goals": "oak log", **model},
                {"brief": BRIEFS / "camp.txt", **model},
            ),
        }
        for number, (name, (short, full)) in enumerate(cases.items()):
            root, kills = Path(scratch, str(number)), arguments.kills // len(cases)
            boundaries = kill_at_boundaries(root, short, arguments.sample)
            runs = kill_at_random(root, full, kills)
            longer = {"goals": "wooden pickaxe"} if "goals" in short else {"iterations": 8}
            cut_and_copy(root, short | longer, arguments.cuts)
            print(
                f"{name}: {boundaries} boundaries, {kills} random kills in {runs} full runs, "
                f"{arguments.cuts} power cuts and {arguments.cuts} copies: "
                "all equal to the uninterrupted run",
                flush=True,
            )
        server.shutdown()


if __name__ == "__main__":
    main()
