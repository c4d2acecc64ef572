import json
import os
import subprocess
import sys
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

import voyager_lite as vl
from tests.world.engine.board import Board, lawn
from voyager_lite.envs.game import OBSERVATIONS

OVERWORLD, CRAFTER = "VoyagerLite/Overworld-v0", "VoyagerLite/Crafter-v0"
REFERENCE = Path(__file__).parents[3] / "shared" / "reference" / "crafter.json"


def on(drawing, bag=None, **options):
    """An environment that stands at a board, and its observation."""
    env = gym.make(CRAFTER, rules=lawn(), **options).unwrapped
    return env, env.restore(Board(drawing, **(bag or {})).world.snapshot())


def test_a_seed_starts_in_that_world_and_the_actions_replay():
    env, world = gym.make(OVERWORLD), vl.World("overworld", seed=42)
    env.reset(seed=42)
    assert env.unwrapped.world.digest() == world.digest()
    for action in [1, 5, 5, 3, 3, 5] * 20:
        env.step(action)
    world.replay(env.unwrapped.world.actions)
    assert (world.tick, world.snapshot()) == (120, env.unwrapped.snapshot())


def test_each_episode_has_a_new_world_and_unseeded_environments_differ():
    envs = [gym.make(CRAFTER), gym.make(CRAFTER)]
    assert len({(env.reset(), env.unwrapped.world.seed)[1] for env in envs * 5}) == 10


def test_names_and_shapes_are_crafters():
    constants = pytest.importorskip("crafter.constants", reason="needs the crafter package")
    env = gym.make(CRAFTER, observation="pixels")
    assert list(env.unwrapped.action_names) == constants.actions
    assert list(env.unwrapped.achievement_names) == constants.achievements
    assert list(env.unwrapped.rules.slots[:16]) == list(constants.items)
    assert (env.observation_space.shape, env.spec.max_episode_steps) == ((64, 64, 3), 10_000)


def test_random_play_matches_crafters_published_rates():
    if not REFERENCE.exists():
        pytest.skip("../shared/reference/crafter.json is absent")
    published, envs = (
        json.loads(REFERENCE.read_text())["random_published"],
        gym.make_vec(CRAFTER, 4096),
    )
    envs.reset(seed=1000)
    envs.action_space.seed(0)
    lengths, unlocked = np.zeros(4096), np.zeros((4096, 22))
    playing = np.ones(4096, bool)
    while playing.any():
        *_, terminated, _, info = envs.step(envs.action_space.sample())
        lengths += playing
        if info:
            unlocked[playing & terminated] = info["achievements"][playing & terminated]
        playing &= ~terminated
    rates = dict(zip(envs.achievement_names, 100 * unlocked.mean(axis=0), strict=True))
    assert rates == pytest.approx(published["rates_percent"], abs=3)
    assert lengths.mean() == pytest.approx(published["mean_length"], rel=0.05)


def test_the_ids_follow_the_published_layout():
    env, ids = on("T... .>.C", {"coal": 3, "food": 5})
    parts = {name: ids[where] for name, where in env.layout.items()}
    blocks, creatures = parts["blocks"].reshape(7, 9), parts["creatures"].reshape(7, 9)
    assert np.argwhere(blocks != env.rules.blocks.index("grass")).tolist() == [[2, 3]]
    assert env.rules.blocks[blocks[2, 3]] == "tree"
    assert np.argwhere(creatures).tolist() == [[3, 6]]
    assert env.rules.creatures[creatures[3, 6]] == "cow"
    assert ids[126:].tolist() == [9, 5, 9, 9, 0, 0, 0, 3, *[0] * 8, 1, 0, 79, 0]


@pytest.mark.parametrize("item", ["oak_log", "diamond_pickaxe", "green_dye"])
def test_one_more_item_changes_only_its_own_entry(item):
    env = gym.make(OVERWORLD).unwrapped
    before, _ = env.reset(seed=0)
    change = env.restore(vl.World("overworld", 0, {item: 1}).snapshot()) - before
    assert change.nonzero()[0].tolist() == [env.layout["items"].start + env.rules.items.index(item)]


def test_one_hot_spreads_the_classes_and_scales_the_quantities():
    (_, ids), (_, vector) = (on("T. >C", {"wood": 3}, observation=o) for o in ("ids", "onehot"))
    blocks, creatures, rest = np.split(vector, [63 * 15, 63 * 20])
    assert np.array_equal(blocks, np.eye(15)[ids[:63]].ravel())
    assert np.array_equal(creatures, np.eye(5)[ids[63:126]].ravel())
    assert rest.tolist() == pytest.approx([*ids[126:142] / 9, 0, 1, 0, 0, 0, 0.79, 1, 0])


@pytest.mark.parametrize("observation", OBSERVATIONS)
@pytest.mark.parametrize("name", [OVERWORLD, CRAFTER])
def test_observations_stay_in_their_space_with_the_fullest_bag(name, observation):
    env = gym.make(name, observation=observation).unwrapped
    env.reset(seed=0)
    rules = env.rules
    env.restore(vl.World(rules, 0, dict.fromkeys(rules.items, rules.book.world.stack)).snapshot())
    for action in np.random.default_rng(0).integers(env.action_space.n, size=300):
        assert env.step(action)[0] in env.observation_space


def test_the_overworld_rewards_each_item_when_first_held():
    env = gym.make(OVERWORLD).unwrapped
    env.restore(vl.World("overworld", 0, {"oak_log": 2}).snapshot())
    steps = [env.step(env.action_names.index("make_oak_planks")) for _ in range(2)]
    assert [step[1] for step in steps] == [1, 0]
    held = np.array(env.achievement_names)[steps[-1][-1]["achievements"]]
    assert sorted(held) == ["oak_log", "oak_planks"]


@pytest.mark.parametrize("goal", ["Wood Sword", "make_wood_sword"])
def test_a_goal_is_the_only_reward_and_ends_the_episode(goal):
    env, _ = on("t>T", goal=goal)
    steps = [env.step(env.action_names.index(a))[1:3] for a in ("do", "make_wood_sword")]
    assert steps == [(0, False), (1, True)]


def test_death_terminates_and_after_a_reset_actions_work():
    env, _ = on(">%")
    assert env.step(2)[1:4] == (pytest.approx(-0.9), True, False)
    env.reset()
    assert env.step(1)[0][env.layout["facing"]] == 0


def test_the_mask_holds_the_actions_that_the_rules_allow():
    def allowed(env):
        return set(np.array(env.action_names)[env.action_masks()])

    always = {"noop", "move_left", "move_right", "move_up", "move_down"}
    assert allowed(on(">#")[0]) == always
    env, _ = on("t>.", {"wood": 2, "energy": 3})
    more = {"do", "sleep", "place_table", "make_wood_pickaxe", "make_wood_sword"}
    assert allowed(env) == always | more
    env.step(env.action_names.index("sleep"))
    assert allowed(env) == {"noop"}


def test_a_masked_action_is_as_good_as_none():
    env = gym.make(OVERWORLD).unwrapped
    env.restore(vl.World("overworld", 0, dict.fromkeys(env.rules.items[::3], 4)).snapshot())
    start, masked = env.snapshot(), np.flatnonzero(~env.action_masks())
    assert 0 < len(masked) < env.action_space.n - 20
    env.step(0)
    idle = env.world.digest()
    for action in masked:
        env.restore(start)
        env.step(action)
        assert env.world.digest() == idle, env.action_names[action]


def test_rendering_and_hash_seeds_leave_the_world_alone():
    script = """
import sys, gymnasium as gym, voyager_lite
env = gym.make("VoyagerLite/Overworld-v0", render_mode=sys.argv[1] or None).unwrapped
env.reset(seed=5)
for tick in range(500):
    env.step(tick * tick % 9), env.render()
print(env.world.digest())
"""
    runs = [("", "1"), ("rgb_array", "2"), ("ansi", "3")]
    digests = {
        subprocess.check_output(
            [sys.executable, "-c", script, mode], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for mode, seed in runs
    }
    assert len(digests) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"observation": "pixel"}, "ids, onehot, pixels, text"),
        ({"goal": "dimond"}, "Did you mean diamond"),
        ({"goal": "health"}, "not an item or an achievement"),
        ({"rules": "nowhere.toml"}, "nowhere.toml"),
    ],
)
def test_a_bad_option_is_refused_by_name(options, message):
    with pytest.raises(vl.BadInput, match=message):
        gym.make(CRAFTER, **options)
