import copy
import os
import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from voyager_lite import BadInput, World
from voyager_lite.records import Sighting


def travelled(seed=3) -> World:
    world = World(seed=seed, inventory={"diamond_pickaxe": 1, "diamond_sword": 1})
    for layer in (1, 0):
        world.bot.explore(layer=layer, ticks=400)
    return world


def test_recorded_actions_replay_to_the_same_world_and_the_same_sightings():
    world = travelled()
    again = World(seed=3, inventory={"diamond_pickaxe": 1, "diamond_sword": 1})
    again.replay(world.actions)
    assert again.digest() == world.digest() != World(seed=3).digest()
    assert again.observe() == world.observe()


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda world: pickle.loads(pickle.dumps(world))])
def test_a_copy_goes_on_exactly_as_the_original(clone):
    world = travelled()
    other = clone(world)
    for each in (world, other):
        each.bot.goto(0, 0, layer=1)
    assert other.digest() == world.digest() and other.actions == world.actions


def test_no_edit_is_lost_however_far_the_player_goes():
    world = World(seed=3, inventory={"diamond_pickaxe": 2, "diamond_sword": 1}, layer=1)
    world.bot.explore(ticks=50)
    before = world.survey(-20, -20, 40, 40, layer=1)
    assert (before != World(seed=3).survey(-20, -20, 40, 40, layer=1)).any()
    world.bot.goto(0, 0, layer=0)
    world.bot.explore(ticks=100, direction="north")
    dug = world.survey(-20, -20, 40, 40, layer=1)
    world.bot.explore(layer=1, ticks=1500, direction="north")
    assert (world.survey(-20, -20, 40, 40, layer=1) == dug).all()
    assert len(world.body.archive) > 16


def test_a_snapshot_of_something_else_is_refused_and_changes_nothing():
    world = travelled()
    before = world.digest()
    for snapshot in (b"", b"PK", World("crafter").snapshot()):
        with pytest.raises(BadInput, match="snapshot"):
            world.restore(snapshot)
    assert world.digest() == before


@pytest.mark.parametrize("action", [-1, 10**6, 1.5, "do"])
def test_an_action_out_of_range_is_an_error(action):
    with pytest.raises(BadInput, match="action"):
        World().step(action)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"inventory": {"oak_lgo": 1}}, "oak_log"),
        ({"inventory": {"oak_log": -1}}, "count"),
        ({"layer": 9}, "layers"),
        ({"hints": "all"}, "hints"),
    ],
)
def test_a_bad_start_names_its_cause(options, cause):
    with pytest.raises(BadInput, match=cause):
        World(**options)


def test_fixed_actions_give_one_digest_whatever_the_process_and_whoever_looks():
    script = """
import numpy as np, voyager_lite as vl
world = vl.World(seed=42)
for action in np.random.default_rng(0).integers(0, 6, 500):
    world.step(action)
print(world.digest())
"""
    world = World(seed=42)
    for action in np.random.default_rng(0).integers(0, 6, 500):
        world.step(action)
        world.observe(), world.survey(0, 0, 30, 30)
    for hash_seed in "12":
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        printed = subprocess.check_output(
            [sys.executable, "-c", script], env=environment, text=True
        )
        assert printed.strip() == world.digest()


def test_a_world_takes_names_as_people_type_them():
    world = World("Overworld", inventory={"Oak Logs": 2, "minecraft:oak_log": 1}, hints="Book")
    world.bot.craft("Oak Planks", np.int64(4))
    assert (world.bot.inventory(), world.hints) == ({"oak_log": 2, "oak_planks": 4}, "book")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: World(seed=1.5), "seed must be a whole number"),
        (lambda: World(inventory=["stick"]), "dict of names and counts"),
        (lambda: World(inventory={3: 1}), "3 is not an item"),
        (lambda: World("x" * 5000), "neither a file nor"),
        (lambda: World().survey(0, 0, 9, 9, layer=99), "layers are 0 to"),
        (lambda: World().survey(0, 0, 10**6, 10**6), "A survey has"),
    ],
)
def test_an_odd_argument_is_refused_by_name(call, message):
    with pytest.raises(BadInput, match=message):
        call()


def test_an_item_and_a_creature_of_one_name_keep_their_own_marks():
    seen = World(inventory={"arrow": 1, "chicken": 1}).observe()
    nearby = tuple(Sighting(name, "creature", 1, 0, 0, 0) for name in ("arrow", "chicken"))
    lines = dict(line.split(": ") for line in str(replace(seen, nearby=nearby)).splitlines())
    assert set(lines["Inventory"].split(", ")) == {"1 arrow", "1 chicken [food]"}
    assert lines["In view (nearest offset)"] == "1 arrow [hostile] (+0, +0), 1 chicken (+0, +0)"
