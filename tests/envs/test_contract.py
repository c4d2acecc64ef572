"""What Gymnasium and Stable-Baselines3 expect, for every id and kind of observation."""

import copy
import pickle
import subprocess
import sys

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import voyager_lite as vl
from tests.marks import warnings_are_errors
from voyager_lite.envs.game import OBSERVATIONS

pytestmark = warnings_are_errors


@pytest.fixture(params=["Overworld", "Overworld survival", "Crafter", "Skills", "Challenge"])
def make(request, library):
    name, own = (
        request.param.split()[0],
        {
            "Overworld survival": {"rules": "survival"},
            "Skills": {"library": library, "rules": "crafter"},
            "Challenge": {"challenge": "creeper:1+lamp:2"},
        }.get(request.param, {}),
    )
    made = []

    def make(**options):
        made.append(gym.make(f"VoyagerLite/{name}-v0", **own, **options))
        return made[-1]

    yield make
    for env in made:
        env.close()


def play(env, steps=100):
    results = []
    for action in np.random.default_rng(0).integers(env.action_space.n, size=steps):
        results.append(env.step(action))
        if any(results[-1][2:4]):
            results.append(env.reset())
    return tuple(results)


@pytest.mark.parametrize("observation", OBSERVATIONS)
def test_gymnasiums_checker_has_nothing_to_say(make, observation):
    check_env(make(observation=observation).unwrapped)


@pytest.mark.parametrize("observation", ["ids", "onehot", "pixels"])
def test_stable_baselines_checker_has_nothing_to_say(make, observation):
    checker = pytest.importorskip("stable_baselines3.common.env_checker", reason="needs [rl]")
    checker.check_env(make(observation=observation))


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_plays_on_as_the_original_does(make, duplicate):
    env = make()
    env.reset(seed=1)
    play(env, 20)
    with duplicate(env) as twin:
        assert data_equivalence(play(twin), play(env), exact=True)


def test_a_snapshot_brings_back_the_same_future_even_in_another_environment(make):
    env, other = make(), make()
    other.reset(seed=99)
    observation, _ = env.reset(seed=1)
    snapshot = env.unwrapped.snapshot()
    assert np.array_equal(other.unwrapped.restore(snapshot), observation)
    assert data_equivalence(play(other), play(env), exact=True)


def test_a_reset_to_a_snapshot_starts_the_time_limit_again(make):
    env = make(max_episode_steps=3)
    observation, _ = env.reset(seed=1)
    snapshot = env.unwrapped.snapshot()
    for _ in range(3):
        assert not any(env.step(0)[3] for _ in range(2))
        assert np.array_equal(env.reset(options={"snapshot": snapshot})[0], observation)


@pytest.mark.parametrize("action", [-1, 10**6, 2**70, 1.0, "noop", None, [0, 1]])
def test_an_action_out_of_range_is_an_error_and_changes_nothing(make, action):
    env = make().unwrapped
    env.reset(seed=0)
    with pytest.raises(vl.BadInput, match="whole number from 0 to"):
        env.step(action)
    assert env.world.tick == 0


def test_episode_statistics_are_recorded(make):
    env = gym.wrappers.RecordEpisodeStatistics(make(max_episode_steps=3))
    env.reset(seed=0)
    *_, info = next(result for result in play(env, 3) if any(result[2:4]))
    assert 1 <= info["episode"]["l"] <= 3
    assert info["achievements"].shape == (len(env.unwrapped.achievement_names),)


def test_a_video_is_recorded(make, tmp_path):
    pytest.importorskip("moviepy", reason="RecordVideo needs moviepy")
    with gym.wrappers.RecordVideo(make(render_mode="rgb_array"), str(tmp_path / "videos")) as env:
        env.reset(seed=0)
        play(env, 3)
    assert (tmp_path / "videos" / "rl-video-episode-0.mp4").stat().st_size > 1000


@pytest.mark.parametrize("imports", ["gymnasium, voyager_lite", "voyager_lite, gymnasium"])
def test_either_order_of_imports_registers_and_loads_no_model_library(imports):
    script = f"import sys, {imports}; gymnasium.make('VoyagerLite/Crafter-v0').reset()"
    script += "; assert 'litellm' not in sys.modules"
    subprocess.run([sys.executable, "-W", "error", "-c", script], check=True)


def test_importing_the_package_does_not_import_gymnasium():
    script = "import sys, voyager_lite; assert 'gymnasium' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)
