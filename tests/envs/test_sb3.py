import gymnasium as gym
import numpy as np
import pytest

sb3 = pytest.importorskip("stable_baselines3", reason="needs the rl extra")

from voyager_lite.envs.sb3 import SB3VecEnv  # noqa: E402

CRAFTER = "VoyagerLite/Crafter-v0"


def test_the_adapter_behaves_as_stable_baselines_own_loop():
    ours = SB3VecEnv(CRAFTER, 4, max_episode_steps=170)
    theirs = sb3.common.vec_env.DummyVecEnv([lambda: gym.make(CRAFTER, max_episode_steps=170)] * 4)
    ours.seed(5), theirs.seed(5)
    assert np.array_equal(ours.reset(), theirs.reset())
    endings = set()
    for actions in np.random.default_rng(0).integers(17, size=(500, 4)):
        (*result, infos), (*expected, their_infos) = ours.step(actions), theirs.step(actions)
        assert all(map(np.array_equal, result, expected))
        for row in np.flatnonzero(result[2]):
            assert all(np.array_equal(infos[row][key], v) for key, v in their_infos[row].items())
            endings.add(infos[row]["TimeLimit.truncated"])
    assert endings == {True, False}


def test_masked_ppo_trains_through_it():
    contrib = pytest.importorskip("sb3_contrib", reason="needs the rl extra")
    envs = SB3VecEnv(CRAFTER, 4)
    model = contrib.MaskablePPO("MlpPolicy", envs, n_steps=16, n_epochs=1, seed=0).learn(64)
    buffer = model.rollout_buffer
    masks, actions = buffer.action_masks.reshape(64, 17), buffer.actions.astype(int).ravel()
    assert masks[np.arange(64), actions].all()
    assert not masks.all()


def test_episodes_are_reported_as_a_monitor_reports_them():
    ours = SB3VecEnv(CRAFTER, 3, max_episode_steps=170)
    theirs = sb3.common.env_util.make_vec_env(lambda: gym.make(CRAFTER, max_episode_steps=170), 3)

    def episodes(envs):
        envs.reset(), envs.step(np.zeros(3, int))  # An episode that is abandoned must not count.
        envs.seed(5), envs.reset()
        steps = map(envs.step, np.random.default_rng(0).integers(17, size=(400, 3)))
        ends = [info["episode"] for *_, infos in steps for info in infos if "episode" in info]
        return [(end["r"], end["l"]) for end in ends]

    reported = episodes(ours)
    assert len(reported) >= 6
    assert reported == episodes(theirs)
    assert ours.env_is_wrapped(sb3.common.monitor.Monitor) == [True] * 3


def test_ppo_logs_episode_rewards(capsys):
    envs = SB3VecEnv(CRAFTER, 4, max_episode_steps=10)
    sb3.PPO("MlpPolicy", envs, n_steps=16, n_epochs=1, verbose=1).learn(64)
    assert "ep_rew_mean" in capsys.readouterr().out


def test_an_attribute_is_set_only_in_the_rows_named():
    envs = SB3VecEnv(CRAFTER, 3)
    envs.set_attr("level", 1)
    envs.set_attr("level", 2, indices=[1])
    assert envs.get_attr("level") == [1, 2, 1]
    assert envs.get_attr("action_space", 0) == [envs.action_space]


def test_ppo_logs_a_challenges_success_rate(capsys):
    envs = SB3VecEnv("VoyagerLite/Challenge-v0", 4, challenge="maze", max_episode_steps=10)
    sb3.PPO("MlpPolicy", envs, n_steps=16, n_epochs=1, verbose=1).learn(64)
    assert "success_rate" in capsys.readouterr().out
