"""The run folder's only writer. A transaction is the commit point; the readable files follow it."""

import json
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from voyager_lite.environment import Environment, Episode
from voyager_lite.errors import Stopped
from voyager_lite.settings import HUMAN, SAMPLING, Settings
from voyager_lite.store import database, fork_points, lock, log, settings_file, tally
from voyager_lite.store.codec import compact, encode
from voyager_lite.store.entries import SPLIT_FORMAT, Entry, Reply, Ruling, Status, words_of
from voyager_lite.store.files import FEATURES, PROGRESS, RULES, SETTINGS, Edit, Files, set_aside
from voyager_lite.store.journal import Journal
from voyager_lite.store.long_entries import stored_forms
from voyager_lite.store.reports import feature_list, progress, reports
from voyager_lite.store.saving import copied, put, put_status, save
from voyager_lite.store.survey import Survey

#: Resuming replays the actions since the last snapshot, so this bounds its time.
SNAPSHOT_TICKS = 20_000
#: The reports grow with the run, so a fast one waits this long between them, for every 200 tasks.
REPORT_SECONDS = 0.5


class Store:
    """An open run, locked against other writers. Change `knowledge`, then commit by a method."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        #: Each is called before a commit, and returns values to put in the `meta` table.
        self.before_commit: list[Callable[[Status], dict[str, object]]] = []
        with ExitStack() as stack, database.explained(folder):
            database.require(folder)
            stack.enter_context(lock.locked(folder))
            self._is_holder = stack.enter_context(lock.noted(folder))
            log.drop_if_mismatched(folder)
            self._db = stack.enter_context(closing(database.open_for_writing(folder)))
            self._log = log.Log(self._db, folder)
            stack.callback(lambda: self._log.close() if self._is_holder() else None)
            database.check_pages(self._db, folder)
            self.journal = stack.enter_context(Journal(folder))
            self.settings = self.journal.settings()
            self.status = self.journal.status()
            self.knowledge = self.journal.knowledge()
            self._saved = copied(self.knowledge)
            self._files = Files(self._db, folder)
            self._reported, self._has_committed = 0.0, False
            self.close = stack.pop_all().close

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def record(
        self,
        entry: Entry,
        episode: Episode,
        open_rounds: int,
        environment: Environment,
        layout: str = "",
    ) -> Entry:
        """Commit one iteration, with the `layout` of any challenge. Returns the stored entry."""
        first_held = tuple(sorted(set(episode.held()).difference(self.status.items)))
        entry = replace(entry.for_storing(), first_held=first_held)
        actions = [] if entry.instance else episode.actions  # a challenge has a world of its own
        status = tally.iterated(
            self.status, entry, len(actions), open_rounds, environment.milestones
        )
        now, tick = status.iterations, status.ticks
        (text, stored), digest = stored_forms(entry), episode.digest()
        if isinstance(stored, bytes):
            status = replace(status, format=SPLIT_FORMAT)
        with self._commit(status, text, digest) as db:
            db.execute("INSERT INTO attempts VALUES (?, ?, ?)", (now, stored, compact(actions)))
            if status.format != self.status.format:
                db.execute(f"PRAGMA user_version = {status.format}")
            sql = "INSERT INTO attempt_words (rowid, goal, story) VALUES (?, ?, ?)"
            db.execute(sql, (now, *words_of(entry)))
            db.executemany("INSERT INTO items VALUES (?, ?)", [(n, now) for n in entry.first_held])
            if tick // SNAPSHOT_TICKS > self.status.ticks // SNAPSHOT_TICKS:
                db.execute("INSERT INTO snapshots VALUES (?, ?)", (now, episode.snapshot()))
            if layout:
                rooms = zlib.compress(layout.encode())
                db.execute("INSERT INTO layouts VALUES (?, ?)", (now, rooms))
            put(db, world=digest)
        return entry

    def record_reply(self, key: str, reply: Reply) -> None:
        """Put a reply and its cost on the disk, and nothing else of the iteration in flight."""
        status = self.status if reply.model == HUMAN else tally.charged(self.status, reply)
        with self._transaction() as db:
            self._check_journal_unmoved()
            db.execute("INSERT INTO replies VALUES (?, ?, ?)", (key, reply.template, encode(reply)))
            put_status(db, status)
        self.status = status
        self._sync()

    def give_up(self, practice_ticks: int = 0) -> None:
        """Commit the end of a task that took no further iteration."""
        practice_ticks += self.status.practice_ticks
        with self._commit(replace(self.status, open_rounds=0, practice_ticks=practice_ticks)):
            pass

    def amend(self, **status: Any) -> None:
        """Commit a change of knowledge that was made between iterations."""
        is_consolidation = "consolidated_at" in status
        with self._commit(replace(self.status, **status), by_user=not is_consolidation):
            pass
        self._sync()

    def change_rules(self, rulebook: str, episode: Episode) -> None:
        """Commit new rules. Older actions mean nothing under them, so a snapshot goes with them."""
        now = self.status.iterations
        with self._commit(self.status, rulebook, by_user=True) as db:
            db.execute("REPLACE INTO rule_changes VALUES (?, ?)", (now, rulebook))
            db.execute("REPLACE INTO snapshots VALUES (?, ?)", (now, episode.snapshot()))
            self._files.stage({RULES: rulebook})

    def survey(self) -> Survey:
        """Compare the readable files with the journal, and check a job's git. It writes nothing."""
        with database.explained(self.folder):
            survey = Survey(self.journal)
        if self.settings.is_a_job:
            from voyager_lite.store import git  # slow to import, and only a job has a history

            git.check(self.journal, survey.in_step)
        return survey

    def restore(self, survey: Survey, prefixes: tuple[str, ...] = ("",)) -> None:
        """Write again the files that are missing or stale, or those whose names begin so."""
        missing = [name for name in survey.missing if name.startswith(prefixes)]
        stale = [name for name in survey.stale if name.startswith(prefixes)]
        with self._transaction():
            self._files.write_again([*missing, *stale])
        with database.explained(self.folder):
            if stale:
                why = "empty, cut short or out of step, so the journal's version takes its place"
                set_aside(self.folder, stale, why)
            self._files.flush(self._log.sync)

    def edit_of(self, name: str) -> Edit | None:
        """The user's change to one file, if there is any."""
        with database.explained(self.folder):
            return self._files.edit_of(name, self.journal.file(name))

    def review(
        self, status: Status, rulings: Sequence[Ruling], message: str, edit: Edit | None
    ) -> None:
        """Commit a job's features and status and, given a message, the git commit to follow."""
        with self._commit(tally.rehearsed(status, rulings), message=message, by_user=bool(edit)):
            if edit:
                self._files.accept(edit)
            self._files.stage({FEATURES: feature_list(self.knowledge.features.values(), status)})

    def update_git(self, after_a_crash: bool = False) -> None:
        from voyager_lite.store import git  # slow to import, and only a job has a history

        git.catch_up(self.journal, after_a_crash)

    def take_in(
        self,
        edits: Iterable[Edit],
        rulings: Sequence[Ruling] = (),
        settings: Settings | None = None,
    ) -> None:
        """Commit some edits as valid, with the knowledge and the settings that they led to."""
        with self._commit(tally.rehearsed(self.status, rulings), by_user=True) as db:
            for edit in edits:
                self._files.accept(edit)
            self._put_settings(db, settings or self.settings)
        self.settings = settings or self.settings
        self._sync()

    def configure(self, settings: Settings) -> None:
        """Commit new budgets. Any comments in `run.toml` stay."""
        if settings != self.settings:
            before, after = (each.to_toml({}) for each in (self.settings, settings))
            text = settings_file.updated(self.journal.file(SETTINGS), before, after)
            with self._commit(self.status) as db:
                self._put_settings(db, settings)
                self._files.stage({SETTINGS: text})
            self.settings = settings

    def _put_settings(self, db: sqlite3.Connection, settings: Settings) -> None:
        put(db, settings=settings.model_dump())
        if any(getattr(settings, name) != getattr(self.settings, name) for name in SAMPLING):
            db.execute("DELETE FROM inherited_replies WHERE template != 'embedding'")

    def report(self, ended: str = "") -> None:
        """Bring the reports up to date, and say why the run stopped, if it has.

        It uses only what is committed, so it is safe to call after an interruption.
        """
        self._check_still_holder()
        with database.explained(self.folder):
            self._db.rollback()
            with self._transaction() as db:
                db.execute(database.SET_ENDED, (str(ended),))
            self._files.flush(self._log.sync)
            with self._transaction():
                self._files.stage(reports(self.journal))
            self._log.sync()
            self._files.flush(lambda: None)
        self.status = replace(self.status, ended=str(ended))
        self._reported = time.monotonic()

    @contextmanager
    def _commit(
        self, status: Status, *evidence: str, message: str = "", by_user: bool = False
    ) -> Iterator[sqlite3.Connection]:
        with database.explained(self.folder):
            with self._transaction() as db:
                self._check_journal_unmoved()
                if not self._has_committed:
                    self._upgrade(db)
                for prepare in self.before_commit:
                    put(db, **prepare(status))
                yield db
                status = save(db, self._files, status, self._saved, self.knowledge, *evidence)
                if message:
                    row = (status.iterations, int(time.time()), message)
                    number = db.execute("INSERT INTO commits VALUES (NULL, ?, ?, ?)", row).lastrowid
                    self._files.stage({PROGRESS: progress(status, self.journal)})
                    self._files.revise(number or 0)
                fork_points.mark(db, status, by_user)
            self._has_committed = True
            self.status, self._saved = status, copied(self.knowledge)
            self._files.flush(self._log.sync)
        pause = REPORT_SECONDS * (1 + len(self.knowledge.tasks) // 200)
        if evidence and time.monotonic() - self._reported > pause:
            self.report()

    def _upgrade(self, db: sqlite3.Connection) -> None:
        """Give a journal of 0.2.0 the tables that it lacks, and a fork point where it stands."""
        database.add_newer_tables(db)
        if not fork_points.stored(self.journal, self.status.iterations):
            fork_points.mark(db, self.status)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        self._check_still_holder()
        with database.explained(self.folder):
            self._log.prepare()
            with self._db as db:
                yield db

    def _check_still_holder(self) -> None:
        """Where a file system hides locks, a second writer gets in. The first must then stop."""
        if not self._is_holder():
            self._db.close()  # before the reader, since the last to close would rewrite run.db
            raise Stopped(f"another process has taken over writing to {self.folder}")

    def _check_journal_unmoved(self) -> None:
        """Begin a transaction, if the journal is still where this writer left it."""
        self._db.execute("BEGIN IMMEDIATE")
        ((text,),) = self._db.execute("SELECT value FROM meta WHERE key = 'status'")
        stored, ours = json.loads(text), self.status
        if (stored["digest"], stored["model_calls"]) != (ours.digest, ours.model_calls):
            raise Stopped(f"another process has written to {self.folder}")

    def _sync(self) -> None:
        """Wait for the disk, for what could not simply be done again: money, or a person's work."""
        with database.explained(self.folder):
            self._log.sync()
