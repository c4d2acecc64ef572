from pathlib import Path

import gymnasium as gym
import pytest

import voyager_lite as vl

SKILLS = "VoyagerLite/Skills-v0"


@pytest.fixture
def start(library):
    envs = []

    def start(**options):
        envs.append(env := gym.make(SKILLS, library=library, rules="crafter", **options))
        env.reset(seed=0)
        return env.unwrapped.world, lambda name: env.step(env.unwrapped.action_names.index(name))

    yield start
    for env in envs:
        env.close()


def test_an_action_runs_a_skill_with_its_verified_arguments(start):
    world, run = start()
    _, reward, terminated, truncated, info = run("chop")
    assert (world.bot.inventory(), reward, terminated, truncated) == ({"wood": 2}, 1, False, False)
    assert (info["ticks"], info["failure"]) == (world.tick, "")


@pytest.mark.parametrize("make", [gym.make, gym.make_vec])
@pytest.mark.parametrize("env_id", [SKILLS, "VoyagerLite/Overworld-v0", "VoyagerLite/Crafter-v0"])
def test_an_unknown_option_is_refused_by_name(make, env_id):
    with pytest.raises(vl.BadInput, match="has no option challenge"):
        make(env_id, challenge="moat")


def test_the_reward_is_what_the_same_ticks_earn_one_by_one(start):
    world, run = start(ticks=120)
    rewards = [run(name)[1] for name in ("build", "idle")]
    flat = gym.make("VoyagerLite/Crafter-v0")
    flat.reset(seed=0)
    assert sum(rewards) == pytest.approx(sum(flat.step(action)[1] for action in world.actions))
    assert rewards[0] == 2


def test_a_refused_skill_says_why_and_still_takes_a_tick(start):
    info = start()[1]("dream")[-1]
    assert info["ticks"] == 1
    assert "in dream, line 2" in info["failure"]


def test_skills_run_in_the_sandbox(start):
    failure = start()[1]("snoop")[-1]["failure"]
    assert "open" in failure
    assert "FileNotFoundError" not in failure


def test_episodes_are_cut_by_ticks(start):
    _, run = start(ticks=30, episode_ticks=50)
    steps = [run("idle") for _ in range(2)]
    assert [(step[-1]["ticks"], step[3]) for step in steps] == [(30, False), (20, True)]


def test_death_or_the_goal_terminates(start):
    assert start()[1]("idle")[2]
    assert start(goal="place_table")[1]("build")[1:3] == (1, True)


def test_a_library_with_skills_is_needed(tmp_path):
    for options in ({}, {"library": tmp_path / "absent"}):
        with pytest.raises(vl.BadInput, match="run folder"):
            gym.make(SKILLS, **options)


def test_a_library_from_another_world_is_refused():
    library = Path(__file__).parents[2] / "skills_lib"
    gym.make("VoyagerLite/Skills-v0", library=library).close()
    with pytest.raises(vl.BadInput, match="not in this world"):
        gym.make("VoyagerLite/Skills-v0", library=library, rules="crafter")


def test_skills_run_under_survival():
    library = Path(__file__).parents[2] / "skills_lib"
    with gym.make(SKILLS, library=library, rules="survival", ticks=300) as env:
        env.reset(seed=0)
        mines_logs = next(n for n, name in enumerate(env.unwrapped.action_names) if "log" in name)
        observation, reward, *_, info = env.step(mines_logs)
        assert (info["failure"], reward > 0, observation in env.observation_space) == (
            "",
            True,
            True,
        )
