"""`run.db-wal`: readers leave it alone, and a journal is not read without it."""

import shutil
import sqlite3
from contextlib import closing

import pytest

import voyager_lite as vl
from tests import glade
from tests.store.test_run_folder import contents
from voyager_lite.store import lock, log


@pytest.fixture
def killed(play, tmp_path):
    """What a kill leaves after three iterations, of which the first was in an earlier session."""

    def copy(status, task):
        if status.iterations == 3:
            shutil.copytree(tmp_path / "run", tmp_path / "killed")

    play(iterations=1)
    play(watch=copy)
    return tmp_path / "killed"


def iterations(folder):
    with vl.Journal(folder) as journal:
        return journal.status().iterations


def test_a_reader_leaves_the_journal_and_its_log_as_they_are(killed):
    before = contents(killed)
    assert iterations(killed) == 3
    assert contents(killed) | {"run.db-shm": b""} == before | {"run.db-shm": b""}


def test_a_reader_that_sees_no_locks_changes_nothing_and_reports_no_kill(killed, monkeypatch):
    with lock.noted(killed):  # a live writer's note, without its lock
        for machine in (lock._machine(), "another"):
            monkeypatch.setattr(lock, "_machine", lambda machine=machine: machine)
            before = contents(killed)
            with vl.Journal(killed) as journal:
                assert (journal.status().iterations, journal.is_live()) == (3, None)
            assert contents(killed) == before


def test_a_copy_of_a_live_run_is_not_live(killed):
    with vl.Journal(killed) as journal:
        assert journal.is_live() is False


@pytest.mark.parametrize("alone", [True, False])
def test_a_journal_without_its_log_is_an_error_for_every_reader(killed, play, tmp_path, alone):
    copy = tmp_path / "copy"
    left_out = ("run.db-*", "*.json", "*.toml", "*.md") if alone else ("run.db-*",)
    shutil.copytree(killed, copy, ignore=shutil.ignore_patterns(*left_out))
    for read in (iterations, lambda it: play(folder="pupil", library=it), vl.resume):
        with pytest.raises(vl.BadInput, match=r"run\.db-wal, which is missing"):
            read(copy)
    (copy / "run.db-wal").touch()
    assert iterations(copy) == 1


def test_a_journal_whose_log_another_tool_has_moved_into_it_is_whole(killed):
    with closing(sqlite3.connect(killed / "run.db")) as db:
        db.execute("SELECT * FROM meta").fetchall()
    assert not (killed / "run.db-wal").exists()
    assert iterations(killed) == 3


def test_a_journal_that_was_closed_under_a_reader_can_be_copied_alone(play, tmp_path):
    readers = []
    play(watch=lambda *_: readers.append(vl.Journal(tmp_path / "run")))
    (tmp_path / "copy").mkdir()
    for reader in readers:
        reader.close()
    shutil.copy(tmp_path / "run/run.db", tmp_path / "copy")
    assert iterations(tmp_path / "copy") == 6


def test_the_bytes_of_a_journal_include_its_log(killed, tmp_path):
    with vl.Journal(killed) as journal:
        (tmp_path / "run.db").write_bytes(journal.to_bytes())
    assert iterations(tmp_path) == 3


@pytest.mark.parametrize(("of_journal", "of_log"), [(1, 4), (4, 1)])
def test_a_copy_from_both_sides_of_a_checkpoint_resumes(
    play, tmp_path, monkeypatch, of_journal, of_log
):
    monkeypatch.setattr(log, "CHECKPOINT_BYTES", 100_000)

    def copy(status, task):
        shutil.copytree(tmp_path / "run", tmp_path / str(status.iterations), dirs_exist_ok=True)

    straight, mixed = play(watch=copy), tmp_path / str(of_journal)
    shutil.copy(tmp_path / str(of_log) / "run.db-wal", mixed)
    with pytest.raises(vl.BadInput, match="different moments"):
        iterations(mixed)
    assert vl.resume(mixed, **glade.roles()).digest == straight.digest


def test_a_killed_run_resumes_while_this_process_reads_it(killed):
    with vl.Journal(killed) as journal:
        assert vl.resume(killed, **glade.roles()).digest == journal.status().digest
