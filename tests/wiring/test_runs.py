"""Opening a run: its Bot, its stored rules, and a second writer."""

import sqlite3
from contextlib import closing, nullcontext

import pytest

import voyager_lite as vl
from voyager_lite.store import lock


@pytest.mark.parametrize(("bot", "explores"), [("basic", False), ("assisted", True)])
def test_a_model_is_shown_the_bot_that_its_programs_get(learn, server, journal, bot, explores):
    server.script["coder"] = "def go(bot):\n    bot.turn('left')\n    bot.explore(ticks=1)\n"
    learn(rules="survival", bot=bot)
    system = server.asked("coder")[0].system
    assert ("bot.turn(way)" in system, "bot.explore(" in system) == (True, explores)
    assert (journal("entries")[0].attempt.outcome.failure is None) == explores


def test_a_bot_that_the_rules_lack_is_refused_before_a_folder_is_made(tmp_path):
    with pytest.raises(vl.BadInput, match="such as survival"):
        vl.learn(tmp_path / "run", bot="basic")
    assert not (tmp_path / "run").exists()


def test_the_built_in_learner_is_refused_the_basic_bot_outside_challenges(tmp_path):
    class Idler:
        def write(self, task, situation):
            return vl.Program("def main(bot):\n    bot.wait(1)\n")

        def distil(self, attempt, situation):
            return ()

    with pytest.raises(vl.BadInput, match="built-in learner needs the assisted Bot"):
        vl.learn(tmp_path / "run", rules="survival", bot="basic")
    assert not (tmp_path / "run").exists()
    run = vl.learn(tmp_path / "run", rules="survival", bot="basic", coder=Idler(), iterations=1)
    assert run.iterations == 1


def test_repeating_a_command_compares_rulebooks_and_not_their_text(tmp_path):
    run = vl.learn(tmp_path, iterations=1)
    with closing(sqlite3.connect(tmp_path / "run.db")) as db, db:
        sql = "UPDATE meta SET value = replace(value, '[world]', ?) WHERE key = 'rulebook'"
        db.execute(sql, ["[world]\\nfuel_first = true"])
    with vl.Journal(run.folder) as journal:
        assert "fuel_first" in journal.rulebook()
    assert vl.learn(tmp_path, iterations=2).iterations == 2


@pytest.mark.parametrize("sees_the_note", [True, False])
def test_where_locks_are_hidden_the_earlier_writer_stops(play, monkeypatch, sees_the_note):
    def second_writer(status, task):
        if status.iterations == 2:
            play(iterations=4)

    monkeypatch.setattr(lock, "locked", lambda *_, **__: nullcontext())
    if not sees_the_note:
        monkeypatch.setattr(lock, "noted", lambda _: nullcontext(lambda: True))
    with pytest.raises(vl.Stopped, match="another process"):
        play(watch=second_writer)
    assert play().digest == play(folder="straight").digest
