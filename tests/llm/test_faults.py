"""Outages are waited out, and a server's own words are shown. No test really waits."""

import pytest

import voyager_lite as vl
from tests.glade import CHOP
from tests.llm.conftest import WIRES
from tests.llm.server import Fault, Raw
from voyager_lite.llm.endpoint import TooLong


@pytest.mark.parametrize("status", [200, 400])
@pytest.mark.parametrize("wire", WIRES)
def test_an_error_that_is_a_bare_text_is_quoted(chat, status):
    with pytest.raises(vl.Stopped, match="No models loaded"):
        chat(Raw({"error": "No models loaded"}, status))


@pytest.mark.parametrize("status", [200, 400])
@pytest.mark.parametrize(
    "words",
    [
        "Trying to keep the first 900 tokens when context the overflows.",
        "The number of tokens to keep from the initial prompt is greater than the context length",
        "Context size has been exceeded.",
        "The prompt is too long",
    ],
)
def test_a_bare_text_can_say_that_the_prompt_is_too_long(chat, status, words):
    with pytest.raises(TooLong):
        chat(Raw({"error": words}, status))


@pytest.mark.parametrize(
    ("wire", "fault", "first_wait"),
    [
        ("anthropic", Fault(529, "Overloaded"), 1),
        ("openai", Fault(429, "Rate limit reached. Please try again in 41.2s."), 42),
        ("openai", Fault(429, "Please try again in 1m30.5s. Need more tokens?"), 91),
        ("openai", Fault(429, "Please try again in 20ms."), 1),
        ("openai", Fault(429, "Please retry after 20 seconds."), 20),
        ("openai", Fault(503, "context deadline exceeded", {"Retry-After": "600"}), 600),
        ("openrouter", Fault(402, "Too much in flight", {"Retry-After": "30"}), 30),
    ],
)
def test_an_outage_of_ten_minutes_is_waited_out(learn, server, waits, fault, first_wait):
    server.script["coder"] = lambda _: fault if sum(waits) < 600 else CHOP
    run = learn()
    assert (run.iterations, run.items, run.model_calls) == (1, ["log"], 2)
    assert waits[0] == first_wait
    assert len(waits) <= 20


def test_a_server_that_has_answered_before_is_waited_for(learn, server, waits):
    learn()
    server.shutdown()
    server.server_close()
    with pytest.raises(vl.Stopped, match=server.url):
        learn(2)
    assert sum(waits) > 600
