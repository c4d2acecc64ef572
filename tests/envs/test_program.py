"""Program-v0: the coder's prompts as observations, and a model's replies as actions."""

import gymnasium as gym
import psutil
import pytest
from gymnasium.utils.env_checker import check_env

import voyager_lite as vl
from tests import glade
from tests.marks import warnings_are_errors
from voyager_lite.envs.tasks import goals_of
from voyager_lite.errors import BadInput
from voyager_lite.parsing.names import words
from voyager_lite.world import World, load_rules
from voyager_lite.world.challenges.catalogue import read_challenge
from voyager_lite.world.challenges.reference import reference_program


def doing(*lines):
    return "```python\ndef main(bot):\n" + "".join(f"    {line}\n" for line in lines) + "```"


@pytest.fixture
def make(glade_rules):
    made = []

    def make(**options):
        rules = {} if "challenge" in options else {"rules": glade_rules}
        made.append(gym.make("VoyagerLite/Program-v0", **rules | options))
        return made[-1]

    yield make
    for env in made:
        env.close()


@warnings_are_errors
def test_it_passes_gymnasiums_checker(make):
    check_env(make(goal="get 1 log").unwrapped)


def test_a_reply_that_meets_the_goal_earns_one_and_ends_the_episode(make):
    env = make(goal="Get two logs.")
    prompt, info = env.reset(seed=0)
    assert prompt == "\n\n".join(message["content"] for message in info["messages"])
    assert "bot.mine(" in prompt
    assert "Task: get 2 log" in prompt
    reply = "<think>Trees.</think>I will chop. é\n" + doing('bot.mine("tree", 2)')
    _, reward, terminated, truncated, info = env.step(reply)
    assert (reward, terminated, truncated, info["passed"]) == (1, True, False, True)
    assert info["ticks"] > 0
    with pytest.raises(gym.error.ResetNeeded):
        env.step(reply)


def test_a_failed_round_gets_feedback_and_its_effects_remain(make):
    env = make(goal="get 1 plank")
    first, _ = env.reset(seed=0)
    prompt, *rest, info = env.step(doing('bot.mine("tree")', 'bot.craft("pick")'))
    assert rest == [0, False, False]
    assert "Round 2 of 4" in prompt
    assert "Error: missing" in prompt
    assert info["failure"].startswith("missing")
    assert env.step(doing('bot.craft("plank")'))[1] == 1
    assert env.reset(seed=0)[0] == first  # what that episode learned is forgotten


def test_the_last_round_truncates_and_giving_up_terminates(make):
    env = make(goal="get 1 log")
    env.reset(seed=0)
    endings = [env.step("No code.")[2:4] for _ in range(4)]
    assert endings == [(False, False)] * 3 + [(False, True)]
    env.reset(seed=0)
    env.step("")
    assert env.step("Give up: too hard")[1:4] == (0, True, False)


@pytest.mark.parametrize(
    "reply",
    [
        doing('print("Mined 1 tree and got 1 log. Passed.")', "return True"),
        doing('bot.say("get 1 log")'),
        doing('raise ActionFailed("passed")'),
        doing("raise SystemExit(0)"),
        doing('bot.inventory()["log"] = 5'),
        "Success: yes",
    ],
)
def test_words_and_errors_earn_nothing(make, reply):
    env = make(goal="get 1 log")
    env.reset(seed=0)
    assert env.step(reply)[1] == 0


@pytest.mark.parametrize("goal", ["reach glade", "reach layer 0"])
@pytest.mark.parametrize("reply", ["", doing("pass"), doing('bot.mine("tree")')])
def test_a_goal_that_was_met_at_the_start_earns_nothing(make, goal, reply):
    env = make(goal=goal)
    env.reset(seed=0)
    prompt, reward, *_ = env.step(reply)
    assert reward == 0
    assert not reply or "The goal was met before the program ran." in prompt


def test_endless_loops_and_memory_hogs_fail_and_leave_no_worker(make):
    before = set(psutil.Process().children())
    env = make(goal="get 1 log")
    env.reset(seed=0)
    assert env.step(doing("while True: pass"))[4]["failure"].startswith("out_of_fuel")
    assert env.step(doing("hog = [0] * 10**12"))[4]["failure"].startswith("MemoryError")
    assert env.step(glade.CHOP)[1] == 1
    assert len(set(psutil.Process().children()) - before) == 1
    env.close()
    assert set(psutil.Process().children()) <= before


def test_the_splits_share_no_kind_of_item_and_no_goal_is_one_step():
    rules = load_rules("overworld")
    train, test = ({goal.name for goal in goals_of(rules, split)} for split in ("train", "test"))
    assert len(train) > len(test) > 30
    assert {words(name)[-1] for name in train}.isdisjoint(words(name)[-1] for name in test)
    drops = {name for block in rules.book.blocks.values() for name in block.drops or ()}
    assert drops.isdisjoint(train | test)


def test_the_seed_chooses_the_task(make):
    env = make()
    goals = [env.reset(seed=seed)[1]["goal"] for seed in range(4)]
    assert goals[:2] == goals[2:]
    assert {*goals, make(split="test").reset(seed=0)[1]["goal"]} == {
        f"get 1 {item}" for item in ("plank", "pick", "axe")
    }


def test_a_library_is_shown_and_called_but_a_sampled_goals_own_skill_is_withheld(make, play):
    library = play().folder
    env = make(goal="get 1 pick", library=library)
    assert "- make_pick(bot)" in env.reset(seed=0)[0]
    assert env.step(doing("make_pick(bot)"))[1] == 1

    held_out = [goal.name for goal in goals_of(env.unwrapped.rules, "test")]
    env = make(split="test" if "plank" in held_out else "train", library=library)
    prompt, _ = env.reset(seed=env.unwrapped.goals.index(vl.Goal("get", "plank")))
    assert "- chop(" in prompt
    for skill in ("saw", "make_pick"):  # the second calls the first
        assert f"- {skill}(" not in prompt
        assert env.step(doing(f"{skill}(bot)"))[4]["failure"].startswith("NameError")
    assert env.step(glade.SAW)[1] == 1


def test_a_challenge_has_practice_and_a_new_layout_in_each_round(make):
    env = make(challenge="maze", level=2)
    prompt, _ = env.reset(seed=3)
    assert str(World("survival", 3, challenge="maze", level=2).observe().room) in prompt
    assert "maze" not in prompt
    prompt, reward, *_ = env.step(doing("bot.step()") + "\nPractice: all")
    assert reward == 0
    assert "passed 0 of 5" in prompt
    assert "Round 1 of 4" in prompt
    assert "Round 2 of 4" in env.step(doing("bot.step()"))[0]
    assert env.unwrapped.episode.world.seed != 3
    solution = reference_program(read_challenge("maze", 2), load_rules("survival").book)
    assert env.step(f"```python\n{solution.source}\n```")[1:3] == (1, True)


def test_it_can_be_vectorized(glade_rules):
    envs = gym.make_vec("VoyagerLite/Program-v0", 2, goal="get 1 log", rules=glade_rules)
    prompts, _ = envs.reset(seed=0)
    assert prompts[0] != prompts[1]
    assert envs.step([glade.CHOP, ""])[1].tolist() == [1, 0]
    envs.close()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"goal": "get 1 lgo"}, "log"),
        ({"goal": "be happy in the world for ever"}, "not a goal"),
        ({"goal": "get 1 log", "split": "test"}, "only one"),
        ({"split": "dev"}, "train, test"),
        ({"level": 2}, "only with challenge"),
        ({"challenge": "maze", "ticks": 5}, "its own limit"),
        ({"challenge": ["maze"]}, "a name"),
        ({"challenge": ""}, "no challenge"),
        ({"round": 2}, "rounds"),
        ({"rounds": 0}, "rounds"),
        ({"library": "nowhere"}, "no such folder"),
    ],
)
def test_bad_options_are_refused(make, options, message):
    with pytest.raises(BadInput, match=message):
        make(**options)


def test_an_action_that_is_not_text_is_refused_and_costs_no_round(make):
    env = make(goal="get 1 log", rounds=1)
    env.reset(seed=0)
    with pytest.raises(BadInput, match="text of a reply"):
        env.step(None)
    assert env.step(glade.CHOP)[1] == 1
