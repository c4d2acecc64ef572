"""The run folder's only writer. A transaction is the commit point; the readable files follow it."""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from voyager_lite.settings import HUMAN, Settings
from voyager_lite.store import database, tally
from voyager_lite.store.codec import compact, encode, packed
from voyager_lite.store.entries import PACKED_FORMAT, Entry, Reply, Ruling, Status, words_of
from voyager_lite.store.feature_file import FEATURES, render
from voyager_lite.store.files import RULES, SETTINGS, Edit, Files
from voyager_lite.store.journal import Journal
from voyager_lite.store.lock import locked
from voyager_lite.store.reports import PROGRESS, progress, reports
from voyager_lite.store.saving import Storable, copied, put, put_status, save

#: Resuming replays the actions since the last snapshot, so this bounds its time.
SNAPSHOT_TICKS = 20_000
#: The reports grow with the run, so a fast one waits this long between them, for every 200 tasks.
REPORT_SECONDS = 0.5


class Store:
    """An open run, locked against other writers. Change `knowledge`, then commit by a method."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        with ExitStack() as stack, database.explained(folder):
            self._db = stack.enter_context(closing(database.connect(folder)))
            stack.enter_context(locked(folder))
            (verdict,) = self._db.execute("PRAGMA quick_check(1)").fetchone()
            if verdict != "ok":
                raise database.damaged(folder, verdict.rpartition("\n")[2])
            # In this mode readers never block the writer, and a commit waits for no disk.
            self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
            stack.callback(self._leave_one_file)
            self.journal = stack.enter_context(Journal(folder))
            self.settings = self.journal.settings()
            self.status = self.journal.status()
            self.knowledge = self.journal.knowledge()
            self._saved = copied(self.knowledge)
            self._files = Files(self._db, folder)
            self._reported = 0.0
            self.close = stack.pop_all().close

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def record(
        self,
        entry: Entry,
        actions: Sequence[int],
        world: Storable,
        *,
        open_rounds: int,
        milestones: Iterable[str],
    ) -> None:
        """Commit one iteration, with the milestones that it reached."""
        status = tally.iterated(self.status, entry, len(actions), open_rounds, milestones)
        now, tick = status.iterations, status.ticks
        text, digest = encode(entry), world.digest()
        if isinstance(stored := packed(text), bytes):
            status = replace(status, format=PACKED_FORMAT)
        with self._commit(status, text, digest) as db:
            db.execute("INSERT INTO attempts VALUES (?, ?, ?)", (now, stored, compact(actions)))
            if status.format != self.status.format:  # after the INSERT has begun the transaction
                db.execute(f"PRAGMA user_version = {status.format}")
            sql = "INSERT INTO attempt_words (rowid, goal, story) VALUES (?, ?, ?)"
            db.execute(sql, (now, *words_of(entry)))
            db.executemany("INSERT INTO items VALUES (?, ?)", [(n, now) for n in entry.first_held])
            if tick // SNAPSHOT_TICKS > self.status.ticks // SNAPSHOT_TICKS:
                db.execute("INSERT INTO snapshots VALUES (?, ?)", (now, world.snapshot()))
            put(db, world=digest)

    def record_reply(self, key: str, reply: Reply) -> None:
        """Commit a reply and its cost, and nothing else of the iteration in flight."""
        status = self.status if reply.model == HUMAN else tally.charged(self.status, reply)
        with database.explained(self.folder), self._db as db:
            db.execute("INSERT INTO replies VALUES (?, ?, ?)", (key, reply.template, encode(reply)))
            put_status(db, status)
        self.status = status

    def give_up(self) -> None:
        """Commit the end of a task that took no further iteration."""
        with self._commit(replace(self.status, open_rounds=0)):
            pass

    def amend(self, **status: Any) -> None:
        """Commit a change of knowledge that was made between iterations."""
        with self._commit(replace(self.status, **status)):
            pass

    def change_rules(self, rulebook: str, world: Storable) -> None:
        """Commit new rules. Older actions mean nothing under them, so a snapshot goes with them."""
        now = self.status.iterations
        with self._commit(self.status, rulebook) as db:
            db.execute("REPLACE INTO rule_changes VALUES (?, ?)", (now, rulebook))
            db.execute("REPLACE INTO snapshots VALUES (?, ?)", (now, world.snapshot()))
            self._files.stage({RULES: rulebook})

    def edits(self) -> list[Edit]:
        """Write again what is missing or unfinished, and list the files that the user changed."""
        with database.explained(self.folder):
            return self._files.check()

    def edit_of(self, name: str) -> Edit | None:
        """The user's change to one file, if there is any."""
        with database.explained(self.folder):
            return self._files.edit_of(name, self.journal.file(name))

    def review(
        self, status: Status, rulings: Sequence[Ruling], message: str, edit: Edit | None
    ) -> None:
        """Commit a job's features and status and, given a message, the git commit to follow."""
        with self._commit(tally.rehearsed(status, rulings), message=message):
            if edit:
                self._files.accept(edit)
            self._files.stage({FEATURES: render(self.knowledge.features.values())})

    def update_git(self, after_a_crash: bool = False) -> None:
        from voyager_lite.store import git  # slow to import, and only a job has a history

        git.catch_up(self.journal, unlock=after_a_crash)

    def take_in(
        self,
        edits: Iterable[Edit],
        rulings: Sequence[Ruling] = (),
        settings: Settings | None = None,
    ) -> None:
        """Commit some edits as valid, with the knowledge and the settings that they led to."""
        with self._commit(tally.rehearsed(self.status, rulings)) as db:
            for edit in edits:
                self._files.accept(edit)
            put(db, settings=(settings or self.settings).model_dump())
        self.settings = settings or self.settings

    def configure(self, settings: Settings) -> None:
        """Commit new budgets."""
        if settings != self.settings:
            with self._commit(self.status) as db:
                put(db, settings=settings.model_dump())
                self._files.stage({SETTINGS: settings.to_toml(self.journal.made_with())})
            self.settings = settings

    def report(self, ended: str = "") -> None:
        """Bring the reports up to date, and say why the run stopped, if it has.

        It uses only what is committed, so it is safe to call after an interruption.
        """
        with database.explained(self.folder):
            self._db.rollback()
            self._files.flush()
            with self._db:
                sql = "UPDATE meta SET value = json_set(value, '$.ended', ?) WHERE key = 'status'"
                self._db.execute(sql, (str(ended),))
            with self._db:
                self._files.stage(reports(self.journal))
            self._files.flush()
        self.status = replace(self.status, ended=str(ended))
        self._reported = time.monotonic()

    @contextmanager
    def _commit(
        self, status: Status, *evidence: str, message: str = ""
    ) -> Iterator[sqlite3.Connection]:
        with database.explained(self.folder):
            with self._db as db:
                yield db
                status = save(db, self._files, status, self._saved, self.knowledge, *evidence)
                if message:
                    row = (status.iterations, int(time.time()), message)
                    number = db.execute("INSERT INTO commits VALUES (NULL, ?, ?, ?)", row).lastrowid
                    self._files.stage({PROGRESS: progress(status)})
                    self._files.revise(number or 0)
            self.status, self._saved = status, copied(self.knowledge)
            self._files.flush()
        pause = REPORT_SECONDS * (1 + len(self.knowledge.tasks) // 200)
        if evidence and time.monotonic() - self._reported > pause:
            self.report()

    def _leave_one_file(self) -> None:
        """Fold the log into the journal, which can then be read even in a read-only folder."""
        with suppress(sqlite3.OperationalError):  # a reader has it open, or the disk is full
            self._db.rollback()  # a script would first commit what an interruption left half done
            self._db.executescript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE")
