"""The plug-ins in examples/, against a model on loopback."""

import csv
import json
import random
import re
from pathlib import Path

import pytest

import voyager_lite as vl
from tests import glade
from tests.crashes import Victim
from voyager_lite.lab.experiment import experiment
from voyager_lite.lab.spec import read_spec
from voyager_lite.lab.sweep import Runner

EXAMPLES = Path(__file__).parents[2] / "examples"
PLUGINS = {
    "retriever": "retriever.py:ByUsefulness",
    "memory": "memory.py:Reflections",
    "agent": "tool_agent.py:ToolAgent",
}
TOOL_CALLS = [
    {"tool": "look"},
    {"tool": "search", "query": "trees"},
    {"tool": "run", "goal": "get 1 log", "code": glade.CHOP},
    {"tool": "run", "goal": "get 1 axe", "code": glade.IDLE},
]


def plugins_reply(request):
    if request.system.startswith("You play"):
        return json.dumps(random.Random(request.user).choice(TOOL_CALLS))
    return f"Wait less than {len(request.user)} ticks."


@pytest.fixture
def settings(server, glade_rules):
    """Each reply depends on the prompt alone, so any lost state would change the run."""
    server.script |= {
        "coder": lambda r: glade.IDLE if "Round 1" in r.user else f"{glade.CHOP}# {len(r.user)}",
        "critic": "Chop.",
        "other": plugins_reply,
    }
    model = {"model": "openai/gpt-4o", "api_base": f"{server.url}/v1"}
    return {"rules": glade_rules, "iterations": 5, "light_loop": False, **model}


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.name)
def test_an_example_is_short_and_uses_only_documented_names(path):
    text = path.read_text(encoding="utf-8")
    page = (EXAMPLES.parent / "docs/plugins.md").read_text(encoding="utf-8")
    # A server has another library's interface to fill in, which no plug-in has.
    assert len(text.splitlines()) < (100 if path.stem.endswith("_server") else 60)
    assert "voyager_lite." not in text
    used = re.findall(r"\b(?:situation|attempt|task|skill)((?:\.\w+)+)", text)
    names = {name for chain in used for name in chain.split(".")[1:]}
    assert names - {"get", "setdefault"} <= set(re.findall(r"\w+", page))


def test_one_spec_compares_them_with_ours_in_the_same_tokens(settings, server, tmp_path):
    spec = read_spec(EXAMPLES / "compare.toml", seeds=1, figures=[])
    experiment(spec, EXAMPLES, tmp_path, Runner(tmp_path / "runs", 1), **settings)
    rows = list(csv.DictReader((tmp_path / "runs.csv").read_text().splitlines()))
    assert [(row["arm"], row["state"]) for row in rows] == [
        (arm, "finished") for arm in ("ours", *PLUGINS)
    ]
    assert all(float(row["cost_usd"]) > 0 and row["measure.py:passed_by_round"] for row in rows)
    sent = sum(len(request.system + request.user) // 4 for request in server.requests)
    assert sent < sum(int(row["tokens"]) for row in rows) < 1.2 * sent
    assert any("From memory:\n- Wait less" in request.user for request in server.asked("coder"))


@pytest.mark.parametrize("role", PLUGINS)
def test_each_resumes_to_the_same_digest_after_kills(role, settings, tmp_path):
    settings[role] = f"{EXAMPLES}/{PLUGINS[role]}"
    straight = vl.learn(tmp_path / "straight", **settings)
    with vl.Journal(straight.folder) as journal:
        assert journal.knowledge().state
    victim = Victim(tmp_path / "killed", settings)
    assert victim.run(boundary=40) and victim.run(boundary=25)
    with vl.Journal(victim.folder) as journal:
        assert 0 < journal.status().iterations < 5
    assert vl.resume(victim.folder).digest == straight.digest
