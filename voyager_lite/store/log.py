"""`run.db-wal`, the write-ahead log, which holds the newest commits while a run is live.

A checkpoint moves those commits into `run.db`. A copy of the folder can get one file from before a
checkpoint and the other from after it. So checkpoints are rare, and both files count them, which
shows whether the two match.
"""

import json
import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from voyager_lite.store import database
from voyager_lite.store.database import LOG, NAME
from voyager_lite.store.files import set_aside
from voyager_lite.store.outputs import sync_folder

#: About 600 iterations.
CHECKPOINT_BYTES = 64_000_000


class Log:
    """The writer's log. It starts at the first write, so a refused command changes no file."""

    def __init__(self, db: sqlite3.Connection, folder: Path) -> None:
        self._db, self._path = db, folder / LOG
        self._started = False
        self._checkpoint_at = CHECKPOINT_BYTES

    def prepare(self) -> None:
        """Call before each transaction."""
        if not self._started:
            self._start()
        elif self._path.stat().st_size > self._checkpoint_at:
            self._checkpoint()
            self._checkpoint_at = self._path.stat().st_size + CHECKPOINT_BYTES

    def sync(self) -> None:
        """Make every commit so far survive a power cut."""
        with self._path.open("r+b") as file:
            os.fsync(file.fileno())

    def close(self) -> None:
        """Merge the log into `run.db`, which can then be copied alone or read while read-only."""
        with suppress(sqlite3.DatabaseError):  # a reader has it open, or the disk is full
            self._db.rollback()  # or `executescript` would commit an interrupted transaction
            if self._db.execute("PRAGMA journal_mode").fetchone() == ("wal",):
                self._checkpoint()
                self._db.executescript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE")

    def _start(self) -> None:
        self._path.touch()  # first, so that no crash leaves a journal that lacks its log
        sync_folder(self._path.parent)
        # In this mode readers never block the writer, and a commit does not wait for the disk.
        self._db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 0"
        )
        # Clearing `ended` marks `run.db` as live, which tells readers that it needs its log.
        with self._db:
            self._db.execute(database.SET_ENDED, ("",))
        self._checkpoint()
        self._started = True

    def _checkpoint(self) -> None:
        """Move the log into `run.db`. If a reader blocks this, it is tried again later."""
        db = self._db
        number = json.dumps(database.counter(db, "checkpoint") + 1)
        with db:
            db.execute("REPLACE INTO meta VALUES ('checkpoint', ?)", (number,))
        db.execute("PRAGMA busy_timeout = 100")
        busy, *_ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        db.execute(f"PRAGMA busy_timeout = {database.BUSY_SECONDS * 1000}")
        if not busy:
            with db:
                db.execute("REPLACE INTO meta VALUES ('log_follows', ?)", (number,))


def drop_if_mismatched(folder: Path) -> None:
    """Archive a log that does not match `run.db`, provided that `run.db` is intact without it."""
    try:
        database.connect(folder).close()
    except database.MismatchedLog:
        with closing(database.open_alone(folder)) as db:
            database.check_pages(db, folder)
        set_aside(folder, [LOG], f"it does not match {NAME}, from which the run goes on")
        (folder / f"{NAME}-shm").unlink(missing_ok=True)
        (folder / LOG).touch()
