"""The tables of `run.db`, how to open it, and what its failures mean to a user."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from voyager_lite.errors import BadInput, Stopped
from voyager_lite.store import lock
from voyager_lite.store.entries import FORMAT, SPLIT_FORMAT

NAME = "run.db"
LOG = f"{NAME}-wal"
#: How long to wait for a lock. A writer that opens a run waits for any read in progress, and
#: reading a whole long run takes seconds.
BUSY_SECONDS = 30
SET_ENDED = "UPDATE meta SET value = json_set(value, '$.ended', ?) WHERE key = 'status'"

SCHEMA = f"""
PRAGMA user_version = {FORMAT};
-- JSON values: settings, made_with, status, the text of the rulebook and the digest of the world;
-- a fork's `forks`; the number of the last `checkpoint`, and of the one that `log_follows`.
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
-- An entry is JSON or, if it is long, a blob. See `long_entries.py`.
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
#: The tables that a journal of 0.2.0 lacks. It gets them when it is next written to.
NEWER_TABLES = {
    # The rooms in which an attempt at a challenge was played: JSON, compressed by zlib.
    "layouts": "iteration INTEGER PRIMARY KEY, rooms BLOB NOT NULL",
    # See `fork_points.py`.
    "fork_points": "iteration INTEGER PRIMARY KEY, point TEXT NOT NULL",
    # The replies that a fork's parent got after the fork point. `same_setup` says whether they were
    # asked for with the fork's own settings and prompts.
    "inherited_replies": "key TEXT PRIMARY KEY, template TEXT, reply TEXT, same_setup INT",
}


def is_run(folder: Path) -> bool:
    return (folder / NAME).exists()


class MismatchedLog(BadInput):
    """`run.db` and its write-ahead log were copied at different times, and do not match."""


def require(folder: Path) -> None:
    if not (folder / NAME).is_file():
        inside = min(folder.glob(f"*/{NAME}"), default=None)
        hint = f". Did you mean {inside.parent}?" if inside else ""
        raise BadInput(f"{folder} is not a run folder: it has no {NAME}{hint}")


def connect(folder: Path) -> sqlite3.Connection:
    """Open a journal of a known format for reading. This changes neither it nor its log."""
    require(folder)
    if _lacks_its_log(folder):
        return open_alone(folder)
    try:
        db = _open_read_only(folder)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_CORRUPT or not _has_log(folder):
            raise
        raise _mismatched(folder) from error
    if _has_log(folder) and not _matches_its_log(db, folder):
        db.close()
        raise _mismatched(folder)
    return db


def open_for_writing(folder: Path) -> sqlite3.Connection:
    """The caller must hold the run's lock, and `connect` must have accepted the journal."""
    return _opened(folder / NAME, "mode=rw")


def open_alone(folder: Path) -> sqlite3.Connection:
    """Open `run.db` read-only, ignoring its write-ahead log."""
    return _opened(folder / NAME, "immutable=1")


def add_newer_tables(db: sqlite3.Connection) -> None:
    for name, columns in NEWER_TABLES.items():
        db.execute(f"CREATE TABLE IF NOT EXISTS {name} ({columns})")


def check_pages(db: sqlite3.Connection, folder: Path) -> None:
    (verdict,) = db.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok":
        raise damaged(folder, verdict.rpartition("\n")[2])


def counter(db: sqlite3.Connection, key: str) -> int:
    rows = db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchall()
    return int(rows[0][0]) if rows else 0


def _open_read_only(folder: Path) -> sqlite3.Connection:
    how = "mode=ro"
    if lock.may_be_held_unseen(folder) and (folder / f"{NAME}-shm").exists():
        how += "&readonly_shm=1"  # or SQLite, seeing no writer, would rebuild the live log's index
    try:
        return _opened(folder / NAME, how)
    except sqlite3.OperationalError as error:
        # The writer was killed while switching WAL mode on or off, or the log is empty and the
        # folder is read-only.
        needs_a_write = error.sqlite_errorname.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN"))
        if not needs_a_write or _has_log(folder):
            raise
        return open_alone(folder)


def _has_log(folder: Path) -> bool:
    try:
        return (folder / LOG).stat().st_size > 0
    except FileNotFoundError:
        return False


def _lacks_its_log(folder: Path) -> bool:
    """Whether the journal is in WAL mode with no log. That is an error if the log held commits."""
    if (folder / LOG).exists():
        return False
    with (folder / NAME).open("rb") as file:
        in_wal_mode = file.read(20)[18:] == b"\2\2"  # the header's two format versions
    if not in_wal_mode or (folder / LOG).exists():
        return False
    with closing(open_alone(folder)) as db:
        if _is_whole(db, folder):
            return True
    raise BadInput(
        f"{folder / NAME} is from a live or killed run, and its newest iterations are in {LOG}, "
        f"which is missing. Copy the whole run folder. If the log is lost for good, make an empty "
        f"file {folder / LOG} to go on without those iterations."
    )


def _is_whole(db: sqlite3.Connection, folder: Path) -> bool:
    """Whether `run.db` is complete without its log.

    Any SQLite tool may have merged the log into `run.db`. In that case no other file in the run
    folder is newer than the journal.
    """
    sql = "SELECT json_extract(value, '$.' || ?) FROM meta WHERE key = 'status'"
    ((ended,),), ((iterations,),) = (db.execute(sql, (key,)) for key in ("ended", "iterations"))
    try:
        if json.loads((folder / "progress.json").read_bytes())["iterations"] > iterations:
            return False
    except (OSError, ValueError, LookupError, TypeError):
        return bool(ended)
    known = {folder / name for (name,) in db.execute("SELECT path FROM files")}
    return bool(ended) or known.issuperset(folder.glob("skills/*/SKILL.md"))


def _matches_its_log(db: sqlite3.Connection, folder: Path) -> bool:
    """Whether `run.db` and its log agree on the number of the last checkpoint.

    The counters only increase, so reading them in this order also works during a live run.
    """
    try:
        first = last = counter(db, "log_follows")
        with suppress(sqlite3.DatabaseError), closing(open_alone(folder)) as alone:
            last = counter(alone, "checkpoint")  # unreadable in the middle of a checkpoint
        return first <= last <= counter(db, "checkpoint")
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorcode != sqlite3.SQLITE_CORRUPT


def _mismatched(folder: Path) -> MismatchedLog:
    return MismatchedLog(
        f"{folder / NAME} and {LOG} are from different moments. Copy the run folder again, or "
        f"`resume` it, which goes on from {NAME} alone."
    )


def _opened(path: Path, how: str) -> sqlite3.Connection:
    # Not `as_uri`, which puts a Windows share's server where SQLite allows no host.
    address = f"file:{quote(bytes(path.resolve()), safe='')}?{how}"
    db = sqlite3.connect(address, timeout=BUSY_SECONDS, uri=True)
    try:
        db.execute("PRAGMA trusted_schema = OFF")  # a library may be an untrusted journal
        (found,) = db.execute("PRAGMA user_version").fetchone()
        if found > SPLIT_FORMAT:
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
def parsing(folder: Path) -> Iterator[None]:
    """Report a stored value that does not parse as damage."""
    try:
        yield
    except BadInput:
        raise
    except (ValueError, zlib.error) as error:
        raise damaged(folder, str(error).partition("\n")[0]) from error


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    """Turn the failures of SQLite and of the disk into errors that a user can act on."""
    try:
        yield
    except OSError as error:
        raise Stopped(f"cannot use {error.filename or folder}: {error.strerror}") from error
    except sqlite3.ProgrammingError:  # such as a read after `close`; the file is not damaged
        raise
    except sqlite3.DatabaseError as error:
        if isinstance(error, sqlite3.OperationalError) and (
            error.sqlite_errorcode != sqlite3.SQLITE_ERROR  # such as a missing table
        ):
            raise Stopped(f"cannot use {folder / NAME}: {error}") from error
        raise damaged(folder, error) from error
