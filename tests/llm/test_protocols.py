"""The paper's protocol, its baselines and its ablations, from the files that ship."""

from pathlib import Path

import pytest

import voyager_lite as vl
from tests.glade import CHOP, HASTY_PICK, IDLE
from tests.llm.server import in_turn
from voyager_lite.settings import read_settings

CONFIGS = Path(__file__).parents[2] / "experiments" / "configs"
PLAIN_CHOP = 'def chop(bot):\n    bot.mine("tree")\n'
BUGGY = 'def buggy(bot):\n    print("so far" + "!")\n    1 / 0\n'


@pytest.fixture
def follow(learn, server):
    server.script |= {"coder": PLAIN_CHOP, "describer": "Fells a tree.", "critic": "Success: no"}
    return lambda name, iterations, **more: learn(
        iterations, config=CONFIGS / f"{name}.toml", **more
    )


@pytest.mark.parametrize("path", sorted(CONFIGS.glob("paper_*.toml")), ids=lambda path: path.stem)
def test_an_ablation_differs_from_the_paper_in_one_setting_and_runs(follow, path):
    paper, ablation = (read_settings(p).model_dump() for p in (CONFIGS / "paper.toml", path))
    assert sum(paper[name] != ablation[name] for name in paper) == 1
    assert follow(path.stem, 2, rules="overworld").iterations == 2


def test_in_paper_mode_the_model_decides_and_its_mistakes_are_counted(follow, server, journal):
    server.script["coder"] = in_turn(IDLE, PLAIN_CHOP)
    server.script["critic"] = in_turn("Success: yes", "Success: no", "Success: yes")
    run = follow("paper", 3)
    assert [entry.attempt.verdict.passed for entry in journal("entries")] == [True, False, True]
    assert (run.model_verdicts, run.false_accepts, run.false_rejects) == (3, 1, 1)
    assert (run.skills, run.rehearsal_ticks, len(server.asked("describer"))) == (2, 0, 2)


def test_in_paper_mode_there_are_no_parameters_and_no_facts(follow, server):
    server.script["curriculum"] = in_turn("Task: get 1 axe")
    server.script["coder"] = in_turn(CHOP, HASTY_PICK)
    assert follow("paper", 6).items == []
    assert "chop must take `bot` and nothing else" in server.asked("coder")[1].user
    assert not any("Known so far" in request.user for request in server.requests)


@pytest.mark.parametrize(
    ("name", "feedback", "error", "critique"),
    [
        ("paper", True, True, True),
        ("paper_no_feedback", False, True, True),
        ("paper_no_errors", True, False, True),
        ("paper_no_critic", True, True, False),
        ("react", True, False, False),
        ("reflexion", True, True, True),
        ("autogpt", True, True, False),
    ],
)
def test_each_sees_only_what_it_should(follow, server, name, feedback, error, critique):
    server.script |= {"coder": BUGGY, "critic": "Critique: Mend it.", "planner": "Subgoal: get log"}
    follow(name, 2)
    shown = server.asked("coder")[1].user
    assert ("so far!" in shown, "ZeroDivision" in shown) == (feedback, error)
    assert ("Mend it." in shown) == critique


def test_a_refusal_is_feedback(follow, server):
    server.script["coder"] = HASTY_PICK
    follow("paper_no_feedback", 2)
    assert not any("it needs" in request.user for request in server.requests)


def test_react_repeats_four_rounds_at_one_goal(follow, server, journal):
    run = follow("react", 6)
    assert [entry.attempt.round for entry in journal("entries")] == [1, 2, 3, 4, 1, 2]
    assert ({request.role for request in server.requests}, run.skills) == ({"coder"}, 0)
    assert "- log: craft plank" in server.requests[-1].user  # the hints that a curriculum gets


def test_with_no_critic_the_last_round_is_kept(follow, server):
    assert [follow("paper_no_critic", n).skills for n in (3, 4)] == [0, 1]
    assert not server.asked("critic")


def test_autogpt_plans_again_after_three_barren_subgoals_even_across_stops(follow, server, journal):
    plans = ["\n".join(f"Subgoal: get {n} {item}" for n in range(1, 9)) for item in ("log", "axe")]
    server.script["planner"] = in_turn(*plans)
    for calls in range(8):
        with pytest.raises(vl.Stopped):
            follow("autogpt", 6, max_calls=calls)
    follow("autogpt", 6)
    goals = [str(entry.attempt.task.goal) for entry in journal("entries")]
    assert goals == [*(f"get {n} log" for n in (1, 2, 3, 4)), "get 1 axe", "get 2 axe"]
    assert len(server.asked("planner")) == 2
