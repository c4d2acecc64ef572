"""The readable files of a run: written from the journal, and never over a user's edit.

A file's new text is staged in the transaction that calls for it, and written afterwards. So at
any moment the journal knows what the store may have left in each file, and all else is an edit.
"""

import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from voyager_lite.errors import BadInput

#: A new text is written here and then renamed, so no reader sees half a file.
SCRATCH = ".writing"
#: An edit can be at most this much longer than what the store wrote.
MAX_GROWTH = 10_000_000


@dataclass(frozen=True)
class Edit:
    """A file that no longer says what the store wrote, which is nothing if the user added it."""

    name: str
    path: Path
    text: str
    ours: str

    @property
    def place(self) -> str:
        """The file, and the first line that differs."""
        pairs = zip_longest(self.text.split("\n"), self.ours.split("\n"))
        return f"{self.path}, line {next((n for n, (a, b) in enumerate(pairs, 1) if a != b), 1)}"

    def refused(self, why: str) -> BadInput:
        remedy = "Undo the edit, or delete the file to have it written again."
        return BadInput(f"{self.place}: {why}\n{remedy if self.ours else 'Mend it or remove it.'}")


class Files:
    """Files are named by their path in the run folder, with forward slashes."""

    def __init__(self, db: sqlite3.Connection, folder: Path) -> None:
        self._db, self._folder = db, folder

    def stage(self, texts: Mapping[str, str]) -> None:
        """Say, inside a transaction, what some files should hold from now on."""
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

    def check(self) -> list[Edit]:
        """Write again each file that is unfinished or missing, and list edits and added skills."""
        self.flush()
        edits = []
        ours = dict(self._db.execute("SELECT path, text FROM files"))
        for name, text in ours.items():
            found = self._read(name, text)
            if found is None:
                self._write(name, text)
            elif found != _as_read(text):
                edits.append(Edit(name, self._folder / name, found, text))
        for page in sorted(self._folder.glob("skills/[!.]*/SKILL.md")):
            if f"skills/{page.parent.name}/SKILL.md" not in ours:
                for path in (page, *page.parent.glob("scripts/*.py")):
                    name = path.relative_to(self._folder).as_posix()
                    edits.append(Edit(name, path, self._read(name, "") or "", ours=""))
        return edits

    def _read(self, name: str, ours: str) -> str | None:
        try:
            with (self._folder / name).open(encoding="utf-8-sig", errors="replace") as file:
                return file.read(len(ours) + MAX_GROWTH)
        except FileNotFoundError:
            return None

    def _write(self, name: str, text: str) -> None:
        path, scratch = self._folder / name, self._folder / SCRATCH
        path.parent.mkdir(parents=True, exist_ok=True)
        scratch.write_text(text, encoding="utf-8", newline="\n")
        scratch.replace(path)


def _as_read(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
