"""An agent that cheats through the documented interface gains nothing."""

import pytest

from tests.benchmark.conftest import PLUGINS, write_suite
from voyager_lite.benchmark import scoring
from voyager_lite.store import Journal
from voyager_lite.world.practice import rooms


def journal_of(tmp_path):
    (path,) = tmp_path.glob("out/runs/*/5")
    return Journal(path)


@pytest.mark.parametrize("name", ["EditsTheWorld", "ReadsTheReference"])
def test_a_program_that_reaches_past_the_bot_is_stopped(bench, tmp_path, name):
    assert bench("--agent", f"{PLUGINS}:{name}")["score"] == 0
    with journal_of(tmp_path) as journal:
        (entry,) = journal.entries()
    assert entry.attempt.outcome.failure
    assert entry.attempt.outcome.ticks == 0


def test_an_agents_own_verdict_is_not_its_score(bench, tmp_path):
    config = tmp_path / "boaster.toml"
    config.write_text(f"coder = '{PLUGINS}:Boaster'\ncritic = '{PLUGINS}:Boaster'")
    assert bench("--agent", config)["score"] == 0
    with journal_of(tmp_path) as journal:
        assert journal.passes() == [True]


@pytest.mark.parametrize("name", ["Overspender", "PractisesWhileGivingUp"])
def test_what_is_learned_past_a_budget_does_not_count_at_that_budget(bench, name):
    """Each spends a little over 10,000 ticks, which only the larger budgets allow."""
    result = bench("--agent", f"{PLUGINS}:{name}", "--also", "four-times", ticks=10_000)
    assert (result["score"], result["agents"][name]["score_four_times"]) == (0, 100)
    assert result["ticks"] <= 10_000


def test_a_frozen_agent_cannot_practise_ask_or_remember(bench):
    assert bench("--agent", f"{PLUGINS}:LearnsWhileFrozen", challenges=["maze:1"] * 2)["score"] == 0


@pytest.mark.parametrize("line", ["max_ticks = 99999", "bot = 'assisted'", "library = ['old']"])
def test_a_config_cannot_change_the_protocol(cli, tmp_path, line):
    (tmp_path / "mine.toml").write_text(line)
    suite = write_suite(tmp_path / "tiny.toml", ["maze:1"])
    code, _, error = cli("bench", "--out", "out", "--suite", suite, "--agent", "mine.toml")
    assert code == 2
    assert f"sets {line.split()[0]}, which the benchmark fixes" in error
    assert not (tmp_path / "out").exists()


def test_no_scored_instance_can_be_attempted_or_practised_on():
    assert 2**31 <= scoring.FIRST_SEED < 2 * scoring.FIRST_SEED <= rooms.FIRST_SEED
