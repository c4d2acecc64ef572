"""What users of similar tools have met, through litellm, in both wire formats."""

import subprocess
import sys
import threading
import time
from email.utils import formatdate

import pytest

import voyager_lite as vl
from tests.glade import CHOP, HASTY_PICK
from tests.llm.server import NOTHING, CutOff, Fault, in_turn
from voyager_lite.llm.faults import PATIENCE, TRIES

TOO_LONG = {
    "openai": Fault(400, "This model's maximum context length is 100 tokens."),
    "anthropic": Fault(400, "prompt is too long: 900 tokens > 100 maximum"),
}


@pytest.fixture(params=["openai", "anthropic"])
def wire(request):
    return request.param


@pytest.mark.parametrize("role", ["curriculum", "coder", "critic"])
@pytest.mark.parametrize(("status", "cause"), [(401, "refused the key"), (404, "was not found")])
def test_a_refusal_stops_the_run_and_fails_no_task(learn, server, journal, role, status, cause):
    server.script |= {"coder": "def idle(bot):\n    pass", role: Fault(status)}
    with pytest.raises(vl.Stopped, match=cause):
        learn()
    assert len(server.asked(role)) == 1
    assert journal("status").iterations == 0
    assert journal("knowledge").tasks == {}


def test_it_waits_as_long_as_it_is_told_and_counts_one_iteration(learn, server, waits):
    busy = [Fault(429, headers={"Retry-After": seconds}) for seconds in ("7", "3")]
    server.script["coder"] = in_turn(*busy, CHOP)
    run = learn()
    assert waits == [7, 3]
    assert (run.iterations, run.items, run.model_calls) == (1, ["log"], 2)


def test_retry_after_may_be_a_date(learn, server, waits):
    date = formatdate(time.time() + 200, usegmt=True)
    server.script["coder"] = in_turn(Fault(503, headers={"Retry-After": date}), CHOP)
    learn()
    assert 30 < waits[0] <= 200


@pytest.mark.parametrize(
    "fault",
    [Fault(429, headers={"Retry-After": "86400"}), Fault(429, "You exceeded your current quota")],
)
def test_a_spent_quota_is_not_waited_for(learn, server, waits, fault):
    server.script["coder"] = fault
    with pytest.raises(vl.Stopped, match="quota"):
        learn()
    assert waits == []


def test_an_outage_is_retried_then_stops_and_loses_no_reply(learn, server, waits):
    server.script["coder"] = Fault(500, "on fire")
    with pytest.raises(vl.Stopped, match="on fire"):
        learn()
    assert waits[:8] == [1, 2, 4, 8, 16, 32, 60, 60]
    assert PATIENCE <= sum(waits) <= PATIENCE + 60
    server.script["coder"] = CHOP
    assert learn().items == ["log"]
    assert len(server.asked("curriculum")) == 1


def test_a_reply_that_is_too_slow_is_asked_for_again(learn, server, waits):
    def slow_once(request):
        if len(server.asked("coder")) == 1:
            asked_again.wait(30)
        asked_again.set()
        return CHOP

    asked_again = threading.Event()
    server.script["coder"] = slow_once
    assert learn(timeout=1).items == ["log"]
    assert waits


def test_an_address_that_never_answered_is_named_after_a_few_tries(learn, server, waits):
    server.shutdown()
    server.server_close()
    with pytest.raises(vl.Stopped, match=server.url):
        learn()
    assert len(waits) == TRIES - 1


def test_the_program_is_found_however_it_is_wrapped(learn, server, journal):
    replies = [
        f"```python\n{CHOP}```",
        CHOP,
        f"```python\nONE = 1\n```\nThen:\n```\n{CHOP.replace('count)', 'ONE)')}```",
        f"Here it is.\n\n{CHOP}\nThat fells a tree.",
        f"<think>```python\ndef no(bot): ...\n```</think>\n```py\n{CHOP}```",
    ]
    server.script["coder"] = in_turn(*replies)
    learn(len(replies))
    assert [entry.attempt.verdict.passed for entry in journal("entries")] == [True] * len(replies)


@pytest.mark.parametrize(
    ("reply", "named"),
    [
        ("", "was empty"),
        (None, "was empty"),
        (NOTHING, "was empty"),
        ("<think>Let me see.</think>", "was all thinking"),
        (CutOff("<think>Let me"), "was cut off"),
        (CutOff(f"```python\n{CHOP}"), "was cut off"),
    ],
)
def test_a_reply_with_no_program_is_named_to_the_model(learn, server, reply, named):
    server.script["coder"] = in_turn(reply, CHOP)
    run = learn(2)
    assert f"Your last reply could not be run: the reply {named}" in server.asked("coder")[1].user
    assert (run.iterations, run.items) == (2, ["log"])


def test_a_model_that_does_nothing_is_stopped_by_default(learn, server, journal):
    server.script["coder"] = "def idle(bot):\n    pass"
    with pytest.raises(vl.Stopped, match="no new item or skill in 20 iterations"):
        learn(160)
    assert journal("status").iterations == 20
    assert learn(22, stall=0).iterations == 22


def test_three_spellings_are_one_task_which_rests_after_failing(learn, server, journal):
    spellings = ["wooden pickaxe", "wooden_pickaxe", "Wooden Pickaxes", "log"]
    server.script["curriculum"] = in_turn(*(f"Task: craft 1 {name}" for name in spellings))
    server.script["coder"] = in_turn(HASTY_PICK, CHOP)
    learn(3, rounds=1)
    tasks = journal("knowledge").tasks
    assert {key: task.failures for key, task in tasks.items()} == {
        "get wooden_pickaxe": 1,
        "get log": 0,
    }
    assert '"get wooden_pickaxe" failed lately and is resting' in server.asked("curriculum")[2].user


def test_a_run_stops_inside_its_cap_and_goes_on_when_it_is_raised(learn, journal):
    with pytest.raises(vl.Stopped, match=r"--max-cost 0\.05"):
        learn(20, max_cost=0.05)
    stopped = journal("status")
    assert 0.03 < stopped.cost_usd <= 0.05
    run = learn(20, max_cost=5)
    assert run.iterations == 20
    assert run.cost_usd == pytest.approx(sum(reply.cost_usd for reply in journal("replies")))


def test_a_local_model_needs_no_key_and_its_cost_is_unknown(learn, wire, capsys):
    run = learn(model=f"{wire}/my-own")
    assert (run.items, run.cost_usd) == (["log"], None)
    assert "unknown price" in capsys.readouterr().err


def test_a_prompt_that_is_too_long_is_trimmed_in_order(learn, server, wire):
    def fussy(request):
        return TOO_LONG[wire] if "Seen, and" in request.user else CHOP

    server.script["coder"] = fussy
    assert learn().items == ["log"]
    assert len(server.asked("coder")) == 2


def test_a_prompt_that_can_never_fit_stops_the_run(learn, server, wire, journal):
    server.script["coder"] = TOO_LONG[wire]
    with pytest.raises(vl.Stopped, match="too long"):
        learn()
    assert journal("status").iterations == 0


def test_rubbish_earns_no_items_and_no_skills(learn, server):
    rubbish = [
        "",
        "yes",
        "Success: yes",
        "\ud800 {{ 7 }} %s",
        "def f(bot:",
        "```\n" * 99,
        "a" * 10**6,
    ]
    tasks = ["Task: be wonderful in every possible way", "Task: get 1 log", *rubbish]
    server.script = {
        "curriculum": lambda _: tasks[len(server.requests) % len(tasks)],
        "coder": lambda _: [*rubbish, "def f(bot): pass"][len(server.asked("coder")) % 8],
        "critic": "Success: yes",
    }
    run = learn(18)
    assert (run.iterations, run.items, run.skills) == (18, [], 0)
    assert len(server.asked("coder")) >= 8


@pytest.mark.parametrize("wire", ["neither"])
def test_nothing_without_a_model_imports_litellm_or_connects(tmp_path, glade_rules, wire):
    script = f"""
import contextlib, sys
connections = []
sys.addaudithook(lambda event, _: event == "socket.connect" and connections.append(event))
import gymnasium, voyager_lite
from voyager_lite.cli import main
for command in (["--help"], ["learn", "--iterations=2", "--rules", {str(glade_rules)!r}]):
    with contextlib.suppress(SystemExit):
        main(command)
for name in [name for name in gymnasium.registry if name.startswith("VoyagerLite/")][:1]:
    gymnasium.make(name)
print("litellm" in sys.modules, connections)
"""
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert "Digest" in output
    assert output.splitlines()[-1] == "False []"
