"""Draw the built-in streams of challenges: python -m experiments.draw_streams

They are drawn blind, from the names of the families alone. Drawing them again after a family is
added changes them, and so every figure that was measured on them.
"""

import random
from collections import Counter
from pathlib import Path

from voyager_lite.world.challenges import streams
from voyager_lite.world.challenges.catalogue import builtin_names

SINGLE_ROOMS, DUNGEONS = 100, 100
#: How often each level is drawn, from level 1 up.
SINGLE_LEVELS, DUNGEON_LEVELS = (4, 3, 2, 1, 1), (3, 2, 1)
MOST_SHARE = 0.08


def mixed(rng: random.Random) -> list[str]:
    """Each family is given a weight of 1 to 3, so that some recur more than others."""
    names = builtin_names()
    weights = [1 + number % 3 for number in rng.sample(range(len(names)), len(names))]
    while True:
        lengths = [1] * SINGLE_ROOMS + [rng.randint(2, 4) for _ in range(DUNGEONS)]
        families = rng.choices(names, weights, k=sum(lengths))
        if max(Counter(families).values()) <= MOST_SHARE * len(families):
            break
    lines = []
    for length in rng.sample(lengths, len(lengths)):
        odds = SINGLE_LEVELS if length == 1 else DUNGEON_LEVELS
        levels = rng.choices(range(1, len(odds) + 1), odds, k=length)
        lines.append("+".join(f"{families.pop()}:{level}" for level in levels))
    return lines


def main() -> None:
    drawn = {
        "mixed": ("Single rooms and dungeons, in which families recur.", mixed(random.Random(0))),
        "distinct": ("One room of each family.", [f"{name}:2" for name in builtin_names()]),
    }
    for name, (title, lines) in drawn.items():
        path = Path(streams.__file__).with_name(f"{name}.txt")
        path.write_text("\n".join([f"# {title}", *lines, ""]), encoding="utf-8")


if __name__ == "__main__":
    main()
