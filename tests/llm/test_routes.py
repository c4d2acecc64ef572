"""What we assume of litellm, on each provider's route."""

import os
import subprocess
import sys

import pytest

import voyager_lite as vl
from tests.glade import CHOP
from tests.llm.conftest import WIRES
from tests.llm.server import CutOff, Fault, Raw, Server, in_turn
from voyager_lite.llm.endpoint import TooLong

KEY = "sk-a-very-secret-key-0123456789"
every_route = pytest.mark.parametrize("wire", WIRES)


@every_route
def test_the_messages_arrive_apart_and_a_cut_off_reply_is_noticed(chat, server):
    assert [chat(reply).cut_off for reply in ("whole", CutOff("half"))] == [False, True]
    assert (server.requests[0].system, server.requests[0].user) == ("system", "user")


@every_route
def test_only_a_fault_that_may_pass_is_tried_again(chat, server, waits):
    passing = [Fault(status, headers={"Retry-After": "3"}) for status in (408, 429, 500, 529)]
    assert (chat(*passing, "at last").text, waits) == ("at last", [3] * 4)
    for status in (400, 401, 402, 403, 404):
        with pytest.raises(vl.Stopped, match=rf"\({status}\)"):
            chat(Fault(status), "too late")
    assert len(server.requests) == 10


@pytest.mark.parametrize("header", ["nan", "soon", ""])
def test_a_retry_after_that_means_nothing_is_ignored(chat, waits, header):
    chat(Fault(429, headers={"Retry-After": header}), "ok")
    assert waits == [1]


@pytest.mark.parametrize("wire", ["gemini"])
def test_geminis_limit_for_a_minute_is_not_taken_for_a_spent_quota(chat, waits):
    details = {"details": [{"retryDelay": "26s"}]}
    chat(Fault(429, "You exceeded your current quota", details=details), "ok")
    assert waits == [27]


@pytest.mark.parametrize(
    ("wire", "fault"),
    [
        ("openai", Fault(400, "Your input exceeds the context window of this model.")),
        ("openai", Fault(413)),
        ("openai", Fault(429, "Request too large for gpt-4o on tokens per min (TPM)")),
        ("anthropic", Fault(400, "prompt is too long: 900 tokens > 100 maximum")),
        ("gemini", Fault(400, "The count (9) exceeds the maximum number of tokens allowed (1).")),
        ("ollama", Fault(500, "the input length exceeds the context length")),
        ("openrouter", Fault(400, "This endpoint's maximum context length is 100 tokens.")),
    ],
)
def test_each_way_to_say_too_long_is_understood_at_once(chat, waits, fault):
    with pytest.raises(TooLong):
        chat(fault)
    assert waits == []


@every_route
def test_a_body_of_the_wrong_shape_stops_the_run_with_no_traceback(chat):
    with pytest.raises(vl.Stopped, match="gave no reply") as stop:
        chat(Raw({"hello": "world"}))
    assert "Traceback" not in str(stop.value)


def test_a_reasoning_model_gets_the_parameters_that_it_takes(chat, server):
    chat("ok", model="openai/o3-mini", temperature=0)
    sent = server.requests[0].body
    assert sent["max_completion_tokens"] == 1000
    assert not {"max_tokens", "temperature"} & set(sent)


@pytest.mark.parametrize("wire", ["anthropic", "openrouter"])
def test_an_anthropic_model_is_asked_to_cache_the_system_message(chat, server):
    chat("ok")
    assert "cache_control" in str(server.requests[0].body)


@pytest.mark.parametrize("wire", ["gemini"])
def test_thinking_is_paid_for_and_cached_tokens_cost_less(chat):
    def answer(**more):
        usage = {"promptTokenCount": 2000, "candidatesTokenCount": 100, "totalTokenCount": 2100}
        candidate = {"content": {"parts": [{"text": "ok"}]}}
        return chat(Raw({"candidates": [candidate], "usageMetadata": usage | more}))

    thought = answer(thoughtsTokenCount=500, totalTokenCount=2600)
    assert thought.reply_tokens == 600
    assert answer(cachedContentTokenCount=1000).cost_usd < answer().cost_usd < thought.cost_usd


@pytest.mark.parametrize("wire", ["openrouter"])
def test_what_openrouter_says_that_it_charged_is_the_cost(chat):
    usage = {"prompt_tokens": 10, "completion_tokens": 1, "total_tokens": 11, "cost": 0.25}
    reply = Raw({"choices": [{"index": 0, "message": {"content": "ok"}}], "usage": usage})
    assert chat(reply).cost_usd == 0.25
    assert chat(reply, price=(0, 1e6)).cost_usd == 1


@pytest.mark.parametrize("wire", ["ollama"])
def test_ollama_gets_room_for_the_prompt_and_only_the_given_address_is_used(
    learn, server, monkeypatch
):
    with Server() as default:
        monkeypatch.setenv("OLLAMA_API_BASE", default.url)
        run = learn(model="ollama/not-looked-up-before", prompt_tokens=3000, reply_tokens=500)
        default.shutdown()
    assert (run.items, run.cost_usd) == (["log"], None)
    assert server.requests[0].body["options"]["num_ctx"] == 3500
    assert (default.lookups, default.requests) == (0, [])


@every_route
def test_the_key_goes_to_the_server_and_nowhere_else(
    learn, server, wire, tmp_path, monkeypatch, capfd, waits
):
    monkeypatch.setenv(f"{wire.upper()}_API_KEY", KEY)
    server.script["coder"] = in_turn(f"# {KEY}\n{CHOP}", Fault(500, KEY), Fault(401, f"bad {KEY}"))
    with pytest.raises(vl.Stopped, match="refused the key") as stop:
        learn(2)
    assert KEY in str(server.requests[0].headers)
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert KEY.encode() not in stored
    assert KEY not in f"{stop.value}{capfd.readouterr()}"


@pytest.mark.parametrize("wire", ["openai", "gemini", "openrouter"])
def test_a_key_that_kept_its_line_ending_works(chat, server, wire, monkeypatch):
    monkeypatch.setenv(f"{wire.upper()}_API_KEY", f"{KEY}\r")
    chat("ok")
    assert any(value.endswith(KEY) for value in server.requests[0].headers.values())


def test_litellm_reaches_for_nothing_but_the_endpoint_and_reads_no_env_file(server, tmp_path):
    (tmp_path / ".env").write_text("FROM_THE_FILE=1\n")
    script = f"""
import os, sys
def only_the_server(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        address = arguments[1] if event == "socket.connect" else arguments
        if address[:2] != {server.server_address}:
            print(address)
            raise OSError("not the server")
sys.addaudithook(only_the_server)
from voyager_lite.llm.endpoint import Endpoint
from voyager_lite.settings import Settings
for model, _ in {list(WIRES.values())}:
    Endpoint(model, Settings(api_base={server.url!r}), lambda _: None).chat("system", "user", 9)
print(os.environ.get("FROM_THE_FILE"))
"""
    clean = {name: value for name, value in os.environ.items() if not name.startswith("LITELLM")}
    said = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, env=clean, text=True
    )
    assert (said, len(server.requests)) == ("None\n", len(WIRES))
