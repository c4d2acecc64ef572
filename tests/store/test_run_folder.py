import json
import shutil
import sqlite3
from contextlib import closing

import pytest

import voyager_lite as vl
from tests import glade
from voyager_lite.session import session
from voyager_lite.store import writer


def contents(folder):
    files = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def readable(folder):
    return {name: data for name, data in contents(folder).items() if name != "run.db"}


def sql(folder, statement):
    with closing(sqlite3.connect(folder / "run.db")) as db, db:
        db.execute(statement)


def test_the_reports_say_where_the_run_stands(play):
    run = play(iterations=4)
    progress = json.loads((run.folder / "progress.json").read_text())
    assert (progress["digest"], progress["next"]) == (run.digest, "round 2 of: get 1 pick")
    listed = json.loads((run.folder / "feature-list.json").read_text())
    assert listed["format"] == 1
    passes = {feature["id"]: feature["passes"] for feature in listed["features"]}
    assert passes == {"get log": True, "get axe": False, "get plank": True}


def test_deleted_files_are_rebuilt(play):
    folder = play().folder
    before = readable(folder)
    assert {"run.toml", "rules.toml", "MEMORY.md", "skills/chop/SKILL.md"} < set(before)
    for name in before:
        (folder / name).unlink()
    shutil.rmtree(folder / "skills")
    vl.resume(folder, **glade.roles())
    assert readable(folder) == before


@pytest.mark.parametrize("other", [{"seed": 1}, {"hints": "book"}, {"rounds": 2}, {"coder": None}])
def test_other_settings_are_refused_by_name_and_nothing_is_overwritten(play, other):
    folder = play(iterations=2).folder
    before = readable(folder)
    with pytest.raises(vl.BadInput, match=next(iter(other))):
        play(**other)
    assert readable(folder) == before


def test_a_rules_file_that_changed_is_refused_but_resume_does_without_it(play, tmp_path):
    rules = tmp_path / "mine.toml"
    rules.write_text(glade.RULES)
    folder = play(rules=rules, iterations=2).folder
    rules.write_text(glade.RULES.replace("makes = 2", "makes = 4"))
    with pytest.raises(vl.BadInput, match="have changed"):
        play(rules=rules)
    rules.unlink()
    assert vl.resume(folder, iterations=9, **glade.roles()).digest == play(folder="straight").digest


def test_run_toml_alone_gives_the_same_digest(play, tmp_path):
    run = play(seed=7, hints="book", rounds=2, ticks=500)
    config = shutil.copy(run.folder / "run.toml", tmp_path / "copy.toml")
    assert vl.learn(tmp_path / "again", config=config, **glade.roles()).digest == run.digest


def test_a_moved_folder_resumes(play, tmp_path):
    moved = play(iterations=4).folder.rename(tmp_path / "a #2? é%41")
    assert vl.resume(moved, iterations=9, **glade.roles()).digest == play().digest


def test_a_second_writer_is_refused_while_readers_go_on(play, tmp_path):
    seen = []

    def meanwhile(status, task):
        with pytest.raises(vl.BadInput, match="another process"):
            vl.resume(tmp_path / "run", **glade.roles())
        with vl.Journal(tmp_path / "run") as journal:
            seen.append(journal.status() == status)

    play(iterations=2, watch=meanwhile)
    assert seen == [True, True]


def overwrite_the_middle(path):
    data = path.read_bytes()
    path.write_bytes(data[:8192] + b"\xff" * 8192 + data[16384:])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda db: db.write_bytes(b""), "damaged"),
        (lambda db: db.write_bytes(b"not a journal" * 99), "damaged"),
        (lambda db: db.write_bytes(db.read_bytes()[:9000]), "damaged"),
        (overwrite_the_middle, "damaged"),
        (lambda db: sql(db.parent, "DROP TABLE history"), "damaged"),
        (lambda db: sql(db.parent, "UPDATE history SET value = '{}'"), "damaged"),
        (lambda db: sql(db.parent, "UPDATE attempts SET actions = '[]'"), "damaged"),
        (lambda db: sql(db.parent, "UPDATE attempts SET actions = x'00'"), "damaged"),
        (lambda db: sql(db.parent, "PRAGMA user_version = 4"), "format 4"),
        (lambda db: db.unlink(), "no run.db"),
    ],
)
def test_a_damaged_journal_is_an_error_and_never_a_fresh_start(play, damage, message):
    folder = play(iterations=3).folder
    damage(folder / "run.db")
    before = readable(folder)
    with pytest.raises(vl.BadInput, match=message):
        play()
    assert readable(folder) == before


@pytest.mark.parametrize("bad", [{"rules": "nowhere"}, {"library": "nowhere"}, {"rounds": 0}])
def test_bad_input_leaves_no_folder(play, tmp_path, bad):
    with pytest.raises(vl.BadInput):
        play(**bad)
    assert not (tmp_path / "run").exists()


def test_recorded_actions_replay_to_the_same_world(play, glade_rules):
    with vl.Journal(play(seed=3).folder) as journal:
        world = vl.World(glade_rules, seed=3)
        for action in journal.actions():
            world.step(action)
        assert world.digest() == journal.world_digest()
    assert world.bot.count("pick") == 1


def test_resuming_replays_only_the_actions_since_a_snapshot(play, monkeypatch):
    straight = play(folder="straight")
    monkeypatch.setattr(writer, "SNAPSHOT_TICKS", 5)
    with vl.Journal(play(iterations=5).folder) as journal:
        snapshot, actions = journal.world()
    assert snapshot
    assert len(actions) < 5
    assert play().digest == straight.digest


def test_knowledge_can_be_read_as_of_any_iteration(play):
    with (
        vl.Journal(play().folder) as journal,
        vl.Journal(play(folder="short", iterations=3).folder) as short,
    ):
        assert journal.knowledge(3) == short.knowledge()
        assert journal.knowledge(6) == journal.knowledge() != short.knowledge()
        assert not journal.knowledge(0).library.skills


def test_stored_observations_lack_what_grows(play):
    with vl.Journal(play().folder) as journal:
        (entry,) = journal.entries(3, 3)
    after = entry.attempt.outcome.after
    assert (after.hints, after.marks, after.seen) == ({}, {}, ())
    assert after.nearby
    assert entry.first_held == ("plank",)


def test_spending_is_unknown_with_a_role_of_ones_own(play, glade_rules, tmp_path):
    own = play(iterations=1)
    assert (own.prompt_tokens, own.reply_tokens, own.cost_usd) == (None, None, None)
    assert json.loads((own.folder / "progress.json").read_text())["cost_usd"] is None
    built_in = vl.learn(tmp_path / "built-in", rules=glade_rules, iterations=1)
    assert (built_in.tokens, built_in.cost_usd) == (0, 0)


def test_passes_are_read_from_the_verdict_however_the_json_is_laid_out(play):
    folder = play().folder
    sql(folder, """UPDATE attempts SET entry = replace(entry, '"passed":', '"passed": ')""")
    with vl.Journal(folder) as journal:
        assert journal.passes() == [True, False, True, False, False, True]


def test_a_session_goes_on_under_its_stored_settings(tmp_path):
    rules = tmp_path / "mine.toml"
    rules.write_text(glade.RULES)
    with session(tmp_path / "run", "person", seed=2, rules=rules):
        rules.unlink()
    with session(tmp_path / "run", "person") as again:
        assert again.agent.store.settings.seed == 2
    with pytest.raises(vl.BadInput, match="seed"), session(tmp_path / "run", "person", seed=3):
        pass
