"""Money, the journal of replies, and the settings that reach a model."""

import pytest

import voyager_lite as vl
from tests.glade import CHOP, HASTY_PICK, IDLE, SAW
from tests.llm.server import CutOff, Fault, in_turn
from voyager_lite.cli import main
from voyager_lite.store.writer import Store


def answer_from_the_prompt(server):
    """A model that gives the same reply to the same prompt, and so uses every role."""
    server.script = {
        "curriculum": lambda r: "Task: get 2 plank" if "get log" in r.user else "Task: get 1 log",
        "coder": lambda r: (
            'def chop(bot):\n    bot.mine("tree")'
            if "Task: get 1 log" in r.user
            else [IDLE, HASTY_PICK, SAW][("Round 2" in r.user) + 2 * ("Round 3" in r.user)]
        ),
        "critic": "Critique: Act.",
        "describer": "Fells a tree.",
    }


def test_a_stop_before_any_call_loses_nothing_and_pays_for_nothing_twice(learn, server):
    answer_from_the_prompt(server)
    whole = learn(4, folder="whole")
    assert len({request.role for request in server.requests}) == 4
    server.requests.clear()
    for calls in range(whole.model_calls):
        with pytest.raises(vl.Stopped, match="--max-calls"):
            learn(4, max_calls=calls)
        assert len(server.requests) == calls
    run = learn(4)
    assert (run.digest, run.cost_usd) == (whole.digest, whole.cost_usd)
    assert len(server.requests) == whole.model_calls


def test_a_crash_before_the_commit_keeps_the_replies(learn, server, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Store, "record", lambda *_, **__: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            learn()
    assert (learn().items, len(server.requests)) == (["log"], 2)


def test_a_finished_run_replays_with_no_server(learn, server, tmp_path):
    answer_from_the_prompt(server)
    first = learn(4)
    server.script = dict.fromkeys(server.script, Fault(401))
    again = {"config": first.folder / "run.toml", "replay": first.folder}
    run = vl.learn(tmp_path / "again", **again)
    assert (run.digest, run.cost_usd) == (first.digest, 0)
    with pytest.raises(vl.Stopped, match="holds no reply"):
        vl.learn(tmp_path / "again", **again, iterations=5)


def test_the_cap_on_tokens_is_never_passed(learn, journal):
    with pytest.raises(vl.Stopped, match="--max-tokens"):
        learn(20, max_tokens=9000)
    status = journal("status")
    assert 0 < status.prompt_tokens + status.reply_tokens <= 9000


def test_a_reply_that_a_cap_cut_short_is_paid_for_but_fails_no_task(learn, server, journal):
    server.script["coder"] = in_turn(CutOff("def chop("), CHOP)
    with pytest.raises(vl.Stopped, match="too little room"):
        learn(max_tokens=4500)
    assert server.requests[-1].body["max_tokens"] < 4000
    assert (journal("status").iterations, journal("status").model_calls) == (0, 2)
    assert learn().last_passed


def test_a_cap_on_cost_needs_a_price(learn, tmp_path):
    with pytest.raises(vl.BadInput, match="price of openai/my-own is unknown"):
        learn(model="openai/my-own", max_cost=1)
    assert not (tmp_path / "run").exists()
    run = learn(model="openai/my-own", max_cost=1, price=(2, 10))
    assert run.cost_usd == pytest.approx((2 * run.prompt_tokens + 10 * run.reply_tokens) / 1e6)


def test_a_missing_key_is_named_before_any_call(learn, monkeypatch):
    monkeypatch.setattr("voyager_lite.llm.faults.tenacity", None)  # so that nothing can be sent
    with pytest.raises(vl.Stopped, match="set OPENAI_API_KEY"):
        learn(api_base=None)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model": "my-own"}, "openai/NAME"),
        ({"model": "", "curriculum": "model"}, "needs a model"),
        ({"api_base": "127.0.0.1:1"}, "must start with http"),
        ({"api_base": "http://me:secret@127.0.0.1:1"}, "keys go in the environment"),
        ({"models": {"judge": "x"}}, "'critic'"),
        ({"coder": "human"}, "coder"),
        ({"without": ["feedbak"]}, "'feedback'"),
        ({"max_cost": float("nan")}, "max_cost"),
        ({"replay": "nowhere"}, "not a run folder"),
    ],
)
def test_a_bad_setting_is_refused_before_a_folder_is_made(learn, tmp_path, settings, message):
    with pytest.raises(vl.BadInput, match=message) as refusal:
        learn(**settings)
    assert "secret" not in str(refusal.value)
    assert not (tmp_path / "run").exists()


def test_the_endpoint_may_change_but_not_the_model(learn, server):
    learn()
    assert learn(2, api_base=f"{server.url}/other/v1", timeout=5).iterations == 2
    with pytest.raises(vl.BadInput, match="started with model"):
        learn(3, model="openai/gpt-4o-mini")


def test_the_command_line_shows_the_estimate_and_the_total(server, glade_rules, tmp_path, capsys):
    server.script["coder"] = CHOP
    run = str(tmp_path / "run")
    model = ["--model=openai/gpt-4o", f"--api-base={server.url}/v1", f"--rules={glade_rules}"]
    with pytest.raises(SystemExit, match="3"):
        main(["learn", "--run", run, "--iterations=3", "--max-calls=3", *model])
    shown = capsys.readouterr()
    assert "3 iterations of openai/gpt-4o take about" in shown.err
    assert "3 calls" in shown.out
    assert "$0.00" in shown.out
    with pytest.raises(SystemExit, match="0"):
        main(["resume", run, "--max-calls=6"])
