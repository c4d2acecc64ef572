import copy
import pickle
import threading

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode

import voyager_lite as vl
from tests.world.engine.test_step import TINY

OVERWORLD, CRAFTER = "VoyagerLite/Overworld-v0", "VoyagerLite/Crafter-v0"
CHALLENGE = "VoyagerLite/Challenge-v0"


def travels(envs, steps, seed=0):
    """Actions that keep to a heading, so that the worlds' archives must grow."""
    dice, shape = np.random.default_rng(seed), (steps, envs.num_envs)
    headings = dice.integers(1, 5, (steps // 40 + 1, envs.num_envs)).repeat(40, axis=0)[:steps]
    anything = dice.integers(envs.single_action_space.n, size=shape)
    return np.choose(dice.choice(3, shape, p=[0.6, 0.3, 0.1]), [headings, 5, anything])


def play(envs, steps=100):
    return tuple(envs.step(actions) for actions in travels(envs, steps))


def assert_same_progress(ours, theirs):
    for key in {"passed", "progress"} & {*ours, *theirs}:
        rows = theirs[f"_{key}"]
        assert np.array_equal(ours[f"_{key}"], rows)
        assert np.array_equal(ours[key][rows], theirs[key][rows])


def assert_rows_match_singles(
    name, rows, steps, mode=AutoresetMode.NEXT_STEP, threads=1, **options
):
    native = gym.make_vec(name, rows, autoreset_mode=mode, threads=threads, **options)
    singles = gym.make_vec(name, rows, "sync", {"autoreset_mode": mode}, **options)
    assert native.observation_space == singles.observation_space
    assert np.array_equal(native.reset(seed=3)[0], singles.reset(seed=3)[0])
    episodes = 0
    for actions in travels(native, steps):
        (*ours, info), (*theirs, their_info) = native.step(actions), singles.step(actions)
        assert data_equivalence(tuple(ours), tuple(theirs), exact=True)
        assert np.array_equal(native.action_masks(), singles.call("action_masks"))
        assert_same_progress(info, their_info)
        if (ended := ours[2] | ours[3]).any():
            if mode is AutoresetMode.SAME_STEP:
                assert data_equivalence(info["final_obs"], their_info["final_obs"], exact=True)
                info, their_info = info["final_info"], their_info["final_info"]
                assert_same_progress(info, their_info)
            assert np.array_equal(info["achievements"][ended], their_info["achievements"][ended])
            assert np.array_equal(info["_achievements"], ended)
            if mode is AutoresetMode.DISABLED:
                first = (envs.reset(options={"reset_mask": ended})[0] for envs in (native, singles))
                assert np.array_equal(*first)
        episodes += ended.sum()
    assert episodes >= rows
    return native


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("name", [OVERWORLD, CRAFTER])
def test_each_row_is_a_single_environment(name, mode):
    envs = assert_rows_match_singles(name, 8, 900, mode, max_episode_steps=400)
    assert len(envs._batch.annex) > 0


@pytest.mark.parametrize("mode", AutoresetMode)
def test_each_row_of_survival_is_a_single_environment(mode):
    assert_rows_match_singles(OVERWORLD, 6, 450, mode, rules="survival", max_episode_steps=200)


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(
    "options",
    [
        {"challenge": "moat", "level": 1, "instances": 5},
        {"challenge": "maze:1+creeper:1+lamp:2", "reward": "progress", "max_episode_steps": 150},
    ],
)
def test_each_row_of_a_challenge_is_a_single_environment(mode, options):
    assert_rows_match_singles(CHALLENGE, 6, 400, mode, **options)


@pytest.mark.parametrize("observation", ["onehot", "pixels"])
def test_threads_and_observation_kinds_keep_it_so_in_a_challenge(observation):
    options = {"observation": observation, "max_episode_steps": 5, "instances": 10}
    assert_rows_match_singles(
        CHALLENGE, 70, 12, AutoresetMode.SAME_STEP, 2, challenge="smelter", **options
    )


@pytest.mark.parametrize("observation", ["ids", "onehot", "pixels"])
@pytest.mark.parametrize("threads", [1, 3])
def test_threads_and_observation_kinds_keep_it_so(observation, threads):
    options = {"observation": observation, "max_episode_steps": 30, "goal": "wood"}
    assert_rows_match_singles(CRAFTER, 70, 65, AutoresetMode.SAME_STEP, threads, **options)


def test_a_tiny_rulebook_keeps_each_row_to_itself(tmp_path):
    (tmp_path / "tiny.toml").write_text(TINY)
    options = {"rules": tmp_path / "tiny.toml", "max_episode_steps": 20}
    envs = assert_rows_match_singles(OVERWORLD, 40, 50, threads=2, **options)
    assert envs.reset()[0] in envs.observation_space


def test_many_rows_give_the_same_result_on_any_number_of_threads():
    snapshots = set()
    for threads in (1, 2, 5):
        envs = gym.make_vec(CRAFTER, 1000, threads=threads)
        envs.reset(seed=0)
        play(envs, 200)
        snapshots.add(envs.snapshot())
    assert len(snapshots) == 1


def test_closing_ends_the_threads():
    before = set(threading.enumerate())
    envs = gym.make_vec(CRAFTER, 4, threads=3)
    started = set(threading.enumerate()) - before
    envs.close()
    for thread in started:
        thread.join(30)
    assert [thread.is_alive() for thread in started] == [False, False]


def test_text_comes_as_one_string_a_row():
    texts, _ = gym.make_vec(CRAFTER, 2, observation="text").reset(seed=4)
    assert texts == tuple(str(vl.World("crafter", seed).observe()) for seed in (4, 5))


@pytest.mark.parametrize("mode", ["rgb_array", "ansi"])
@pytest.mark.parametrize(("name", "own"), [(CRAFTER, {}), (CHALLENGE, {"challenge": "smelter"})])
def test_rows_render_as_single_environments_do(name, own, mode):
    envs, env = (
        gym.make_vec(name, 2, render_mode=mode, **own),
        gym.make(name, render_mode=mode, **own),
    )
    envs.reset(seed=[8, 2]), env.reset(seed=2)
    assert np.array_equal(envs.render()[1], env.render())


def test_earlier_results_are_never_overwritten():
    envs = gym.make_vec(CRAFTER, 8, max_episode_steps=1)
    envs.reset(seed=0)
    result = envs.step([2] * 8)
    kept = copy.deepcopy(result)
    play(envs, 5)
    assert data_equivalence(result, kept, exact=True)


@pytest.mark.parametrize(
    ("name", "options"),
    [(CRAFTER, {}), (OVERWORLD, {"rules": "survival"}), (CHALLENGE, {"challenge": "maze+moat"})],
)
def test_copies_and_snapshots_play_on_as_the_original_does(name, options):
    envs, restored = (gym.make_vec(name, 20, threads=2, **options) for _ in range(2))
    envs.reset(seed=0)
    last = play(envs, 150)[-1][0]
    assert np.array_equal(restored.restore(envs.snapshot()), last)
    twins = [restored, copy.deepcopy(envs), pickle.loads(pickle.dumps(envs))]
    future = play(envs, 200)
    assert all(data_equivalence(play(twin, 200), future, exact=True) for twin in twins)


def test_a_snapshot_of_something_else_is_refused_and_changes_nothing():
    envs, *others = (gym.make_vec(*spec) for spec in [(CRAFTER, 2), (CRAFTER, 3), (OVERWORLD, 2)])
    for each in (envs, *others):
        each.reset(seed=0)
    own = envs.snapshot()
    for snapshot in (b"", own[:-40], *(other.snapshot() for other in others)):
        with pytest.raises(vl.BadInput, match="not a snapshot of 2 worlds"):
            envs.restore(snapshot)
    assert envs.snapshot() == own


def test_a_reset_by_hand_replaces_the_pending_one():
    envs = gym.make_vec(CRAFTER, 2, max_episode_steps=1)
    envs.reset(seed=0), envs.step([0, 0]), envs.reset()
    assert envs.step([1, 2])[0][:, envs.layout["facing"]].tolist() == [[0], [1]]


@pytest.mark.parametrize(
    "actions",
    [[0, 17], [0, -1], [0, -2], [0], [[0, 0]], [0.0, 1.0], 0, None, np.uint64([0, 2**64 - 1])],
)
def test_bad_actions_are_an_error_and_change_nothing(actions):
    envs = gym.make_vec(CRAFTER, 2)
    envs.reset(seed=0)
    before = envs.snapshot()
    with pytest.raises(vl.BadInput, match="2 whole numbers from 0 to 16"):
        envs.step(actions)
    assert envs.snapshot() == before


def test_a_step_needs_a_reset_first():
    envs = gym.make_vec(CRAFTER, 2, autoreset_mode="disabled", max_episode_steps=1)
    with pytest.raises(gym.error.ResetNeeded):
        envs.step([0, 0])
    envs.reset(), envs.step([0, 0])
    with pytest.raises(gym.error.ResetNeeded):
        envs.step([0, 0])


@pytest.mark.parametrize(
    "options", [{"num_envs": 0}, {"threads": 0}, {"threads": 1.5}, {"autoreset_mode": "soon"}]
)
def test_a_bad_option_is_refused_by_name(options):
    with pytest.raises(vl.BadInput, match=next(iter(options))):
        gym.make_vec(CRAFTER, **options)


@pytest.mark.parametrize("mode", ["next_step", "same_step"])
def test_episode_statistics_are_recorded(mode):
    envs = gym.make_vec(CRAFTER, 3, max_episode_steps=7, autoreset_mode=mode)
    envs = gym.wrappers.vector.RecordEpisodeStatistics(envs)
    envs.reset(seed=0)
    assert play(envs, 7)[-1][-1]["episode"]["l"].tolist() == [7, 7, 7]


def test_a_video_is_recorded(tmp_path):
    pytest.importorskip("moviepy", reason="RecordVideo needs moviepy")
    envs = gym.make_vec(CRAFTER, 2, render_mode="rgb_array")
    envs = gym.wrappers.vector.RecordVideo(envs, str(tmp_path / "videos"))
    envs.reset(seed=0), play(envs, 3), envs.close()
    assert next((tmp_path / "videos").glob("*.mp4")).stat().st_size > 1000


@pytest.mark.parametrize("name", [OVERWORLD, CRAFTER])
def test_a_world_takes_under_16_kb_when_reset(name):
    """This includes its share of the scratch space, of which each thread has one."""
    envs = gym.make_vec(name, 1024)
    envs.reset(seed=0)
    assert sum(part.nbytes for part in envs._batch.parts() if part is not None) < 1024 * 16_000


@pytest.mark.parametrize(("limit", "cut"), [(None, True), (-1, False)])
def test_the_limit_on_steps_takes_the_special_values_of_gym_make(limit, cut):
    envs = gym.make_vec("VoyagerLite/Crafter-v0", max_episode_steps=limit)
    envs.reset(seed=0)
    envs._batch.states["tick"] = 9_999
    assert envs.step([0])[3].tolist() == [cut]


@pytest.mark.parametrize(("name", "own"), [(CRAFTER, {}), (CHALLENGE, {"challenge": "lamp"})])
def test_call_and_attributes_answer_as_gymnasiums_own_vector_environment(name, own):
    native = gym.make_vec(name, 3, render_mode="ansi", **own)
    singles = gym.make_vec(name, 3, "sync", render_mode="ansi", **own)
    for envs in (native, singles):
        envs.reset(seed=1)
        envs.set_attr("level", [1, 2, 3])
        envs.set_attr("label", "all")
    assert np.array_equal(native.call("action_masks"), singles.call("action_masks"))
    for key in ("render", "action_names", "action_space", "observation_space", "level", "label"):
        assert native.call(key) == native.get_attr(key) == singles.get_attr(key)


def test_what_a_row_cannot_do_is_refused():
    envs = gym.make_vec(CRAFTER, 3)
    with pytest.raises(AttributeError, match="sync"):
        envs.call("snapshot")
    with pytest.raises(vl.BadInput, match="cannot be set"):
        envs.set_attr("rules", "overworld")
    with pytest.raises(vl.BadInput, match="list of 3"):
        envs.set_attr("level", [1, 2])


def test_every_episode_draws_its_seed_from_an_assigned_generator():
    env, twin = gym.make(CRAFTER), np.random.default_rng(7)
    env.reset(seed=0)
    env.np_random = np.random.default_rng(7)
    for _ in range(3):
        seed = int(twin.integers(2**63))
        assert np.array_equal(env.reset()[0], gym.make(CRAFTER).reset(seed=seed)[0])


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_rows_draw_from_an_assigned_generator_until_they_are_seeded(mode):
    native = gym.make_vec(CRAFTER, 3, autoreset_mode=mode, max_episode_steps=4)
    singles = gym.make_vec(CRAFTER, 3, "sync", {"autoreset_mode": mode}, max_episode_steps=4)

    def assert_same_worlds(seed=None):
        assert np.array_equal(native.reset(seed=seed)[0], singles.reset(seed=seed)[0])
        for actions in travels(native, 12):
            assert np.array_equal(native.step(actions)[0], singles.step(actions)[0])

    native.np_random = np.random.default_rng(7)
    singles.set_attr("np_random", np.random.default_rng(7))
    assert_same_worlds()
    for envs in (native, singles):
        envs.set_attr("np_random", [np.random.default_rng(row) for row in range(3)])
    assert_same_worlds()
    assert_same_worlds(seed=[None, 4, None])
    assert_same_worlds(seed=5)
