"""What holds for every tick, under any rulebook."""

import os
import subprocess
import sys

import numpy as np
import pytest

from tests.world.engine import romp
from voyager_lite.world import World, load_rules
from voyager_lite.world.engine.layout import BLOCK_BITS, COUNT, PLAYER, WINDOW

BUILT_IN = ["crafter", "overworld"]
#: The widest view and the finest noise that the schema allows, with a creature on most tiles.
EXTREME = """
extends = "crafter"
terrain = [
  { block = "tree", where = { woods = [0.3, inf] } },
  { creature = "skeleton", chance = 0.1 },
  { creature = "cow", chance = 0.5 },
]
world = { view = [15, 15], reach = 4, size = 0 }
fields.woods = { noise = { scale = 0.5 } }
"""
#: The least: its ids are shorter than one row of lanes.
TINY = """
layers = [{ fill = "floor", floor = "floor" }]
world = { view = [3, 3], size = 5 }
meters.health = { max = 5, falls_after = 9 }
blocks.floor = { form = "ground", drops = { dust = 1 } }
"""


def digests_under(variable, rows, ticks, rulebooks):
    command = [sys.executable, "-W", "ignore", romp.__file__, str(rows), str(ticks), *rulebooks]
    return subprocess.check_output(command, env=os.environ | {variable: "1"}, text=True).split()


@pytest.mark.parametrize("rules", BUILT_IN)
def test_nothing_is_made_from_nothing(rules):
    """A count rises only by what this tick's deed gives, and its inputs are paid in full."""
    rules, before, verbs = load_rules(rules), None, set()
    first, last = len(rules.book.meters), len(rules.book.meters) + len(rules.items)
    for tick, (envs, _) in enumerate(romp.romp(rules, 16, 600)):
        states, bags = envs._fleet.states, envs._fleet.bags[:, COUNT, first:last].copy()
        for row in np.flatnonzero(states["tick"] > 0) if tick % 100 else ():
            moved = np.flatnonzero(bags[row] != before[row])
            change = {rules.items[i]: bags[row, i] - before[row, i] for i in moved}
            if states["deed"][row] < 0:
                assert max(change.values(), default=0) <= 0
                continue
            deed = rules.deeds[states["deed"][row]]
            verbs.add(deed.verb)
            assert all(rise <= np.ceil(deed.gives.get(name, 0)) for name, rise in change.items())
            for need in (need for need in deed.needs if need.role == "input"):
                refund = sum(deed.gives.get(name, 0) for name in need.names)
                assert -sum(change.get(name, 0) for name in need.names) >= need.count - refund
        assert 0 <= bags.min() <= bags.max() <= rules.book.world.stack
        before = bags
    assert {"mine", "craft", "place", "attack"} <= verbs


@pytest.mark.parametrize("rules", BUILT_IN)
def test_the_map_and_the_list_of_creatures_agree(rules):
    for envs, _ in romp.romp(rules, 8, 500):
        for state in envs._fleet.states:
            creatures = state["creatures"][: state["n_creatures"]]
            expected = np.zeros((WINDOW, WINDOW), np.uint16)
            np.add.at(expected, (creatures["y"], creatures["x"]), creatures["kind"].astype("u2"))
            expected[state["y"], state["x"]] += PLAYER
            assert np.array_equal(state["cells"] >> BLOCK_BITS, expected.ravel())


def test_no_index_is_out_of_range(tmp_path):
    rulebooks = [*BUILT_IN]
    for name, text in {"extreme": EXTREME, "tiny": TINY}.items():
        (tmp_path / f"{name}.toml").write_text(text)
        rulebooks.append(str(tmp_path / f"{name}.toml"))
    checked = digests_under("NUMBA_BOUNDSCHECK", 32, 1500, rulebooks)
    assert checked == [romp.digest(rules, 32, 1500) for rules in rulebooks]


def test_the_interpreter_plays_the_same_world_as_the_compiler():
    interpreted = digests_under("NUMBA_DISABLE_JIT", 2, 120, BUILT_IN)
    assert interpreted == [romp.digest(rules, 2, 120) for rules in BUILT_IN]


def test_edits_outlast_a_long_journey(tmp_path):
    path = tmp_path / "dusty.toml"
    path.write_text(
        TINY.replace("size = 5", "size = 0").replace("} }", '}, leaves = "swept" }')
        + 'blocks.swept = { form = "ground" }'
    )
    world = World(path)
    east, west, do = (world.rules.action_ids[name] for name in ("move_right", "move_left", "do"))
    world.replay([east, do] * 3000 + [west] * 3000)
    assert world.survey(2, 0, 3000, 1).tolist() == [[world.rules.thing_ids["swept"]] * 3000]
