"""The readable files of a run: written from the journal, and never over a user's edit.

A file's new text is staged in the transaction that calls for it, and written afterwards. So at
any moment the journal knows what the store may have left in each file, and all else is an edit.
"""

import sqlite3
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from voyager_lite.errors import BadInput
from voyager_lite.reading import read_text

SETTINGS, RULES, MEMORY = "run.toml", "rules.toml", "MEMORY.md"
#: A new text is written here and then renamed, so no reader sees half a file.
SCRATCH = ".writing"
GIT = ".git"
#: An edit can be at most this much longer than what the store wrote.
MAX_GROWTH = 10_000_000
_PLAIN, _EXECUTABLE = 0o644, 0o755


@dataclass(frozen=True)
class Edit:
    """A file that no longer says what the store wrote, which is nothing if the user added it."""

    name: str
    path: Path
    text: str
    ours: str

    def refused(self, why: str, line: int = 0) -> BadInput:
        """An error that names the file and a line: by default, the first that differs."""
        pairs = zip_longest(self.text.split("\n"), self.ours.split("\n"))
        line = line or next((n for n, (a, b) in enumerate(pairs, 1) if a != b), 1)
        remedy = "Undo the edit, or delete the file to have it written again."
        remedy = remedy if self.ours else "Mend it or remove it."
        return BadInput(f"{self.path}, line {line}: {why}\n{remedy}")


class Files:
    """Files are named by their path in the run folder, with forward slashes."""

    def __init__(self, db: sqlite3.Connection, folder: Path) -> None:
        self._db, self._folder = db, folder

    def stage(self, texts: Mapping[str, str]) -> None:
        """Say, inside a transaction, what some files should hold from now on. "" removes one."""
        self._db.executemany(
            "INSERT INTO files VALUES (?, ?, NULL, 0) ON CONFLICT (path) DO UPDATE"
            " SET previous = IIF(done, text, previous), text = excluded.text, done = 0"
            " WHERE text != excluded.text",
            texts.items(),
        )

    def accept(self, edit: Edit) -> None:
        """Say, inside a transaction, that an edit is taken in: its text is now the store's own."""
        self._db.execute("REPLACE INTO files VALUES (?, ?, NULL, 1)", (edit.name, edit.text))

    def flush(self) -> None:
        """Write what is staged. A file that was edited meanwhile stays as the user left it."""
        staged = self._db.execute("SELECT path, text, previous FROM files WHERE NOT done")
        done = []
        for name, text, previous in staged.fetchall():
            found = self._read(name, text)
            if found is None or (previous is not None and found == _as_read(previous)):
                self._write(name, text)
            elif found != _as_read(text):
                continue
            done.append((name,))
        with self._db:
            self._db.executemany("UPDATE files SET previous = NULL, done = 1 WHERE path = ?", done)
            self._db.executemany("DELETE FROM files WHERE path = ? AND text = ''", done)

    def revise(self, number: int) -> None:
        """Note, inside a transaction, how the files differ from the git commit before `number`."""
        self._db.execute(
            "WITH last AS (SELECT path, text, MAX(number) FROM revisions GROUP BY path),"
            " now AS (SELECT path, text FROM files WHERE text != '')"
            " INSERT INTO revisions SELECT path, ?1, text FROM"
            " (SELECT path, text FROM now EXCEPT SELECT path, text FROM last)"
            " UNION ALL SELECT path, ?1, NULL FROM last"
            " WHERE text NOT NULL AND path NOT IN (SELECT path FROM now)",
            (number,),
        )

    def edit_of(self, name: str, ours: str) -> Edit | None:
        """The user's change to a file that should say `ours`. A missing file is written again."""
        found = self._read(name, ours)
        if found is None:
            self._write(name, ours)
        if found is None or found == _as_read(ours):
            return None
        return self._edit(name, ours)

    def check(self) -> list[Edit]:
        """Write again each file that is unfinished or missing, and list edits and added skills."""
        self.flush()
        ours = dict(self._db.execute("SELECT path, text FROM files"))
        edits = [edit for name, text in ours.items() if (edit := self.edit_of(name, text))]
        for page in sorted(self._folder.glob("skills/[!.]*/SKILL.md")):
            if f"skills/{page.parent.name}/SKILL.md" not in ours:
                for path in (page, *page.parent.glob("scripts/*.py")):
                    edits.append(self._edit(path.relative_to(self._folder).as_posix(), ours=""))
        return edits

    def _edit(self, name: str, ours: str) -> Edit:
        """Unlike `_read`, which only compares, this refuses a text that it cannot take whole."""
        path = self._folder / name
        return Edit(name, path, read_text(path, len(ours) + MAX_GROWTH), ours)

    def _read(self, name: str, ours: str) -> str | None:
        try:
            with (self._folder / name).open(encoding="utf-8-sig", errors="replace") as file:
                return file.read(len(ours) + MAX_GROWTH)
        except FileNotFoundError:
            return None

    def _write(self, name: str, text: str) -> None:
        path, scratch = self._folder / name, self._folder / SCRATCH
        if not text:
            path.unlink(missing_ok=True)
            with suppress(OSError):  # a folder that holds anything else stays
                for parent in Path(name).parents[:-2]:
                    (self._folder / parent).rmdir()
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        scratch.unlink(missing_ok=True)  # one that a crash left would pass on its mode
        scratch.write_text(text, encoding="utf-8", newline="\n")
        if mode_of(text) == _EXECUTABLE:
            scratch.chmod(_EXECUTABLE)
        scratch.replace(path)


def mode_of(text: str) -> int:
    return _EXECUTABLE if text.startswith("#!") else _PLAIN


def _as_read(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
