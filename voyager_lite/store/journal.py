"""Reading a run. Any number of readers may do so while it is being written."""

import json
import re
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from voyager_lite.records import PLUGIN_ROLES, Attempt
from voyager_lite.store import database, lock
from voyager_lite.store.codec import Record, compact, decode, unpacked
from voyager_lite.store.entries import METERED, Commit, Entry, Fork, Reply, Status
from voyager_lite.store.garbage import fewer_collections
from voyager_lite.store.long_entries import has_passed, read_entry

if TYPE_CHECKING:
    from voyager_lite.roles import Knowledge
    from voyager_lite.settings import Settings
    from voyager_lite.skills_lib import Skill
    from voyager_lite.store.files import Edit

#: Later than any iteration.
END = 2**62
_TOKENS = ("prompt_tokens", "reply_tokens")
_LATEST_RECORDS = (
    "SELECT latest.key, value FROM latest JOIN history USING (id)"
    " WHERE latest.shelf = ? ORDER BY latest.rowid"
)
#: The records whose ids are in a JSON list, in its order.
_VERSIONS = (
    "SELECT history.key, history.value FROM json_each(?) AS ids"
    " JOIN history ON history.id = ids.value ORDER BY ids.key"
)
Key = TypeVar("Key")


def replayed(changes: Iterable[tuple[int, Key, bool]]) -> dict[Key, int]:
    """The id of each key's last version, from rows of an id, a key and whether it was removed."""
    latest: dict[Key, int] = {}
    for version, key, is_removal in changes:
        if is_removal:
            latest.pop(key, None)
        else:
            latest[key] = version
    return latest


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text)[:32]


class Journal:
    """A read-only view of a run folder. Use it in a `with` block, or `close` it."""

    def __init__(self, folder: str | PathLike[str]) -> None:
        self.folder = Path(folder)
        with database.explained(self.folder):
            self._db = database.connect(self.folder)

    def close(self) -> None:
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def status(self) -> Status:
        with self.reading():
            stored = self._meta("status")
            if "metered_tokens" not in stored:  # 0.2.0 stored only the totals
                stored["metered_tokens"] = sum(stored.get(name, 0) for name in _TOKENS)
                stored["metered_cost_usd"] = stored["cost_usd"]
            if self._has_unmetered_plugins:
                stored |= dict.fromkeys((*_TOKENS, "cost_usd"))
            return Status(**stored, items=list(self.items()))

    @cached_property
    def _has_unmetered_plugins(self) -> bool:
        """Whether a plug-in may have made uncounted model calls, so that the cost is unknown."""
        made_with = self.made_with()
        return not made_with.keys().isdisjoint(PLUGIN_ROLES) and METERED not in made_with

    def to_bytes(self) -> bytes:
        """A `run.db` that holds the whole journal and needs no log, even of a live run."""
        with tempfile.TemporaryDirectory() as scratch, database.explained(self.folder):
            path = Path(scratch, database.NAME)
            with closing(sqlite3.connect(path)) as copy:
                self._db.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")
            return path.read_bytes()

    def is_live(self) -> bool | None:
        """Whether a process has the run open for writing. None if that cannot be determined."""
        return lock.is_held(self.folder)

    def settings(self) -> "Settings":
        from voyager_lite.settings import Settings

        with self.reading():
            return Settings.model_validate(self._meta("settings"))

    def made_with(self) -> dict[str, str]:
        """The versions and the roles that the run was started with."""
        return self._meta("made_with")

    def forks(self) -> list[Fork]:
        """Where the run and its ancestors branched, oldest first. Empty unless it is a fork."""
        with self.reading():
            rows = self.rows("SELECT value FROM meta WHERE key = 'forks'")
            return [decode(Fork, text) for text in json.loads(rows[0][0])] if rows else []

    def file(self, name: str) -> str:
        """The journal's text for a readable file, which may differ from the file on disk."""
        with self.reading():
            return "".join(t for (t,) in self.rows("SELECT text FROM files WHERE path = ?", name))

    def files(self) -> tuple[dict[str, str], dict[str, str]]:
        """What each readable file should say, and the old texts of those yet to be rewritten."""
        rows = self.rows("SELECT path, text, previous FROM files")
        previous = {name: text for name, _, text in rows if text is not None}
        return {name: text for name, text, _ in rows}, previous

    def edits(self) -> list["Edit"]:
        """The files that the user has changed or added, which the next `resume` will check."""
        from voyager_lite.store.survey import Survey

        with self.reading(), database.explained(self.folder):
            return Survey(self).edits

    def rulebook(self, iteration: int = END) -> str:
        """The rulebook, in TOML, that goes with `world(iteration)`; for -1, the run's first."""
        sql = (
            "SELECT rulebook FROM rule_changes WHERE iteration <= ? ORDER BY iteration DESC LIMIT 1"
        )
        return "".join(text for (text,) in self.rows(sql, iteration)) or self._meta("rulebook")

    def rule_changes(self) -> list[int]:
        """The iterations after which the rules were changed."""
        return [when for (when,) in self.rows("SELECT iteration FROM rule_changes ORDER BY 1")]

    def search(self, query: str, most: int, exact_first: bool = False) -> list[Entry]:
        """The attempts that best match the words of a query. The query is plain text, not FTS5.

        With `exact_first`, attempts whose goal contains the exact phrase come first (shortest goal
        first), followed by attempts that contain the phrase anywhere.
        """
        words = " OR ".join(f'"{word}"' for word in _words(query))
        # Goals are indexed without their counts, so drop any number that precedes a name.
        uncounted = re.sub(r"(?<!\S)\d+\s+(?=\S)", "", query)
        phrase = f'"{" ".join(_words(uncounted))}"'
        with self.reading():
            found = self._matches(words) if words else []
            if found and exact_first:
                anywhere = set(self._matches(phrase))
                lengths = {
                    when: self._goal_length(when) for when in self._matches(f"goal:{phrase}")
                }
                found.sort(key=lambda when: (lengths.get(when, END), when not in anywhere))
            return [entry for when in found[:most] for entry in self.entries(when, when)]

    def _matches(self, expression: str) -> list[int]:
        """The iterations that match an FTS5 query: the best first, and among equals the latest."""
        sql = (
            "SELECT rowid FROM attempt_words WHERE attempt_words MATCH ?"
            " ORDER BY bm25(attempt_words, 5, 1), rowid DESC"
        )
        return [when for (when,) in self.rows(sql, expression)]

    def _goal_length(self, iteration: int) -> int:
        (entry,) = self.entries(iteration, iteration)
        return len(_words(entry.attempt.task.goal.key))

    def items(self) -> dict[str, int]:
        """Every item ever held, with the iteration in which it was first held."""
        return dict(self.rows("SELECT name, iteration FROM items ORDER BY rowid"))

    def entries(self, first: int = 1, last: int = END) -> list[Entry]:
        """The iterations from `first` to `last`, both included."""
        with self.reading(), fewer_collections():
            return [read_entry(each, self.folder) for each in self._attempts("entry", first, last)]

    def open_rounds(self) -> tuple[Attempt, ...]:
        """The failed attempts at the current unfinished task, if there is such a task."""
        status = self.status()
        entries = self.entries(first=status.iterations - status.open_rounds + 1)
        return tuple(entry.attempt for entry in entries)

    def outside_state(self) -> dict[str, str]:
        """A hash of each variable or file that a plug-in has changed outside its `state`."""
        rows = self.rows("SELECT value FROM meta WHERE key = 'outside_state'")
        return json.loads(rows[0][0]) if rows else {}

    def actions(self, first: int = 1, last: int = END) -> list[int]:
        """The actions from iteration `first` to `last`. Replaying all rebuilds the world."""
        with self.reading():
            return [a for text in self._attempts("actions", first, last) for a in json.loads(text)]

    def world(self, iteration: int = END) -> tuple[bytes | None, list[int]]:
        """The world after an iteration: a snapshot (None for the start) and the actions since."""
        sql = "SELECT iteration, world FROM snapshots WHERE iteration <= ? ORDER BY 1 DESC LIMIT 1"
        with self.reading():
            taken, snapshot = next(iter(self.rows(sql, iteration)), (0, None))
            return snapshot, self.actions(taken + 1, iteration)

    def layout(self, iteration: int) -> str:
        """The rooms in which an attempt at a challenge was played, in JSON; otherwise empty."""
        sql = "SELECT rooms FROM layouts WHERE iteration = ?"
        with self.reading():
            rows = self.rows(sql, iteration) if self.has_table("layouts") else []
            return unpacked(rows[0][0]) if rows else ""

    def world_digest(self) -> str:
        """The digest of the world after the last iteration."""
        return self._meta("world")

    def knowledge(self, iteration: int | None = None) -> "Knowledge":
        """What the agent knew after an iteration; by default, the latest."""
        from voyager_lite.store.knowledge_tables import KINDS, assemble

        with self.reading(), fewer_collections():
            return assemble({name: self.shelf(name, KINDS[name], iteration) for name in KINDS})

    def shelf(
        self, name: str, kind: type[Record], iteration: int | None = None
    ) -> dict[str, Record]:
        """One kind of knowledge, by its name in `knowledge_tables.KINDS`."""
        with self.reading():
            if iteration is None:
                rows = self.rows(_LATEST_RECORDS, name)
            else:
                rows = self.rows(_VERSIONS, compact(self._versions_at(name, iteration)))
            return {key: decode(kind, text) for key, text in rows}

    def _versions_at(self, shelf: str, iteration: int) -> list[int]:
        """The id in `history` of each record of a shelf after an iteration, in their order."""
        sql = (
            "SELECT id, key, value IS NULL FROM history"
            " WHERE shelf = ? AND iteration <= ? ORDER BY id"
        )
        return list(replayed(self.rows(sql, shelf, iteration)).values())

    def passes(self, last: int = END) -> list[bool]:
        """Whether each iteration passed. Quicker than `entries`, since it builds no records."""
        with self.reading():
            return [has_passed(each) for each in self._attempts("entry", 1, last)]

    def history(self, shelf: str) -> list[tuple[int, str, str | None]]:
        """Every change to one kind of knowledge, as (iteration, key, JSON); None is a removal."""
        sql = "SELECT iteration, key, value FROM history WHERE shelf = ? ORDER BY id"
        return self.rows(sql, shelf)

    def replies_in(self, iteration: int) -> list[Reply]:
        """The replies of the run's models during one iteration, oldest first."""
        sql = (
            "SELECT reply FROM replies WHERE json_extract(reply, '$.iteration') = ? ORDER BY rowid"
        )
        with self.reading():
            return [decode(Reply, text) for (text,) in self.rows(sql, iteration)]

    def versions(self, skill: str) -> list[tuple[int, "Skill"]]:
        """Every stored state of a skill, oldest first, each with its iteration."""
        from voyager_lite.skills_lib import Skill

        sql = "SELECT iteration, value FROM history WHERE shelf = 'skills' AND key = ? ORDER BY id"
        with self.reading():
            return [(when, decode(Skill, text)) for when, text in self.rows(sql, skill) if text]

    def reply(self, key: str) -> Reply | None:
        """The stored reply to the request with this hash, or None."""
        with self.reading():
            rows = self.rows("SELECT reply FROM replies WHERE key = ?", key)
            return decode(Reply, rows[0][0]) if rows else None

    def replies(self, template: str | None = None, latest: int = END) -> list[Reply]:
        """The latest replies of the run's models, or those to one template; oldest first."""
        where, values = ("WHERE template = ?", [template]) if template else ("", [])
        sql = f"SELECT reply FROM replies {where} ORDER BY rowid DESC LIMIT ?"
        with self.reading():
            return [decode(Reply, text) for (text,) in self.rows(sql, *values, latest)][::-1]

    def commits(self, after: int = 0, latest: int = END) -> list[Commit]:
        """A job's `latest` git commits with numbers above `after`, oldest first."""
        sql = "SELECT * FROM commits WHERE number > ? ORDER BY number DESC LIMIT ?"
        return [Commit(*row) for row in reversed(self.rows(sql, after, latest))]

    def revisions(self, number: int) -> dict[str, str | None]:
        """The files that a git commit changes, with their texts. None removes one."""
        return dict(self.rows("SELECT path, text FROM revisions WHERE number = ?", number))

    def _attempts(self, column: str, first: int, last: int) -> list[Any]:
        sql = f"SELECT {column} FROM attempts WHERE iteration BETWEEN ? AND ? ORDER BY iteration"
        return [stored for (stored,) in self.rows(sql, first, last)]

    def has_table(self, name: str) -> bool:
        return bool(self.rows("SELECT 1 FROM sqlite_master WHERE name = ?", name))

    def _meta(self, key: str) -> Any:
        with self.reading():
            ((text,),) = self.rows("SELECT value FROM meta WHERE key = ?", key)
            return json.loads(text)

    def rows(self, sql: str, *values: object) -> list[Any]:
        """The result of a query on the tables of `database.py`."""
        with database.explained(self.folder):
            return self._db.execute(sql, values).fetchall()

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Read within one transaction, and report a value that does not parse as damage."""
        if self._db.in_transaction:
            yield
            return
        try:
            self._db.execute("BEGIN")
            with database.parsing(self.folder):
                yield
        finally:
            self._db.rollback()


class InheritedReplies(Journal):
    """A fork's journal, in which replies are looked up among those that its parent paid for."""

    def reply(self, key: str) -> Reply | None:
        return next(iter(self._where("key = ?", key)), None)

    def replies_in(self, iteration: int) -> list[Reply]:
        return self._where("same_setup AND json_extract(reply, '$.iteration') = ?", iteration)

    def _where(self, condition: str, value: object) -> list[Reply]:
        sql = f"SELECT reply FROM inherited_replies WHERE {condition} ORDER BY rowid"
        with self.reading():
            return [decode(Reply, text) for (text,) in self.rows(sql, value)]
