"""Step 1: the built-in learner's runs, which give the training data and the scored library."""

from dataclasses import replace
from pathlib import Path

import voyager_lite as vl
from voyager_lite.skills_lib import Library
from voyager_lite.store.exports import export, read_knowledge

TRAINING_SEEDS, LIBRARY_SEED = range(0, 16, 2), 100


def play(out: Path) -> None:
    """Play pairs of runs. The first must discover each recipe, and the second is given them."""
    vl.learn(out / "library", seed=LIBRARY_SEED)
    for seed in TRAINING_SEEDS:
        first = vl.learn(out / "runs" / str(seed), seed=seed)
        facts = out / "facts" / str(seed)
        export(replace(read_knowledge(first.folder), library=Library()), facts, force=True)
        vl.learn(out / "runs" / str(seed + 1), seed=seed + 1, library=facts)
