"""Models that think, request parameters, and replies that must not count against a model."""

import json
import threading

import pytest

import voyager_lite as vl
from tests.glade import CHOP
from tests.llm.conftest import WIRES
from tests.llm.server import CutOff, Fault, Raw, in_turn
from tests.llm.test_trust import command
from voyager_lite.llm.prompts import Prompts
from voyager_lite.sandbox import describe_language

THINKING = CutOff("<think>Let me see")


def room_of(request):
    return request.body.get("max_tokens") or request.body["max_completion_tokens"]


def openai_reply(text=CHOP, ending="stop", message=(), **usage):
    choice = {"index": 0, "finish_reason": ending, "message": {"content": text, **dict(message)}}
    return Raw(
        {"choices": [choice], "usage": {"prompt_tokens": 2000, "completion_tokens": 9} | usage}
    )


@pytest.mark.parametrize(("model", "room"), [("o3-mini", 25_000), ("gpt-4o", 4000), ("mine", 4000)])
def test_a_model_that_is_known_to_think_gets_room_for_it(learn, server, model, room):
    learn(model=f"openai/{model}")
    assert {room_of(request) for request in server.requests} == {room}


def test_an_unlisted_model_gets_that_room_once_it_has_needed_it(learn, server):
    server.script["coder"] = lambda request: CHOP if room_of(request) > 9000 else THINKING
    assert learn(2, model="openai/mine").items == ["log"]
    assert learn(3, model="openai/mine").last_passed  # a resume remembers


def test_that_room_shrinks_to_fit_the_servers_context(learn, server):
    def coder(request):
        if room_of(request) > 16_000:
            return Fault(400, "This model's maximum context length is 16384 tokens.")
        return CHOP if room_of(request) > 9000 else THINKING

    server.script["coder"] = coder
    assert learn(2, model="openai/mine").items == ["log"]


def test_and_to_fit_a_rate_limit_with_none_of_the_prompt_lost(learn, server):
    too_large = Fault(429, "Request too large for o3-mini on tokens per min (TPM)")
    server.script["coder"] = lambda request: too_large if room_of(request) > 9000 else CHOP
    assert learn(model="openai/o3-mini").items == ["log"]
    assert len({request.user for request in server.asked("coder")}) == 1


@pytest.mark.parametrize("role", ["curriculum", "coder", "critic"])
def test_a_model_that_only_thinks_stops_the_run_early(learn, server, journal, tmp_path, role):
    good = server.script | {
        "curriculum": "Task: be ever so very wonderful",
        "critic": "Success: yes",
    }
    server.script = good | {role: THINKING}
    with pytest.raises(vl.Stopped, match=r"reply_tokens = 4000 on thinking.*--reply-tokens"):
        learn(40, model="openai/o3-mini", reply_tokens=4000)
    assert len(server.asked(role)) == 3
    done = journal("status").iterations
    assert done == {"curriculum": 1, "coder": 2, "critic": 0}[role]

    # However often it is resumed, it never drifts into a stall, which a sweep would score.
    folder = tmp_path / "run"
    assert (command("resume", folder), journal("status").iterations) == (3, done)
    server.script = good
    assert command("resume", folder, "--reply-tokens=30000", f"--iterations={done + 1}") == 0
    assert room_of(server.requests[-1]) == 30_000


def test_a_small_cap_is_still_usable_by_a_model_that_thinks(learn, server, journal):
    with pytest.raises(vl.Stopped, match=r"--max-cost 0\.03"):
        learn(40, model="openai/o3-mini", max_cost=0.03, stall=0)
    assert 0.02 < journal("status").cost_usd <= 0.03
    assert 6000 < room_of(server.requests[0]) < 0.03 / 4.4e-6  # all that the cap can pay for


@pytest.mark.parametrize("wire", ["openrouter"])
def test_a_cap_holds_with_ones_own_key_behind_openrouter(chat):
    upstream = {"cost": 0.01, "cost_details": {"upstream_inference_cost": 0.2}}
    assert chat(openai_reply(is_byok=True, **upstream)).cost_usd == pytest.approx(0.21)
    assert chat(openai_reply(is_byok=False, **upstream)).cost_usd == 0.01
    assert chat(openai_reply(is_byok=True, cost=0)).cost_usd is None


def test_a_call_that_timed_out_counts_against_the_cap(learn, server, journal, waits):
    over = threading.Event()
    server.script["curriculum"] = lambda _: over.wait(30) and ""
    with pytest.raises(vl.Stopped, match=r"--timeout.*--max-cost"):
        learn(timeout=0.2, max_cost=0.06)
    over.set()
    assert 0.04 < journal("status").cost_usd <= 0.06


@pytest.mark.parametrize("wire", WIRES)
def test_a_parameter_is_passed_through_and_recorded_as_it_was_sent(chat, server):
    sent = chat("ok", request={"top_k": 7}, temperature=0.5).sent
    assert (sent["top_k"], sent["temperature"]) == (7, 0.5)
    assert '"top_k": 7' in json.dumps(server.requests[0].body)
    assert "user" not in json.dumps(sent)


def test_a_parameter_that_litellm_would_drop_is_sent(chat, server):
    chat("ok", request={"reasoning_effort": "low"})
    assert server.requests[0].body["reasoning_effort"] == "low"


def test_options_add_to_the_parameters_of_a_config_file(server, glade_rules, tmp_path):
    (tmp_path / "c.toml").write_text("[request]\nseed = 4\ntop_p = 0.1")
    start = ["learn", "--run", tmp_path / "run", "--iterations=1", "--rules", glade_rules]
    start += ["--model=openai/mine", "--api-base", server.url, "--config", tmp_path / "c.toml"]
    typed = ["top_p=0.9", "temperature=0.2", "mode=fast", 'thinking={"type": "disabled"}']
    assert command(*start, *(f"--request={each}" for each in typed)) == 0
    wanted = {"seed": 4, "top_p": 0.9, "temperature": 0.2, "mode": "fast"}
    assert server.requests[0].body.items() >= wanted.items()
    assert server.requests[0].body["thinking"] == {"type": "disabled"}
    assert command(*start) == 2  # a repeated command must not lose them in silence
    assert [command(*start, f"--request={bad}") for bad in ("top_p", "a={b")] == [2, 2]


def test_a_dropped_temperature_is_shown_and_recorded(learn, journal, capsys):
    run = learn(model="openai/o3-mini", temperature=0.2)
    assert run.sent == {"openai/o3-mini": {"max_completion_tokens": 25_000}}
    assert all(reply.sent == {"max_completion_tokens": 25_000} for reply in journal("replies"))
    command("status", run.folder)
    assert all("no temperature" in stream for stream in capsys.readouterr())


@pytest.mark.parametrize("name", ["temperature", "top_p"])
def test_a_rejected_parameter_can_be_unset(learn, server, tmp_path, name):
    rejected = Fault(400, f"Unsupported parameter: '{name}'")
    server.script["coder"] = lambda request: rejected if name in request.body else CHOP
    with pytest.raises(vl.Stopped, match=f"--unset {name}"):
        learn(model="openai/mine", request={name: 0.2})
    assert command("resume", tmp_path / "run", "--unset=tempreture") == 2
    assert command("resume", tmp_path / "run", "--unset", name) == 0
    assert name not in (tmp_path / "run" / "run.toml").read_text()


def test_a_server_that_cuts_the_prompt_stops_the_run(learn, server, journal):
    server.script["coder"] = openai_reply(prompt_tokens=128)
    with pytest.raises(vl.Stopped, match="cut the prompt: it counted 128 tokens"):
        learn()
    assert (journal("status").iterations, journal("status").model_calls) == (0, 2)
    assert learn(detect_truncation=False).items == ["log"]


@pytest.mark.parametrize(
    ("wire", "reply", "cause"),
    [
        ("openai", openai_reply(CHOP[:20], "content_filter"), "content_filter"),
        ("openai", openai_reply(None, message={"refusal": "I will not"}), "refusal: I will not"),
        ("openai", openai_reply("", "error"), "error"),
        (
            "anthropic",
            Raw({"content": [], "stop_reason": "refusal", "usage": {"input_tokens": 2000}}),
            "refusal",
        ),
        (
            "gemini",
            Raw({"candidates": [{"finishReason": "RECITATION"}], "usageMetadata": {}}),
            "RECITATION",
        ),
    ],
)
def test_why_a_provider_withheld_a_reply_is_told(learn, server, journal, reply, cause):
    server.script["coder"] = reply
    with pytest.raises(vl.Stopped, match=f"ended the last with {cause}"):
        learn(40)
    assert f"the provider ended the reply with {cause}" in server.asked("coder")[1].user
    assert journal("replies", "coder")[0].refusal == cause


def test_replies_are_found_after_an_upgrade_changes_a_system_message(learn, server, monkeypatch):
    whole = learn(2, folder="whole")
    with pytest.raises(vl.Stopped):
        learn(2, max_calls=3)
    render, calls = Prompts._render, len(server.requests)
    monkeypatch.setattr(
        Prompts, "_render", lambda self, name, v: render(self, name, v) + "." * ("system" in name)
    )
    assert learn(2, folder="replay", replay=whole.folder).digest == whole.digest
    assert learn(2).digest == whole.digest
    assert len(server.requests) == calls + 1
    with pytest.raises(vl.Stopped, match="holds no reply"):
        learn(2, folder="other", replay=whole.folder, ticks=999)


def test_gpt_oss_plays_every_role_in_its_markup(learn, server):
    def marked(answer):
        thought = "<|channel|>analysis<|message|>Task: get 9 gem\nSuccess: no<|end|>"
        return f"{thought}<|start|>assistant<|channel|>final<|message|>{answer}<|return|>"

    tasks = in_turn(marked("Task: get 1 log"), marked("Task: be ever so very wonderful"))
    server.script = {"curriculum": tasks, "coder": marked(CHOP), "critic": marked("yes")}
    run = learn(2)
    assert (run.items, run.last_passed, bool(server.asked("critic"))) == (["log"], True, True)


def test_the_coder_is_told_what_of_python_it_can_use(learn, server):
    learn()
    assert describe_language() in server.asked("coder")[0].system


def test_a_sweep_does_not_score_a_model_that_only_thinks(server, glade_rules, tmp_path):
    server.script["coder"] = THINKING
    spec = tmp_path / "spec.toml"
    spec.write_text(f"seeds = 1\nfigures = []\n[arms.a]\nrules = '{glade_rules}'")
    model = ["--model=openai/o3-mini", f"--api-base={server.url}", "--max-cost=5"]
    assert command("experiment", spec, "--workers=1", "--out", tmp_path / "out", *model) != 0
    assert len(server.asked("coder")) == 3
    assert "finished" not in (tmp_path / "out" / "runs.csv").read_text()
