import json
import re

import pytest

from tests.benchmark.conftest import FOLLOW_WALL, PLUGINS, write_suite
from voyager_lite.benchmark import players
from voyager_lite.benchmark.methods import CappedLibrary, Forgetful
from voyager_lite.lab import fingerprint
from voyager_lite.records import Goal, Origin, Program
from voyager_lite.roles import Knowledge, Situation
from voyager_lite.skills_lib import make_skill


def edit(path, change):
    content = json.loads(path.read_text())
    change(content)
    path.write_text(json.dumps(content))


def test_the_built_in_learner_is_scored_resumed_and_checked(bench, cli, tmp_path):
    options = {"challenges": ["moat:1", "moat:1+moat:1"], "ticks": 2_000_000}
    result = bench("--also", "recovery", **options)
    assert (result["suite"], result["score"], result["tokens"]) == ("tiny", 100, 0)
    assert result["groups"] == {"routes": 100}
    assert 0 < result["ticks"] < 2_000_000
    figures = result["agents"]["built-in"]
    assert (figures["recovery"], figures["gain"], figures["score_four_times"]) == (100, None, None)
    assert figures["matrix"]["challenge_1"][::4] == [0, 100]
    assert figures["forward_transfer"] == 50  # whichever came second

    written = {path: path.stat().st_mtime_ns for path in tmp_path.glob("out/runs/*/5/probes.json")}
    assert bench("--also", "recovery", **options) == result
    assert [path.stat().st_mtime_ns for path in written] == list(written.values())

    code, said, _ = cli("bench", "--out", "out", "--check")
    assert (code, said.count("frozen and scored again")) == (0, 2)


def test_the_reference_passes_and_random_actions_do_not(bench):
    result = bench(
        "--agent",
        "reference",
        "--agent",
        "Random",
        challenges=["keys:3", "dam:2+moat:3"],
        world="{ scramble = true, rewire = true }",
    )
    assert [agent["score"] for agent in result["agents"].values()] == [100, 0]


def test_only_a_library_passes_what_was_never_attempted(bench):
    """The dungeon is passed a room at a time. Without a library, the final program still counts."""
    stream = ["maze:1", "maze:1", "maze:1", "maze:1+maze:1"]
    agents = bench("--agent", f"{PLUGINS}:Once", "--also", "gain", challenges=stream)["agents"]
    assert agents["Once"]["groups"] == {"routes": 100}
    assert agents["Once, no library"]["groups"] == {"routes": 25}
    assert agents["Once"]["gain"] == agents["Once"]["forward_transfer"] == 75
    assert agents["Once, no library"]["gaps"]["score"] == -75


def test_a_retriever_of_ones_own_gets_a_row_and_its_tokens_are_unknown(bench, tmp_path):
    result = bench("--agent", f"{PLUGINS}:RecallsNothing", challenges=["moat:1"], ticks=2_000_000)
    assert (result["score"], result["tokens"]) == (100, None)
    assert re.search(
        r"\| RecallsNothing \| 100 .* unknown \|", (tmp_path / "out/table.md").read_text()
    )


def test_runs_that_other_code_made_can_be_kept(bench, tmp_path, monkeypatch):
    options = "--agent", f"{PLUGINS}:Once", "--also", "recovery"
    before = bench(*options)
    monkeypatch.setattr(fingerprint, "_package_version", lambda: "another")
    assert bench(*options, "--reuse") == before
    assert len(list(tmp_path.glob("out/runs/*/5"))) == 2


def test_a_seed_that_fails_is_not_dropped_from_the_score(bench):
    result = bench("--agent", f"{PLUGINS}:Crashes", "--seeds", 2, status=1)
    assert (result["score"], result["agents"]["Crashes"]["by_seed"]) == (None, [100, None])


def test_a_check_finds_a_changed_score_and_an_answer_that_does_not_pass(bench, cli, tmp_path):
    (figures,) = bench("--agent", f"{PLUGINS}:Remembers")["agents"].values()
    assert (figures["score"], figures["forward_transfer"]) == (100, 0)  # its learning is free
    assert "its plug-ins were not run" in cli("bench", "--out", "out", "--check")[1]
    table = tmp_path / "out/table.md"
    table.write_text(table.read_text().replace("| 100 |", "| 101 |"))
    code, _, error = cli("bench", "--out", "out", "--check")
    assert (code, "table.md is not" in error) == (1, True)
    edit(tmp_path / "out/score.json", lambda result: result.update(ticks=1e9))
    code, _, error = cli("bench", "--out", "out", "--check")
    assert (code, "`ticks` in" in error) == (1, True)
    (probes,) = tmp_path.glob("out/runs/*/5/probes.json")
    edit(probes, lambda stored: stored["answers"][0].update(source="def idle(bot): pass"))
    code, _, error = cli("bench", "--out", "out", "--check")
    assert (code, "gives another result" in error) == (1, True)


def test_a_model_is_scored_on_what_its_tokens_bought(bench, cli, server):
    server.script = {"coder": f"```python\n{FOLLOW_WALL}```"}
    model = "--model", "openai/gpt-4o", "--api-base", f"{server.url}/v1"
    result = bench("--agent", "examples", *model, challenges=["maze:1"] * 10, tokens=12_000)
    assert result["agent"] == "examples (openai/gpt-4o)"
    assert result["score"] == 10 * len(server.requests) < 100
    assert 0 < result["tokens"] <= 12_000
    assert ["def follow_wall" in request.user for request in server.requests[:2]] == [False, True]
    asked = len(server.requests)
    assert (cli("bench", "--out", "out", "--check")[0], len(server.requests)) == (0, asked)


def test_ppo_trains_within_the_budget(bench, monkeypatch):
    pytest.importorskip("stable_baselines3")
    monkeypatch.setattr(players, "_PPO_WORLDS", 1)
    result = bench("--agent", "ppo", challenges=["boulders:1"], ticks=50)
    assert (result["ticks"], result["tokens"]) == (32, 0)


@pytest.mark.parametrize(("method", "kept"), [(CappedLibrary, (1, 6)), (Forgetful, (6, 16))])
def test_the_degraded_memories_delete_skills(method, kept):
    situation = Situation(0, 1, None, Knowledge())
    for now in range(1, 16):
        program = Program(f"def skill_{now}(bot): pass")
        situation.knowledge.library.add(make_skill(program, Goal("other"), Origin("test", now)))
        method().observe(Origin("any record with an iteration", now), situation)
    assert set(situation.knowledge.library.named) == {f"skill_{n}" for n in range(*kept)}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--agent", "refrence"], "Did you mean"),
        (["--agent", "history"], "needs a model"),
        (["--agent", f"{PLUGINS}:Boaster"], "coder and critic"),
        (["--agent", "missing.py:Mine"], "cannot make the agent"),
        (["--split", "train"], "--split takes one of dev, test"),
        (["--suite", "v9"], "--suite takes v1"),
        (["--also", "speed"], "--also takes one of"),
        (["--check"], "cannot read"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(cli, tmp_path, options, message):
    code, _, error = cli("bench", "--out", "out", *options)
    assert (code, message in error) == (2, True), error
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"score": 1,}', "trailing comma at line 1"),
        ('{"score": 1}', "setup: Field required"),
        (" " * 101, "longer than 100 characters"),
    ],
    ids=["not JSON", "no setup", "too long"],
)
def test_a_check_says_what_is_wrong_with_a_score_file(cli, tmp_path, monkeypatch, text, message):
    monkeypatch.setattr("voyager_lite.benchmark.check.MAX_SCORE_CHARACTERS", 100)
    (tmp_path / "score.json").write_text(text)
    code, _, error = cli("bench", "--out", ".", "--check")
    assert (code, message in error) == (2, True), error


def test_a_suite_is_told_what_its_name_may_hold(cli, tmp_path):
    suite = write_suite(tmp_path / "mine.toml", ["maze:1"])
    suite.write_text(suite.read_text().replace("tiny", "My mazes"))
    assert "name: it takes 1 to 40 letters" in cli("bench", "--out", "out", "--suite", suite)[2]
