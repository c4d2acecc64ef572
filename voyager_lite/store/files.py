"""The readable files of a run: written from the journal, and never over a user's edit.

A file's new text is staged in the same transaction as the change that causes it, and written to
disk afterwards. `survey` decides which of the files that differ from the journal are user edits.
"""

import logging
import os
import secrets
import sqlite3
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from zipfile import ZipFile

from voyager_lite.errors import BadInput
from voyager_lite.parsing.files import read_text
from voyager_lite.store.checksums import as_read
from voyager_lite.store.outputs import sync_folder

SETTINGS, RULES, MEMORY = "run.toml", "rules.toml", "MEMORY.md"
PROGRESS, FEATURES = "progress.json", "feature-list.json"
#: A new text is written here and then renamed, so no reader sees half a file.
SCRATCH = ".writing"
#: Files that did not match the journal are kept in archives whose names begin with this.
SET_ASIDE = ".set-aside"
GIT = ".git"
#: An edit can be at most this much longer than what the store wrote.
MAX_GROWTH = 10_000_000
_BLOCK_BYTES = 4096
_PLAIN, _EXECUTABLE = 0o644, 0o755


@dataclass(frozen=True)
class Edit:
    """A file that the user changed or added. `ours` is what the store wrote ("" if added)."""

    name: str
    path: Path
    text: str
    ours: str

    def refused(self, why: str, line: int = 0) -> BadInput:
        """An error that names the file and a line: by default, the first that differs."""
        pairs = zip_longest(self.text.split("\n"), self.ours.split("\n"))
        line = line or next((n for n, (a, b) in enumerate(pairs, 1) if a != b), 1)
        remedy = "Undo the edit, or delete the file to have it written again."
        remedy = remedy if self.ours else "Fix the file or remove it."
        return BadInput(f"{self.path}, line {line}: {why}\n{remedy}")


class Files:
    """Files are named by their path in the run folder, with forward slashes."""

    def __init__(self, db: sqlite3.Connection, folder: Path) -> None:
        self._db, self._folder = db, folder

    def stage(self, texts: Mapping[str, str]) -> None:
        """Record the new text of some files; "" removes a file. Call inside a transaction."""
        self._db.executemany(
            "INSERT INTO files VALUES (?, ?, NULL, 0) ON CONFLICT (path) DO UPDATE"
            " SET previous = IIF(done, text, previous), text = excluded.text, done = 0"
            " WHERE text != excluded.text",
            texts.items(),
        )

    def accept(self, edit: Edit) -> None:
        """Record an edited text as the file's expected text. Call inside a transaction."""
        self._db.execute("REPLACE INTO files VALUES (?, ?, NULL, 1)", (edit.name, edit.text))

    def flush(self, sync_journal: Callable[[], None]) -> None:
        """Write what is staged. A file that was edited meanwhile stays as the user left it."""
        staged = self._db.execute(
            "SELECT path, text, previous FROM files WHERE NOT done"
        ).fetchall()
        if any(previous is not None and not _is_page(name) for name, _, previous in staged):
            sync_journal()  # make the commit durable before overwriting the old text
        done = []
        for name, text, previous in staged:
            found = read(self._folder, name, text)
            if found is None or (previous is not None and found == as_read(previous)):
                self._write(name, text)
            elif found != as_read(text):
                continue
            done.append((name,))
        with self._db:
            self._db.executemany("UPDATE files SET previous = NULL, done = 1 WHERE path = ?", done)
            self._db.executemany("DELETE FROM files WHERE path = ? AND text = ''", done)

    def revise(self, number: int) -> None:
        """Record the file changes that make up git commit `number`. Call inside a transaction."""
        self._db.execute(
            "WITH last AS (SELECT path, text, MAX(number) FROM revisions GROUP BY path),"
            " now AS (SELECT path, text FROM files WHERE text != '')"
            " INSERT INTO revisions SELECT path, ?1, text FROM"
            " (SELECT path, text FROM now EXCEPT SELECT path, text FROM last)"
            " UNION ALL SELECT path, ?1, NULL FROM last"
            " WHERE text NOT NULL AND path NOT IN (SELECT path FROM now)",
            (number,),
        )

    def write_again(self, names: Iterable[str]) -> None:
        """Mark missing files to be written again. Call inside a transaction."""
        self._db.executemany("UPDATE files SET done = 0 WHERE path = ?", [(n,) for n in names])

    def edit_of(self, name: str, ours: str) -> Edit | None:
        """The user's change to a file that should say `ours`. A missing file is written again."""
        found = read(self._folder, name, ours)
        if found is None:
            self._write(name, ours)
        if found is None or found == as_read(ours):
            return None
        return read_edit(self._folder, name, ours)

    def _write(self, name: str, text: str) -> None:
        path, scratch = self._folder / name, self._folder / SCRATCH
        if not text:
            path.unlink(missing_ok=True)
            _remove_empty_parents(self._folder, name)
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        scratch.unlink(missing_ok=True)  # a file left by a crash would keep its old permissions
        # fsync is slow, and most writes do not need it. After a power cut, a file of one block is
        # either whole or empty, and `survey` recognises empty files and outdated pages as stale.
        must_last = path.exists() and not _is_page(name)
        with scratch.open("wb") as file:
            if file.write(text.encode()) > _BLOCK_BYTES or must_last:
                file.flush()
                os.fsync(file.fileno())
        if mode_of(text) == _EXECUTABLE:
            scratch.chmod(_EXECUTABLE)
        scratch.replace(path)
        if must_last:
            sync_folder(path.parent)


def _is_page(name: str) -> bool:
    return name == MEMORY or name.endswith("/SKILL.md")


def read(folder: Path, name: str, ours: str) -> str | None:
    """Read a file to compare with `ours`, truncating it if it is huge. None if it is missing."""
    try:
        with (folder / name).open(encoding="utf-8-sig", errors="replace") as file:
            return file.read(len(ours) + MAX_GROWTH)
    except FileNotFoundError:
        return None


def read_edit(folder: Path, name: str, ours: str) -> Edit:
    """Read an edited file. Unlike `read`, this refuses a file that it cannot read in full."""
    return Edit(name, folder / name, read_text(folder / name, len(ours) + MAX_GROWTH), ours)


def set_aside(folder: Path, names: Sequence[str], why: str) -> None:
    """Move some files of a run into a new archive, and tell the user."""
    archive = folder / f"{SET_ASIDE}-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(4)}.zip"
    with archive.open("xb") as file:
        with ZipFile(file, "w", strict_timestamps=False) as kept:
            for name in names:
                kept.write(folder / name, name)
        file.flush()
        os.fsync(file.fileno())
    for name in names:
        (folder / name).unlink()
        _remove_empty_parents(folder, name)
    listed = ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
    logging.getLogger(__name__).warning("%s: %s. The old files are in %s.", listed, why, archive)


def _remove_empty_parents(folder: Path, name: str) -> None:
    with suppress(OSError):  # a folder that holds anything else stays
        for parent in Path(name).parents[:-2]:
            (folder / parent).rmdir()


def mode_of(text: str) -> int:
    return _EXECUTABLE if text.startswith("#!") else _PLAIN
