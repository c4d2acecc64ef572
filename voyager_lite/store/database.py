"""The tables of `run.db`, how to open it, and what its failures mean to a user."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from voyager_lite.errors import BadInput, Stopped
from voyager_lite.store.entries import FORMAT, PACKED_FORMAT

NAME = "run.db"
#: A writer that opens a run waits for any read in progress, and a whole long run takes seconds.
_BUSY_SECONDS = 30

SCHEMA = f"""
PRAGMA user_version = {FORMAT};
-- JSON values: settings, made_with, status, the text of the rulebook and the digest of the world.
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
-- A long entry is a blob: its JSON, compressed by zlib.
CREATE TABLE attempts (iteration INTEGER PRIMARY KEY, entry TEXT NOT NULL, actions TEXT NOT NULL);
-- The words of each attempt, by iteration. The text itself is in `attempts`.
CREATE VIRTUAL TABLE attempt_words USING fts5 (goal, story, content = '', tokenize = 'porter');
-- The rules in force after an iteration, where they were changed.
CREATE TABLE rule_changes (iteration INTEGER PRIMARY KEY, rulebook TEXT NOT NULL);
CREATE TABLE snapshots (iteration INTEGER PRIMARY KEY, world BLOB NOT NULL);
CREATE TABLE items (name TEXT PRIMARY KEY, iteration INTEGER NOT NULL);
-- Models' replies, each under a hash of its question.
CREATE TABLE replies (key TEXT PRIMARY KEY, template TEXT NOT NULL, reply TEXT NOT NULL);
CREATE INDEX replies_by_template ON replies (template);
-- Every version of every record of knowledge; a null value removes one.
CREATE TABLE history (
    id INTEGER PRIMARY KEY, iteration INTEGER NOT NULL,
    shelf TEXT NOT NULL, key TEXT NOT NULL, value TEXT
);
CREATE INDEX history_by_key ON history (shelf, key);
-- The current version of each. Row order is the order of the dict that holds them.
CREATE TABLE latest (
    shelf TEXT NOT NULL, key TEXT NOT NULL, id INTEGER NOT NULL REFERENCES history,
    PRIMARY KEY (shelf, key)
);
-- What each readable file should say. Until `done`, it may still say `previous`.
CREATE TABLE files (path TEXT PRIMARY KEY, text TEXT NOT NULL, previous TEXT, done INT NOT NULL);
CREATE INDEX files_to_write ON files (path) WHERE NOT done;
-- A job's git commits, and the files that each changes; a null text removes one.
CREATE TABLE commits (
    number INTEGER PRIMARY KEY, iteration INT NOT NULL, time INT NOT NULL, message TEXT NOT NULL
);
CREATE TABLE revisions (path TEXT NOT NULL, number INT NOT NULL, text TEXT, UNIQUE (path, number));
CREATE INDEX revisions_by_commit ON revisions (number);
"""


def connect(folder: Path) -> sqlite3.Connection:
    """Open an existing journal of a known format."""
    path = folder / NAME
    if not path.is_file():
        raise BadInput(f"{folder} is not a run folder: it has no {NAME}")
    try:
        # Not "ro": after a crash, whoever comes first has to recover the file.
        return _opened(path, "mode=rw")
    except sqlite3.OperationalError as error:
        # Left in WAL mode, it must make its log even to be read. With no log, it is whole.
        cannot_log = ("SQLITE_READONLY_DIRECTORY", "SQLITE_CANTOPEN")
        if error.sqlite_errorname not in cannot_log or os.path.lexists(f"{path}-wal"):
            raise
        return _opened(path, "immutable=1")


def _opened(path: Path, how: str) -> sqlite3.Connection:
    # Not `as_uri`, which puts a Windows share's server where SQLite allows no host.
    address = f"file:{quote(bytes(path.resolve()), safe='')}?{how}"
    db = sqlite3.connect(address, timeout=_BUSY_SECONDS, uri=True)
    try:
        db.execute("PRAGMA trusted_schema = OFF")  # a library may be a stranger's journal
        (found,) = db.execute("PRAGMA user_version").fetchone()
        if found > PACKED_FORMAT:
            raise BadInput(f"{path} has format {found}, which needs a newer voyager-lite")
        if found < FORMAT:
            raise damaged(path.parent, "it holds no run")
    except BaseException:
        db.close()
        raise
    return db


def damaged(folder: Path, cause: object) -> BadInput:
    return BadInput(f"{folder / NAME} is damaged ({cause}). Nothing was changed.")


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    """Turn the failures of SQLite and of the disk into errors that a user can act on."""
    try:
        yield
    except OSError as error:
        raise Stopped(f"cannot use {error.filename or folder}: {error.strerror}") from error
    except sqlite3.ProgrammingError:  # such as a read after `close`, which is no fault of the file
        raise
    except sqlite3.DatabaseError as error:
        if isinstance(error, sqlite3.OperationalError) and (
            error.sqlite_errorcode != sqlite3.SQLITE_ERROR  # such as a missing table
        ):
            raise Stopped(f"cannot use {folder / NAME}: {error}") from error
        raise damaged(folder, error) from error
