import json
import zlib
from pathlib import Path

import numpy as np
import pytest

from voyager_lite.world import World, load_rules

REFERENCE = Path(__file__).parents[4] / "shared" / "reference" / "crafter.json"
ORES = {"coal", "iron", "diamond"}


def test_crafters_terrain_mix_matches_the_real_one():
    if not REFERENCE.exists():
        pytest.skip("../shared/reference/crafter.json is absent")
    rules = load_rules("crafter")
    maps = np.array([World(rules, seed).survey(0, 0, 64, 64) for seed in range(1000, 1600)])
    for name, percent in json.loads(REFERENCE.read_text())["tile_percent_600_worlds"].items():
        share = 100 * np.mean(maps == rules.thing_ids[name])
        assert share == pytest.approx(percent, rel=0.25 if name in ORES else 0.1), name


@pytest.mark.parametrize("corner", [0, -500, 10**8])
def test_noise_has_no_seams_between_chunks_even_far_away(corner):
    changes = np.zeros((2, 12))
    for seed in range(30):
        x = y = corner // 12 * 12 + 120
        blocks = World("overworld", seed).survey(x, y, 97, 97, layer=1)
        for axis, grid in enumerate((blocks, blocks.T)):
            changes[axis] += (grid[1:] != grid[:-1]).mean(axis=1).reshape(8, 12).sum(axis=0)
    assert changes.max() < 1.15 * changes.min()


def test_terrain_does_not_depend_on_the_order_in_which_it_is_seen():
    world, other = World("overworld", 3), World("overworld", 3)
    other.survey(900, -900, 50, 50, layer=2)
    assert np.array_equal(world.survey(40, 40, 60, 60)[7:, 5:], other.survey(45, 47, 55, 53))


@pytest.mark.parametrize(("name", "checksum"), [("crafter", 0xFD4E9D74), ("overworld", 0xDDF93ADD)])
def test_terrain_is_that_of_the_released_version_on_which_stored_runs_depend(name, checksum):
    rules = load_rules(name)
    maps = [
        World(rules, seed).survey(-70, -70, 140, 140, layer=layer)
        for seed in range(5)
        for layer in range(len(rules.book.layers))
    ]
    assert zlib.crc32(np.array(maps, np.int64)) == checksum
