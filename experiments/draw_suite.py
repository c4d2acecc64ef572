"""Draw the streams of the suite v1: python -m experiments.draw_suite

They were drawn once and blind, from the names and groups of the families alone. This prints the
[dev] and [test] tables of voyager_lite/benchmark/v1.toml.
"""

import json
import random
import textwrap

from voyager_lite.world.challenges.catalogue import GROUPS, builtin_names, family

#: By group: the families that only `test` has.
HELD_OUT = {"routes": 2, "land": 1, "fights": 1, "machines": 2}
DUNGEONS, QUICK_DUNGEONS, QUICK_FAMILIES = 40, 10, 2
#: How often a dungeon's room is of each level, from level 1 up.
DUNGEON_LEVELS, QUICK_DUNGEON_LEVELS = (3, 2, 1), (2, 1)


def stream(rng, families, levels, dungeons, odds, longest, taken):
    """Every family at every level, and dungeons that no stream in `taken` has, in random order."""
    lines = [f"{name}:{level}" for name in families for level in range(1, levels + 1)]
    wanted = len(lines) + dungeons
    while len(lines) < wanted:
        names = rng.sample(families, rng.randint(2, longest))
        drawn = rng.choices(range(1, len(odds) + 1), odds, k=len(names))
        line = "+".join(f"{name}:{level}" for name, level in zip(names, drawn, strict=True))
        if line not in taken:
            taken.add(line)
            lines.append(line)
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
        every = [name for names in by_group.values() for name in names]
        few = [name for names in by_group.values() for name in rng.sample(names, QUICK_FAMILIES)]
        print(f"\n[{split}]\nfirst_seed = {first_seed}")
        print(listed("challenges", stream(rng, every, 5, DUNGEONS, DUNGEON_LEVELS, 4, taken)))
        print(listed("quick", stream(rng, few, 3, QUICK_DUNGEONS, QUICK_DUNGEON_LEVELS, 3, taken)))


if __name__ == "__main__":
    main()
