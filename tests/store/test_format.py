"""What users have stored must open in every later release. Never make these fixtures again.

They are journals in format 1: of `voyager-lite learn --seed 7 --iterations 14`, of forty
iterations whose tasks and programs are model-written, and of three that include a snapshot. The one
in format 2 is of `solve "stone pickaxe" furnace --seed 1`, by 0.2.0 with a lower LONGEST_PLAIN.
"""

import json
import lzma
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import voyager_lite as vl
from voyager_lite.store import long_entries
from voyager_lite.world.rules.load import from_toml, read_rulebook, to_toml


def unpack(folder, name="format-1.db.xz"):
    folder.mkdir(exist_ok=True)
    stored = Path(__file__).with_name(name).read_bytes()
    (folder / "run.db").write_bytes(lzma.decompress(stored))
    return folder


def test_a_stored_run_of_format_1_opens_whole_and_resumes(tmp_path):
    unpack(tmp_path)
    with vl.Journal(tmp_path) as journal:
        before, entries = journal.status(), list(journal.entries())
        skills = set(journal.knowledge().library.skills)
    assert before.digest.startswith("e1620fb9707bc618")
    assert (len(entries), len(skills)) == (14, before.skills)

    # A resume replays the recorded actions, and refuses a world that has come out otherwise.
    after = vl.resume(tmp_path, iterations=20)
    assert after.items[: len(before.items)] == before.items
    assert len(after.items) > len(before.items)
    assert (tmp_path / "skills" / "craft-stone-pickaxe" / "SKILL.md").is_file()


def test_a_stored_run_with_a_model_keeps_its_replies_and_its_world(tmp_path):
    run = vl.resume(unpack(tmp_path, "format-1-model.db.xz"))
    assert (run.iterations, len(run.items), run.skills) == (40, 102, 37)
    with vl.Journal(tmp_path) as journal:
        assert len(journal.replies()) == run.model_calls > 0


def test_a_run_turns_format_3_at_its_first_long_entry_and_reads_the_same(tmp_path, monkeypatch):
    plain = vl.resume(unpack(tmp_path / "plain"), iterations=18)
    monkeypatch.setattr(long_entries, "LONGEST_PLAIN", 100)
    assert vl.resume(unpack(tmp_path / "packed"), iterations=14).format == 1
    vl.resume(tmp_path / "packed", iterations=16)
    packed = vl.resume(tmp_path / "packed", iterations=18)
    assert (plain.format, packed.format, packed.digest) == (1, 3, plain.digest)
    with vl.Journal(plain.folder) as ours, vl.Journal(packed.folder) as theirs:
        assert (ours.entries(), ours.passes()) == (theirs.entries(), theirs.passes())
    with closing(sqlite3.connect(packed.folder / "run.db")) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (3,)
        sql = "SELECT min(iteration) FROM attempts WHERE typeof(entry) = 'blob'"
        assert db.execute(sql).fetchone() == (15,)


def test_a_stored_run_of_format_2_goes_on_in_format_3(tmp_path, monkeypatch):
    with vl.Journal(unpack(tmp_path / "run", "format-2-job.db.xz")) as journal:
        before = journal.entries()
    monkeypatch.setattr(long_entries, "LONGEST_PLAIN", 100)
    fork = vl.fork(tmp_path / "run", tmp_path / "fork", len(before) - 2)
    assert (fork.format, vl.resume(fork.folder).format) == (2, 3)
    with vl.Journal(fork.folder) as journal:
        assert journal.entries(1, len(before) - 2) == before[:-2]
        assert len(journal.passes()) > len(before) - 2


@pytest.mark.parametrize("name", ["1", "1-model", "1-snapshot", "2-job"])
def test_a_stored_run_forked_at_its_end_has_the_same_status_and_digest(tmp_path, name):
    with vl.Journal(unpack(tmp_path / "run", f"format-{name}.db.xz")) as journal:
        status = vars(journal.status())
    fork = vars(vl.fork(tmp_path / "run", tmp_path / "fork"))
    own = {"parent", "forked_at", "inherited_calls", "inherited_cost_usd", "ended"}
    assert {name for name in status if status[name] != fork[name]} <= own


def test_a_stored_job_forked_in_the_middle_stands_where_its_git_history_says(tmp_path):
    with vl.Journal(unpack(tmp_path / "run", "format-2-job.db.xz")) as journal:
        progress = json.loads(journal.revisions(3)["progress.json"])
    fork = vars(vl.fork(tmp_path / "run", tmp_path / "fork", progress["iterations"]))
    assert {name for name in progress if progress[name] != fork.get(name)} == {"next", "ended"}
    assert vl.resume(tmp_path / "fork").solved


def test_a_stored_run_that_was_resumed_since_is_forked_on_either_side(tmp_path):
    parent = vl.resume(unpack(tmp_path / "run"), iterations=16)
    for at in (14, 15):
        fork = vl.fork(parent.folder, tmp_path / str(at), at)
        assert vl.resume(fork.folder).digest == parent.digest
    assert vl.resume(vl.fork(parent.folder, tmp_path / "old", 2).folder, iterations=4).ticks


def test_the_model_written_demo_opens_with_no_key():
    with vl.Journal(Path(__file__).parents[2] / "experiments" / "model_demo") as journal:
        assert len(list(journal.entries())) == 40
        assert journal.knowledge().library.skills and journal.status().model_calls


def test_a_stored_rulebook_that_says_fuel_first_is_read(tmp_path):
    path = tmp_path / "logs_burn.toml"
    path.write_text('extends = "overworld"\nitems.oak_log.fuel = 1')
    stored = to_toml(read_rulebook(path)).replace("[world]\n", "[world]\nfuel_first = true\n")
    world = vl.World(from_toml(stored), inventory={"oak_log": 2, "furnace": 1})
    world.bot.place("furnace")
    world.bot.smelt("charcoal")
    assert world.bot.inventory() == {"charcoal": 1}


READ_ALL = """
import pathlib, sys, voyager_lite as vl
from voyager_lite.viewer.html import framed
from voyager_lite.world.engine.layout import STATE
assert "mana" in STATE.names
assert framed(pathlib.Path(sys.argv[1]))
print(vl.resume(sys.argv[1], iterations=4).digest)
"""


def test_a_stored_run_shows_and_resumes_after_a_field_is_added_to_the_state(tmp_path):
    package = tmp_path / "voyager_lite"
    shutil.copytree(Path(vl.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    layout = package / "world" / "engine" / "layout.py"
    layout.write_text(layout.read_text().replace('counter="u8",', 'counter="u8", mana=("i4", 3),'))
    digest = subprocess.check_output(
        [sys.executable, "-c", READ_ALL, unpack(tmp_path / "new", "format-1-snapshot.db.xz")],
        cwd=tmp_path,
        env=os.environ | {"NUMBA_DISABLE_JIT": "1", "PYTHONPATH": str(tmp_path)},
        text=True,
    )
    unchanged = vl.resume(unpack(tmp_path / "old", "format-1-snapshot.db.xz"), iterations=4)
    assert (digest.strip(), unchanged.iterations) == (unchanged.digest, 4)
