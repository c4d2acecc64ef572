import os
from types import SimpleNamespace

import pytest

import voyager_lite as vl
from tests import glade
from tests.llm.server import Server, in_turn
from voyager_lite.llm import trust
from voyager_lite.llm.endpoint import Endpoint

#: A model, and the path of its endpoint, by route. litellm has prices for the first three.
WIRES = {
    "openai": ("openai/gpt-4o", "/v1"),
    "anthropic": ("anthropic/claude-sonnet-4-5", ""),
    "gemini": ("gemini/gemini-2.5-flash", ""),
    "ollama": ("ollama/my-own", ""),
    "openrouter": ("openrouter/anthropic/claude-unlisted", "/v1"),
}


@pytest.fixture(autouse=True)
def no_keys(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("GOOGLE_", *(f"{wire.upper()}_" for wire in WIRES))):
            monkeypatch.delenv(name)


@pytest.fixture
def server():
    """Until it is told otherwise, its model asks for a log and fells a tree."""
    with Server() as server:
        server.script = {"curriculum": "Task: get 1 log", "coder": glade.CHOP}
        yield server
        server.shutdown()


@pytest.fixture
def wire():
    return "openai"


@pytest.fixture
def learn(tmp_path, glade_rules, server, wire, monkeypatch):
    """Start or resume a run in the glade, with the loopback model in the roles."""
    model, path = WIRES[wire]
    monkeypatch.setenv("OLLAMA_API_BASE", server.url)  # so that no test finds a real Ollama

    def learn(iterations=1, folder="run", **settings):
        defaults = {"rules": glade_rules, "model": model, "api_base": server.url + path}
        defaults["light_loop"] = False  # so that a repeated task still goes to the model
        return vl.learn(tmp_path / folder, iterations=iterations, **defaults | settings)

    return learn


@pytest.fixture
def chat(server, wire, waits, monkeypatch):
    """One call, which gets these replies in turn."""
    monkeypatch.setenv("OLLAMA_API_BASE", server.url)

    def chat(*replies, model=WIRES[wire][0], **given):
        server.script["other"] = in_turn(*replies)
        given |= {"model": model, "api_base": server.url}
        settings = vl.Settings(**given)
        trust.remember(settings, given)
        return Endpoint(model, settings, print).chat("system", "user", 1000)

    return chat


@pytest.fixture
def journal(tmp_path):
    """Call a method of the journal of the run that `learn` made."""

    def read(method, *arguments):
        with vl.Journal(tmp_path / "run") as journal:
            return getattr(journal, method)(*arguments)

    return read


@pytest.fixture
def waits(monkeypatch):
    """The seconds that the retries would have slept."""
    slept = []
    monkeypatch.setattr("tenacity.nap.time", SimpleNamespace(sleep=slept.append))
    return slept
