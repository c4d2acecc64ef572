"""What we rely on in SQLite and in the lock."""

import multiprocessing
import os
import shutil
import sqlite3
import sys
import tempfile
import threading
from contextlib import closing
from pathlib import Path

import pytest

import voyager_lite as vl
from tests import glade
from voyager_lite.store import lock
from voyager_lite.store.writer import Store

NOBODY = 65534


def read_as_a_stranger(folder, iterations):
    if os.getuid() == 0:  # for whom nothing is read-only
        os.setuid(NOBODY)
    with vl.Journal(folder) as journal:
        assert journal.status().iterations == len(journal.entries()) == iterations
        assert journal.is_live() is None


@pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX permissions")
@pytest.mark.parametrize("left", ["closed", "closed under a reader", "killed"])
def test_a_run_is_read_from_a_read_only_folder_however_it_was_left(play, left):
    with tempfile.TemporaryDirectory() as scratch:
        run, copy = play(iterations=1).folder, Path(scratch, "run")

        def copy_while_live(status, task):
            if left == "killed" and status.iterations == 2:
                shutil.copytree(run, copy, dirs_exist_ok=True)

        play(iterations=3 if left == "killed" else 2, watch=copy_while_live)
        if left == "closed under a reader":
            with closing(sqlite3.connect(run / "run.db")) as db:
                db.execute("PRAGMA journal_mode = WAL")
        if not copy.exists():
            shutil.copytree(run, copy)
        with vl.Journal(run) as journal:
            journal.entries(), journal.is_live()  # a stranger may be unable to import these
        for path in (Path(scratch), copy, *copy.iterdir()):
            path.chmod(0o555)
        fork = multiprocessing.get_context("fork")
        reader = fork.Process(target=read_as_a_stranger, args=(copy, 2))
        reader.start()
        reader.join()
        assert reader.exitcode == 0


def test_closing_commits_nothing_that_was_left_half_done(play):
    folder = play(iterations=1).folder
    with Store(folder) as store:
        store._db.execute("DELETE FROM attempts")
    with vl.Journal(folder) as journal:
        assert len(journal.entries()) == 1


def test_a_read_after_closing_is_not_blamed_on_the_file(play):
    journal = vl.Journal(play(iterations=1).folder)
    journal.close()
    with pytest.raises(sqlite3.ProgrammingError, match="closed"):
        journal.items()


def test_a_run_is_live_only_while_it_is_written(play, tmp_path):
    seen = []

    def look(*_):
        with vl.Journal(tmp_path / "run") as journal:
            seen.append(journal.is_live())

    play(iterations=1, watch=look)
    look()
    (tmp_path / "run" / lock.NAME).unlink(missing_ok=True)
    look()
    assert seen == [True, False, False]
    assert not (tmp_path / "run" / lock.NAME).exists()


def test_a_reader_that_looks_at_the_lock_never_turns_a_writer_away(play):
    folder, done = play(iterations=1).folder, threading.Event()

    def keep_looking():
        while not done.wait(0.002):
            lock.is_held(folder)

    looker = threading.Thread(target=keep_looking)
    looker.start()
    try:
        for _ in range(100):
            with lock.locked(folder):
                pass
        assert vl.resume(folder, iterations=2, **glade.roles()).iterations == 2
    finally:
        done.set()
        looker.join()
