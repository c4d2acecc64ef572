"""Measure the overworld: how rare its ores are, how near its plants and animals, how deadly it is.

Run: python experiments/overworld_survey.py
"""

from collections import Counter
from contextlib import suppress

import numpy as np
from scipy import ndimage

from voyager_lite.errors import AttemptOver
from voyager_lite.world import World, load_rules

RULES = load_rules("overworld")
SEEDS = range(100, 200)
SIDE = 200
ARMOUR = ["iron_chestplate", "iron_leggings"]


def report_veins() -> None:
    for layer in range(1, len(RULES.book.layers)):
        maps = [World(RULES, seed).survey(0, 0, SIDE, SIDE, layer) for seed in SEEDS]
        for number, name in enumerate(RULES.blocks):
            if name.endswith("_ore") and (blocks := sum((m == number).sum() for m in maps)):
                veins = sum(ndimage.label(m == number, np.ones((3, 3)))[1] for m in maps)
                tiles = len(maps) * SIDE**2 // veins
                print(f"layer {layer}: {name}, a vein of {blocks / veins:.1f} in {tiles} tiles")


def report_walks() -> None:
    met: Counter[str] = Counter()
    for seed in SEEDS:
        world = World(RULES, seed, {"stone_pickaxe": 5})
        with suppress(AttemptOver), world.attempt(1000):
            world.bot.goto(500, 0)
        met.update({sighting.name for sighting in world.observe().seen})
    painted = {s.block or s.creature for s in RULES.book.terrain if not s.biome and 0 in s.layers}
    rare = {name: met[name] for name in sorted(filter(None, painted)) if met[name] < 90}
    print(f"of {len(painted)} surface things, met on under 90 of {len(SEEDS)} walks: {rare}")


def count_deaths(layer: int, ticks: int, kit: list[str]) -> int:
    deaths = 0
    for seed in SEEDS:
        world = World(RULES, seed, dict.fromkeys(kit, 9), layer)
        try:
            with world.attempt(2 * ticks):
                for item in kit:
                    world.bot.equip(item)
                world.bot.explore(ticks=ticks)
        except AttemptOver:
            deaths += 1
    return deaths


def report_deaths() -> None:
    for layer, ticks, kit in [
        (0, 2400, []),
        (0, 2400, ["stone_sword"]),
        (3, 1000, ["iron_pickaxe"]),
        (3, 1000, ["iron_pickaxe", "iron_sword", *ARMOUR]),
    ]:
        deaths = count_deaths(layer, ticks, kit)
        print(f"layer {layer}, {ticks} ticks, {kit}: {deaths} of {len(SEEDS)} die")


if __name__ == "__main__":
    report_veins()
    report_walks()
    report_deaths()
