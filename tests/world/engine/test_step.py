"""What holds for every tick, under any rulebook."""

import math
import os
import subprocess
import sys

import numpy as np
import pytest

from tests.chance import examples
from tests.world.engine import romp
from tests.world.invented import invented
from voyager_lite.world import World, load_rules
from voyager_lite.world.engine.layout import BLOCK_BITS, COUNT, PLAYER, WINDOW
from voyager_lite.world.rules.generate import generate
from voyager_lite.world.rules.load import read_rulebook, to_toml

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


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    """Files: a variant of the overworld, the two extremes, and some rulebooks made up at random."""
    folder = tmp_path_factory.mktemp("rules")
    variant = generate(read_rulebook("overworld"), rename=True, rewire=True, grow=50)
    for name, text in {"variant": to_toml(variant), "extreme": EXTREME, "tiny": TINY}.items():
        (folder / f"{name}.toml").write_text(text, encoding="utf-8")
    for number, dice in enumerate(examples(30)):
        invented(dice, folder / f"invented_{number}.toml")
    return sorted(map(str, folder.iterdir()))


def check_tick(rules, before, after, deed, heat):
    """`before` and `after` are counts by item, and `heat` is the fuel's, at the same two times."""
    change = {name: after[name] - before[name] for name in after if after[name] != before[name]}
    assert all(rise <= math.ceil(deed.gives.get(name, 0)) for name, rise in change.items())
    # As much as can have been spent, if the deed gave all that it could.
    spent = {name: math.ceil(deed.gives.get(name, 0)) - change.get(name, 0) for name in after}
    inputs = [need for need in deed.needs if need.role == "input"]
    for need in (need for need in deed.needs if need.role in ("input", "tool")):
        assert sum(before[name] for name in need.names) >= need.count
    assert all(sum(spent[name] for name in need.names) >= need.count for need in inputs)
    lit = deed.verb == "smelt" and heat[0] == 0
    paid = {*deed.names_of("input"), *deed.names_of("fuel")}
    assert sum(spent[name] for name in paid) >= sum(need.count for need in inputs) + lit
    if lit:
        assert heat[1] + 1 in [rules.book.items[name].fuel for name in deed.names_of("fuel")]
    else:
        assert heat[1] == heat[0] - (deed.verb == "smelt")


def audit(rules, rows, ticks):
    """Check the accounts of every tick of a romp, and return the verbs that were done."""
    rules, earlier, verbs = load_rules(rules), None, set()
    first, last = len(rules.book.meters), len(rules.book.meters) + len(rules.items)
    for tick, (envs, _) in enumerate(romp.romp(rules, rows, ticks)):
        states, bags = envs._batch.states.copy(), envs._batch.bags[:, COUNT].copy()
        assert 0 <= bags.min() <= bags[:, first:last].max() <= rules.book.world.stack
        for row in np.flatnonzero(states["tick"] > 0) if tick % 100 else ():
            counts = [each[row, first:last] for each in (earlier[1], bags)]
            if states["deed"][row] < 0:
                assert (counts[1] <= counts[0]).all()
                continue
            deed = rules.deeds[states["deed"][row]]
            verbs.add(deed.verb)
            before, after = (dict(zip(rules.items, c.tolist(), strict=True)) for c in counts)
            check_tick(rules, before, after, deed, (earlier[0]["heat"][row], states["heat"][row]))
        earlier = states, bags
    return verbs


@pytest.mark.parametrize("rules", BUILT_IN)
def test_nothing_is_made_from_nothing(rules):
    """A count rises only by what this tick's deed gives, and its inputs and fuel are paid."""
    assert {"mine", "craft", "place", "attack"} <= audit(rules, 16, 600)


def test_a_smelt_can_burn_the_last_spare_one_of_its_input(tmp_path):
    path = tmp_path / "logs_burn.toml"
    path.write_text('extends = "overworld"\nitems.oak_log.fuel = 1')
    world = World(path, inventory={"oak_log": 2, "furnace": 1})
    world.bot.place("furnace")
    world.bot.smelt("charcoal")
    assert world.bot.inventory() == {"charcoal": 1}


def test_nothing_is_made_from_nothing_under_generated_rules(generated):
    verbs = set().union(*(audit(rules, 8, 300) for rules in generated))
    assert {"mine", "attack", "craft", "smelt", "place", "use", "eat", "equip"} <= verbs


def test_the_map_and_the_list_of_creatures_agree(generated):
    for rules in (*BUILT_IN, *generated):
        for envs, _ in romp.romp(rules, *((8, 500) if rules in BUILT_IN else (2, 200))):
            for state in envs._batch.states:
                found = state["creatures"][: state["n_creatures"]]
                expected = np.zeros((WINDOW, WINDOW), np.uint16)
                np.add.at(expected, (found["y"], found["x"]), found["kind"].astype("u2"))
                expected[state["y"], state["x"]] += PLAYER
                assert np.array_equal(state["cells"] >> BLOCK_BITS, expected.ravel()), rules


def test_no_index_is_out_of_range(generated):
    rulebooks = [*BUILT_IN, *generated]
    checked = digests_under("NUMBA_BOUNDSCHECK", 32, 1000, rulebooks)
    assert checked == [romp.digest(rules, 32, 1000) for rules in rulebooks]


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
