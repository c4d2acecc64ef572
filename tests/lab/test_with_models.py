"""Sweeps and tuning against a model on loopback. No figure from it is ever a result."""

from pathlib import Path

import pytest

import voyager_lite as vl
from tests import glade
from tests.llm.server import CutOff
from voyager_lite.lab import fingerprint
from voyager_lite.lab.experiment import experiment
from voyager_lite.lab.pools import InProcess
from voyager_lite.lab.spec import read_spec
from voyager_lite.lab.sweep import Runner
from voyager_lite.lab.tune import Tuner

MODELS = Path(__file__).parents[2] / "experiments" / "models.toml"
ADVICE = "Fell trees. {{ 1 + 1 }} {% endraw %}"
STOPS_ONCE = """
import pathlib
from voyager_lite import Stopped
from voyager_lite.agent.critic import StateCritic

class Critic(StateCritic):
    def judge(self, task, outcome, situation):
        flag = pathlib.Path({flag!r})
        if situation.iteration == 2 and not flag.exists():
            flag.touch()
            raise Stopped("not now")
        return super().judge(task, outcome, situation)
"""


@pytest.fixture
def model(server):
    return f'model = "openai/gpt-4o"\napi_base = "{server.url}/v1"\nreply_tokens = 50\n'


def test_every_arm_of_the_models_spec_runs(lab, server):
    server.script |= {
        "critic": "Success: yes",
        "describer": "Fells.",
        "planner": "Subgoal: get 1 log",
    }
    server.script["coder"] = 'def chop(bot):\n    bot.mine("tree")\n'
    spec = read_spec(MODELS, seeds=1, measures=["items"], figures=[])
    settings = {"model": "openai/gpt-4o", "api_base": f"{server.url}/v1", "iterations": 2}
    out, rules = lab.folder / "out", lab.folder / "glade.toml"
    experiment(spec, MODELS.parent, out, Runner(out / "runs", 1), rules=rules, **settings)
    rows = lab.rows()
    assert [row["arm"] for row in rows] == ["ours", "paper", "react", "reflexion", "autogpt"]
    assert {(r["state"], r["coder"], r["items"]) for r in rows} == {
        ("finished", "openai/gpt-4o", "1")
    }
    assert all(int(row["tokens"]) > 0 for row in rows)


@pytest.mark.parametrize("at_once", [1, 3])
def test_runs_share_one_cap_and_go_on_when_it_is_raised(lab, model, at_once, monkeypatch):
    # All three are then funded before the sweep hears what any has spent.
    monkeypatch.setattr(InProcess, "size", lambda _: at_once)
    lab.write("[arms.a]", "seeds = 3", f"{model}iterations = 4\nlight_loop = false")
    lab.run(max_cost=0.03)
    assert 0.01 < sum(float(row["cost_usd"]) for row in lab.rows()) <= 0.03
    assert "stopped" in {row["state"] for row in lab.rows()}
    lab.run(max_cost=1)
    assert {(row["state"], row["iterations"]) for row in lab.rows()} == {("finished", "4")}


def tuner(lab, **options):
    out = lab.folder / "out"
    return Tuner(
        read_spec(lab.folder / "spec.toml"), lab.folder, out, Runner(out / "runs", 1), **options
    )


def test_advice_that_helps_is_kept_as_plain_text_and_never_paid_for_twice(lab, server, model):
    server.script["other"] = lambda request: ADVICE if "Hum." in request.user else "Hum."
    server.script["coder"] = lambda r: glade.CHOP if "{{ 1 + 1 }}" in r.system else glade.IDLE
    lab.write("[arms.a]", "seeds = 1", f"{model}iterations = 1")
    first = tuner(lab, feedback="Get wood")
    assert [decision.kept for decision in first.decisions(2)] == [False, True]
    asked = server.asked("other")[0].user
    assert "Get wood" in asked
    assert "get 1 log: " in asked
    assert "+Fell trees. {{ 1 + 1 }}" in first.present()

    calls = len(server.requests)
    assert [decision.kept for decision in tuner(lab, feedback="Get wood").decisions(2)] == [
        False,
        True,
    ]
    assert len(server.requests) == calls
    settings = {"model": "openai/gpt-4o", "api_base": f"{server.url}/v1", "iterations": 1}
    rules, config = lab.folder / "glade.toml", lab.folder / "out" / "tuned.toml"
    assert vl.learn(lab.folder / "run", config=config, rules=rules, **settings).items == ["log"]


def test_a_gain_that_costs_a_retained_case_is_discarded(lab, server, model):
    def coder(request):
        is_helped = "Fell trees." in request.system
        return glade.CHOP if is_helped != ("1999" in request.system) else glade.IDLE

    server.script |= {"other": "Fell trees.", "coder": coder}
    cases = "[arms.a]\n[cases.target]\n[cases.old]\nticks = 1999"
    lab.write(cases, 'seeds = 1\nretained = "old"', f"{model}iterations = 1")
    tuning = tuner(lab)
    (decision,) = tuning.decisions(1)
    assert (decision.kept, decision.reason) == (
        False,
        "items is 1 worse on the retained seeds of old",
    )
    assert tuning.present() == ""


def test_without_a_model_it_tries_each_weight_once(lab):
    lab.write("[arms.a]", "seeds = 1", "iterations = 1")
    changes = [decision.candidate.change for decision in tuner(lab).decisions(99)]
    assert len(set(changes)) == len(changes) == 12
    with pytest.raises(vl.BadInput, match="only a model can act on feedback"):
        tuner(lab, feedback="Be quick")


@pytest.mark.parametrize("iterations", [1, 30])
@pytest.mark.parametrize("reply", ["", CutOff("<think>First, I")])
def test_a_model_that_never_answers_fails_and_gets_no_score(lab, server, model, reply, iterations):
    server.script["coder"] = reply
    lab.write("[arms.a]", "seeds = 1", f"{model}iterations = {iterations}\nstall = 4")
    lab.run(max_cost=5)
    (row,) = lab.rows()
    assert (row["state"], row["items"]) == ("failed", "")
    assert len(server.asked("coder")) < 20


def test_a_run_that_has_moved_as_on_a_cluster_finds_its_replay(lab, server, model):
    settings = f"{model}iterations = 3\nlight_loop = false"
    lab.write("[arms.a]", "seeds = 1", settings)
    lab.run("paid")
    (paid,), calls = lab.rows("paid"), len(server.requests)
    (lab.folder / "mine.py").write_text(STOPS_ONCE.format(flag=str(lab.folder / "stopped")))
    replay = lab.run_folder(paid, "paid").as_posix()
    lab.write(f'[arms.a]\nreplay = "{replay}"\ncritic = "mine.py:Critic"', "seeds = 1", settings)
    lab.run("first")
    assert lab.rows("first")[0]["state"] == "stopped"
    (lab.folder / "first").rename(lab.folder / "out")
    lab.run()
    (row,) = lab.rows()
    assert (row["state"], row["iterations"], len(server.requests)) == ("finished", "3", calls)


def test_tuning_leaves_the_users_own_prompts_and_folders_alone(lab, model):
    mine = [lab.folder / "out/prompts/coder.system.jinja", lab.folder / "out/coach/inputs/notes"]
    for path in mine:
        path.parent.mkdir(parents=True)
        path.write_text("You write.")
    lab.write("[arms.a]", "seeds = 1", f"{model}iterations = 1")
    with pytest.raises(vl.BadInput, match=r"coder\.system\.jinja is there already, and may hold"):
        tuner(lab)
    assert [path.read_text() for path in mine] == ["You write."] * 2


def test_a_key_goes_to_a_specs_endpoint_only_once_the_user_names_it(
    lab, server, model, cli, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", "a-test-key")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(lab.folder / "config"))
    lab.write("[arms.a]", "seeds = 1", f"{model}iterations = 1")
    cli("experiment", "spec.toml", "--out", "one", "--workers", 1)
    cli("tune", "spec.toml", "--out", "tuned", "--workers", 1, "--proposals", 1)
    assert "a-test-key" not in repr(server.requests)
    cli("experiment", "spec.toml", "--out", "two", "--workers", 1, "--api-base", f"{server.url}/v1")
    assert "a-test-key" in repr(server.requests)


def test_paying_again_after_the_code_has_changed_takes_the_users_word(
    lab, server, model, cli, monkeypatch
):
    spec = lab.write("[arms.a]", "seeds = 1", f"{model}iterations = 1")
    command = ("experiment", spec, "--out", lab.folder / "out", "--workers", 1)
    assert cli(*command)[0] == 0
    paid = len(server.requests)
    monkeypatch.setitem(fingerprint._package_files(), "agent/loop.py", "edited")
    code, _, error = cli(*command)
    assert (code, "--reuse" in error, "--rerun" in error) == (2, True, True)
    assert (cli(*command, "--reuse")[0], len(server.requests)) == (0, paid)
    assert (cli(*command, "--rerun")[0], len(server.requests)) == (0, 2 * paid)
