"""Draw the streams of the suite v1: python -m experiments.draw_suite

They were drawn at random, from the names and groups of the families alone. This prints the
[dev] and [test] tables of voyager_lite/benchmark/v1.toml.
"""

import json
import random
import textwrap
from dataclasses import dataclass

from voyager_lite.benchmark.suite import MIXED, group_of
from voyager_lite.world.challenges.catalogue import GROUPS, builtin_names, family

#: By group: the families that only `test` has.
HELD_OUT = {"routes": 2, "land": 1, "fights": 1, "machines": 2}
QUICK_FAMILIES = 2


@dataclass(frozen=True)
class Shape:
    """How a stream is made up. Single rooms are of every level up to `levels`."""

    levels: int
    #: How many dungeons each group has for each of its single rooms, and how many mix the groups.
    dungeons_per_room: float
    mixed: int
    #: The most rooms in a dungeon, and how often one is of each level, from level 1 up.
    longest: int
    odds: tuple[int, ...]


FULL, QUICK = Shape(5, 1, 40, 4, (3, 2, 1)), Shape(3, 0.5, 6, 3, (2, 1))


def dungeons(rng, families, count, shape, taken):
    """Chains of different families, which no stream in `taken` has."""
    lines, is_mixed = [], len({family(name).group for name in families}) > 1
    while len(lines) < count:
        names = rng.sample(families, min(len(families), rng.randint(2, shape.longest)))
        levels = rng.choices(range(1, len(shape.odds) + 1), shape.odds, k=len(names))
        line = "+".join(f"{name}:{level}" for name, level in zip(names, levels, strict=True))
        if line not in taken and (group_of(line) == MIXED) == is_mixed:
            taken.add(line)
            lines.append(line)
    return lines


def stream(rng, groups, shape, taken):
    """Every family at every level, each group's dungeons and the mixed ones, in random order."""
    lines = dungeons(rng, [name for names in groups for name in names], shape.mixed, shape, taken)
    for names in groups:
        rooms = [f"{name}:{level}" for name in names for level in range(1, shape.levels + 1)]
        lines += rooms + dungeons(
            rng, names, int(shape.dungeons_per_room * len(rooms)), shape, taken
        )
    return rng.sample(lines, len(lines))


def listed(key, lines):
    text = textwrap.fill(json.dumps(lines)[1:-1] + ",", 96)
    return f"{key} = [\n{textwrap.indent(text, '    ')}\n]"


def main():
    rng, taken = random.Random("v1"), set()
    groups = {g: [name for name in builtin_names() if family(name).group == g] for g in GROUPS}
    groups = {group: rng.sample(names, len(names)) for group, names in groups.items()}
    dev = {group: names[HELD_OUT[group] :] for group, names in groups.items()}
    for split, first_seed, by_group in (("dev", 0, dev), ("test", 10_000, groups)):
        few = [rng.sample(names, QUICK_FAMILIES) for names in by_group.values()]
        print(f"\n[{split}]\nfirst_seed = {first_seed}")
        print(listed("challenges", stream(rng, by_group.values(), FULL, taken)))
        print(listed("quick", stream(rng, few, QUICK, set())))


if __name__ == "__main__":
    main()
