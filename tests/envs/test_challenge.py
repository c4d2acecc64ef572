import pickle
from contextlib import suppress

import gymnasium as gym
import numpy as np
import pytest

import voyager_lite as vl
from voyager_lite.envs.game import OBSERVATIONS
from voyager_lite.errors import AttemptOver
from voyager_lite.world.challenges.catalogue import builtin_names, read_challenge

CHALLENGE = "VoyagerLite/Challenge-v0"
FAMILY = """
from voyager_lite.world.challenges.draft import area
GROUP = "routes"

def draw(room, level):
    room.put(area(0, 0, 1, 0))
    room.start((0, 0))
    room.exit((2, 0))
    room.ticks = 10
    {}
"""


def reference_actions(challenge, seed):
    world = vl.World("survival", seed, challenge=challenge)
    with suppress(AttemptOver), world.attempt(ticks=world.ticks_allowed):
        for family, level in read_challenge(challenge):
            family.solutions[level - 1](world.bot)
    return world


def imitate(env, world):
    """The steps of an episode that does what was done in a world."""
    env.reset(seed=world.seed)
    return [env.step(env.action_for(action)) for action in world.actions]


def own_family(folder, line="pass", name="own"):
    (folder / f"{name}.py").write_text(FAMILY.format(line))
    return folder / f"{name}.py"


def part(env, ids, name):
    return ids[env.layout[name]].tolist()


def hotbar(env, ids):
    return [env.rules.items[item - 1] for item in part(env, ids, "hotbar_items") if item]


@pytest.mark.parametrize("name", builtin_names())
def test_the_32_actions_can_do_what_each_reference_solution_does(name):
    for level, reward in enumerate(["progress", "pass", "progress", "pass", "pass"], 1):
        world = reference_actions(f"{name}:{level}", seed=level)
        env = gym.make(CHALLENGE, challenge=name, level=level, reward=reward).unwrapped
        steps = imitate(env, world)
        assert (env.world.passed, env.world.progress) == (world.passed, world.progress)
        assert env.world.bot.inventory() == world.bot.inventory()
        assert steps[-1][-1]["passed"] == world.passed
        expected = world.progress if reward == "progress" else float(world.passed)
        assert sum(step[1] for step in steps) == pytest.approx(expected)
        assert all(step[0] in env.observation_space for step in steps[::10])


def test_a_dungeon_is_passed_and_its_progress_is_the_worlds():
    dungeon = "harvest:2+lamp:3+smelter:1"
    world = reference_actions(dungeon, 0)
    env = gym.make(CHALLENGE, challenge=dungeon, reward="progress").unwrapped
    env.reset(seed=0)
    total = 0
    for tick, action in enumerate(world.actions, 1):
        _, reward, terminated, truncated, info = env.step(env.action_for(action))
        total += reward
        assert total == pytest.approx(info["progress"]) == env.world.progress
        assert (terminated, truncated) == (tick == world.tick, False)
    assert (info["passed"], info["progress"]) == (True, 1)


@pytest.mark.parametrize("mode", ["next_step", "same_step"])
def test_a_pass_returns_1_even_if_progress_starts_above_0(tmp_path, mode):
    path = own_family(tmp_path, 'room.require("harm", at_most=0)')
    envs = gym.make_vec(CHALLENGE, 2, challenge=path, reward="progress", autoreset_mode=mode)
    ids, info = envs.reset(seed=0)
    for _ in range(2):
        assert info["progress"].tolist() == [0.5, 0.5]
        forward, total = 1 + ids[:, envs.layout["facing"]].ravel(), 0
        for _ in range(2):
            ids, rewards, terminated, _, info = envs.step(forward)
            total += rewards
        assert (total.tolist(), terminated.all()) == ([1, 1], True)
        if mode == "next_step":
            ids, *_, info = envs.step(forward)


def test_the_seed_chooses_from_a_list_of_challenges():
    mix = ["maze:2", "moat", "lamp:3"]
    rows, _ = gym.make_vec(CHALLENGE, 6, challenge=mix).reset(seed=0)
    env = pickle.loads(pickle.dumps(gym.make(CHALLENGE, challenge=mix))).unwrapped
    for seed, row in enumerate(rows):
        assert np.array_equal(env.reset(seed=seed)[0], row)
        assert env.world.digest() == vl.World("survival", seed, challenge=mix[seed % 3]).digest()
    snapshot = env.snapshot()
    env.reset(seed=0)
    assert np.array_equal(env.restore(snapshot), rows[-1])


def test_a_seed_starts_in_that_world_and_the_actions_replay():
    env = gym.make(CHALLENGE, challenge="moat", level=3).unwrapped
    world = vl.World("survival", 7, challenge="moat", level=3)
    env.reset(seed=7)
    assert env.world.digest() == world.digest()
    for action in np.random.default_rng(0).integers(32, size=50):
        env.step(action)
    world.replay(env.world.actions)
    assert env.world.digest() == world.digest()


@pytest.mark.parametrize("observation", OBSERVATIONS)
def test_all_challenges_have_the_same_spaces(observation):
    first, second = (
        gym.make(CHALLENGE, challenge=name, observation=observation)
        for name in ("maze:1", "lamp:5+smelter:2")
    )
    assert first.observation_space == second.observation_space
    assert first.action_space == second.action_space == gym.spaces.Discrete(32)


def test_the_challenges_ticks_truncate_it_even_after_restores(tmp_path):
    env = gym.make(CHALLENGE, challenge=own_family(tmp_path))
    env.reset(seed=0), env.step(0)
    snapshot = env.unwrapped.snapshot()
    for _ in range(3):
        assert [env.step(0)[2:4] for _ in range(9)] == [(False, False)] * 8 + [(False, True)]
        env.unwrapped.restore(snapshot)


def test_death_terminates_with_no_reward(tmp_path):
    env = gym.make(CHALLENGE, challenge=own_family(tmp_path, 'room.put((1, 0), "chasm")'))
    ids, _ = env.reset(seed=0)
    _, reward, terminated, _, info = env.step(1 + part(env.unwrapped, ids, "facing")[0])
    assert (reward, terminated, info["passed"]) == (0, True, False)


def test_a_users_family_can_be_pickled(tmp_path):
    envs = gym.make_vec(CHALLENGE, 2, challenge=own_family(tmp_path))
    envs.reset(seed=0)
    assert np.array_equal(pickle.loads(pickle.dumps(envs)).reset()[0], envs.reset()[0])


def test_a_slot_places_puts_or_eats_as_fits_and_the_kit_keeps_its_places(tmp_path):
    path = own_family(tmp_path, "room.kit.update(chest=1, bread=2)")
    env = gym.make(CHALLENGE, challenge=path).unwrapped
    ids, _ = env.reset(seed=0)
    slots = {
        name: env.action_names.index(f"slot_{n}") for n, name in enumerate(hotbar(env, ids), 1)
    }
    for item in ("bread", "chest", "bread", "chest"):
        after, *_ = env.step(slots[item])
    done = [env.rules.action_names[action] for action in env.world.actions]
    assert done == ["eat_bread", "place_chest", "put_bread", "noop"]
    assert hotbar(env, after) == hotbar(env, ids)
    assert not env.action_masks()[list(slots.values())].any()


def test_in_a_dungeon_the_hotbar_has_the_rooms_own_kit_first(tmp_path):
    items = vl.World("survival").rules.items
    first = own_family(tmp_path, f"room.kit.update({items[30:45]})", "first")
    second = own_family(tmp_path, f"room.kit.update({items[:15]})", "second")
    env = gym.make(CHALLENGE, challenge=f"{first}+{second}").unwrapped
    ids, _ = env.reset(seed=0)
    assert hotbar(env, ids) == [*items[30:45], *items[:4]]
    for _ in range(2):
        ids, *_ = env.step(1 + part(env, ids, "facing")[0])
    assert hotbar(env, ids) == [*items[:15], *items[30:34]]


def test_the_text_names_the_hotbar(tmp_path):
    path = own_family(tmp_path, "room.kit.update(bread=2)")
    texts, _ = gym.make_vec(CHALLENGE, 2, challenge=path, observation="text").reset(seed=0)
    assert texts[1] == f"{vl.World('survival', 1, challenge=path).observe()}\nHotbar: slot_1 bread"


def test_with_instances_the_episodes_go_through_those_seeds():
    env = gym.make(CHALLENGE, challenge="maze", instances=10)
    seeds = [(env.reset(), env.unwrapped.world.seed)[1] for _ in range(10)]
    assert sorted(seeds) == list(range(10))
    env.reset(seed=500)
    assert env.unwrapped.world.digest() == vl.World("survival", 500, challenge="maze").digest()


def test_a_snapshot_of_another_challenge_is_refused_and_changes_nothing():
    env, envs = gym.make(CHALLENGE, challenge="maze"), gym.make_vec(CHALLENGE, 2, challenge="maze")
    others = gym.make_vec(CHALLENGE, 2, challenge="maze", level=2)
    env.reset(seed=0), envs.reset(seed=0), others.reset(seed=0)
    own = env.unwrapped.snapshot()
    worlds = vl.World("survival"), vl.World("survival", challenge="lamp")
    for snapshot in (b"", own[:-40], *(world.snapshot() for world in worlds)):
        with pytest.raises(vl.BadInput, match="not a snapshot of this challenge"):
            env.unwrapped.restore(snapshot)
    assert env.unwrapped.snapshot() == own
    with pytest.raises(vl.BadInput, match="not a snapshot"):
        envs.restore(others.snapshot())


@pytest.mark.parametrize("make", [gym.make, gym.make_vec])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"challenge": None}, "needs challenge=, one of .*maze"),
        ({"challenge": "maez"}, "Did you mean maze"),
        ({"challenge": []}, "needs challenge="),
        ({"challenge": ["maze", "maez"]}, "Did you mean maze"),
        ({"challenge": ["maze", "maze+moat"]}, "the same number of rooms"),
        ({"challenge": ["maze", "moat"], "instances": 1}, "at least 2"),
        ({"goal": "coal"}, "no option goal. Its options are challenge, level"),
        ({"levle": 2}, "no option levle. Did you mean level"),
        ({"level": 6}, "from 1 to 5"),
        ({"level": "2"}, "level must be a whole number"),
        ({"rules": "crafter"}, "a rulebook with mechanics"),
        ({"reward": "dense"}, "pass, progress"),
        ({"instances": 0}, "instances must be"),
        ({"instances": 10**9}, "at most 100,000"),
    ],
)
def test_a_bad_option_is_refused_by_name(make, options, message):
    with pytest.raises(vl.BadInput, match=message):
        make(CHALLENGE, **{"challenge": "maze"} | options)
