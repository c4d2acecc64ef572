"""`dataset`, and that it and Program-v0 show the very prompts that a model in a run is sent."""

import json

import gymnasium as gym
import pytest

import voyager_lite as vl
from tests import glade
from tests.llm.server import in_turn
from voyager_lite.cli import main
from voyager_lite.dataset.examples import as_reply
from voyager_lite.dataset.rows import rows_of
from voyager_lite.llm.prompts import BUILT_IN

TASKS = ("get 1 log", "get 1 plank", "get 1 pick", "get 1 log", "get 2 plank")
REPLIES = (glade.CHOP, glade.SAW, glade.HASTY_PICK, glade.PICK, glade.IDLE, glade.CHOP, glade.SAW)


@pytest.fixture
def model_run(learn, server):
    server.script["curriculum"] = in_turn(*(f"Task: {task}" for task in TASKS))
    server.script["coder"] = in_turn(*REPLIES)
    return learn(len(REPLIES), critic="built-in").folder


@pytest.fixture
def dataset(tmp_path):
    def dataset(*arguments):
        out = tmp_path / "data.jsonl"
        with pytest.raises(SystemExit) as ending:
            main(["dataset", *map(str, arguments), "--out", str(out)])
        if ending.value.code:
            return None
        return [json.loads(line) for line in out.read_text(encoding="ascii").splitlines()]

    return dataset


def sent_to_coder(server):
    return [
        [request.system, request.user] for request in server.requests if request.role == "coder"
    ]


def texts(messages):
    return [message["content"] for message in messages]


def test_a_models_rows_are_what_was_sent_and_replied(model_run, server, dataset):
    rows = dataset(model_run)
    sent = zip(sent_to_coder(server), REPLIES, strict=True)
    assert [texts(row["messages"]) for row in rows] == [[*asked, reply] for asked, reply in sent]
    assert [row["reward"] for row in rows] == [1, 1, 0, 1, 0, 1, 1]
    assert [message["role"] for message in rows[0]["messages"]] == ["system", "user", "assistant"]
    assert {(row["author"], row["prompt_source"]) for row in rows} == {("openai/gpt-4o", "sent")}
    assert [rows[3][key] for key in ("run", "iteration", "round")] == ["run", 4, 2]


def test_a_rendered_prompt_is_the_one_that_a_model_was_sent(model_run, server, dataset):
    rows = dataset(model_run, "--prompts", BUILT_IN)
    assert {row["prompt_source"] for row in rows} == {"rendered"}
    assert [texts(row["messages"][:2]) for row in rows] == sent_to_coder(server)
    assert "earlier attempts that are most like" in rows[-1]["messages"][1]["content"]


def test_a_system_message_that_has_changed_is_not_called_sent(model_run, dataset, monkeypatch):
    monkeypatch.setattr("voyager_lite.llm.prompts.describe_language", lambda: "Upgraded.")
    assert {row["prompt_source"] for row in dataset(model_run)} == {"user_sent"}


def test_the_environment_shows_the_prompts_of_a_run(learn, server, glade_rules, tmp_path):
    (tmp_path / "tasks.txt").write_text("get 1 pick\n")
    replies = (glade.CHOP, "No code.", glade.HASTY_PICK, glade.IDLE)
    server.script["coder"] = in_turn(*replies)
    bare = {"skills": False, "lessons": False, "history": False, "critic": "built-in"}
    learn(4, curriculum=tmp_path / "tasks.txt", **bare)
    with gym.make("VoyagerLite/Program-v0", goal="get 1 pick", rules=glade_rules) as env:
        infos = [env.reset(seed=0)[1], *(env.step(reply)[4] for reply in replies[:-1])]
    for info, (system, user) in zip(infos, sent_to_coder(server), strict=True):
        lines = [line for line in user.splitlines() if not line.startswith("Why: ")]
        assert texts(info["messages"]) == [system, "\n".join(lines)]


def test_the_learners_replies_pass_as_a_model_would_write_them(tmp_path, glade_rules, dataset):
    (tmp_path / "tasks.txt").write_text("mine 3 tree\nget 1 axe\nget 1 plank\n")
    run = vl.learn(tmp_path / "run", rules=glade_rules, curriculum=tmp_path / "tasks.txt")
    rows = dataset(run.folder, run.folder, "--passes")
    assert {(row["author"], row["reward"]) for row in rows} == {("built-in", 1)}
    assert len({row["iteration"] for row in rows}) == len(rows) >= 2
    assert rows[0]["goal"] == "mine 3 tree"
    with gym.make("VoyagerLite/Program-v0", goal=rows[0]["goal"], rules=glade_rules) as env:
        env.reset(seed=0)
        assert env.step(rows[0]["messages"][2]["content"])[1] == 1


def test_arguments_become_defaults():
    program = vl.Program('def f(bot, é="x", count=1):\r\n    pass\n', {"count": 30, "é": "é"})
    assert as_reply(program) == "```python\ndef f(bot, é='é', count=30):\n    pass\n```"


def test_a_pair_is_a_passed_round_and_the_failed_one_before_it(play, dataset):
    (pair,) = dataset(play().folder, "--pairs")
    assert glade.PICK in pair["chosen"][0]["content"]
    assert glade.IDLE in pair["rejected"][0]["content"]
    assert "Round 3 of 4" in pair["prompt"][1]["content"]
    assert pair["author"] == "script"


def test_the_reward_is_the_states_whatever_the_critic_said(play, dataset):
    lessons = [glade.lesson("log", glade.IDLE), glade.lesson("log", glade.CHOP)]
    lessons.append(glade.lesson(vl.Goal("hold", "log"), glade.IDLE))
    rows = dataset(play(lessons, critic="no_error").folder)
    assert [row["reward"] for row in rows] == [0, 1, 0]


def test_a_fork_does_not_repeat_its_parents_rows(tmp_path, glade_rules):
    vl.learn(tmp_path / "run", rules=glade_rules, iterations=4, light_loop=False)
    vl.fork(tmp_path / "run", tmp_path / "fork", 2)
    vl.resume(tmp_path / "fork")
    ours, theirs = (list(rows_of(tmp_path / name)) for name in ("fork", "run"))
    assert [row["messages"] for row in ours] == [row["messages"] for row in theirs[2:]]
    assert len(ours) == 2


def test_bad_input_is_refused_and_no_file_is_lost(play, dataset, tmp_path, capsys):
    run, out = play([glade.lesson("log", glade.CHOP)]).folder, tmp_path / "data.jsonl"
    refusals = {
        "not a run folder": [run, tmp_path],
        "not both": [run, "--passes", "--pairs"],
        "no passed round after a failed one": [run, "--pairs"],
    }
    for message, arguments in refusals.items():
        assert dataset(*arguments) is None
        assert message in capsys.readouterr().err
        assert not out.exists()
    out.write_text("mine")
    assert dataset(run) is None
    assert out.read_text() == "mine"
    assert len(dataset(run, "--force")) == 1
