"""The journal of a fork: its parent's, copied as far as a fork point, under a new setup."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from pathlib import Path, PurePosixPath

from voyager_lite.parsing.streams import STREAM
from voyager_lite.settings import BUDGETS, HUMAN, SAMPLING, Settings
from voyager_lite.store import database
from voyager_lite.store.codec import decode, encode
from voyager_lite.store.entries import Fork, Reply, Setup, Status, words_of
from voyager_lite.store.files import FEATURES, RULES, SETTINGS, Files
from voyager_lite.store.fork_points import ForkPoint
from voyager_lite.store.journal import Journal, replayed
from voyager_lite.store.reports import feature_list
from voyager_lite.store.saving import knowledge_files, put, put_status

#: The beginnings of the names of the files that a run is given, and does not write itself.
_INPUTS = ("tasks", "prompts/", STREAM, "brief.", "init.py")
_BY_ITERATION = ("attempts", "items", "snapshots", "rule_changes", "layouts", "fork_points")


def setup_after(journal: Journal, iteration: int) -> Setup:
    """The setup that held after an iteration. It is an ancestor's, if that came before a fork."""
    for fork in journal.forks():
        if iteration < fork.iteration:
            return fork.before
    inputs = {
        name: text
        for name, text in journal.files()[0].items()
        if text and name.startswith(_INPUTS) and ".." not in PurePosixPath(name).parts
    }
    return Setup(journal.settings().model_dump(mode="json"), journal.made_with(), inputs)


def copy_journal(
    parent: Journal, point: ForkPoint, fork: Fork, setup: Setup, status: Status, folder: Path
) -> None:
    """Write the fork's journal into an empty folder. `Store.report` then writes its other files."""
    with database.explained(folder), closing(sqlite3.connect(folder / database.NAME)) as db:
        db.executescript(f"PRAGMA journal_mode = OFF; BEGIN; {database.SCHEMA}")
        db.execute(f"PRAGMA user_version = {status.format}")
        database.add_newer_tables(db)
        _copy_tables(parent, point, db)
        earlier = [each for each in parent.forks() if each.iteration <= fork.iteration]
        put(db, forks=[encode(each) for each in (*earlier, fork)], rulebook=parent.rulebook(-1))
        put(db, settings=setup.settings, made_with=setup.made_with)
        put(db, world=point.world, outside_state=point.outside_state)
        db.commit()

        with Journal(folder) as journal:
            knowledge, rulebook = journal.knowledge(), journal.rulebook()
        settings = Settings.model_validate(setup.settings)
        texts = {SETTINGS: settings.to_toml(setup.made_with), RULES: rulebook, **setup.files}
        if status.features:
            texts[FEATURES] = feature_list(knowledge.features.values(), status)
        Files(db, folder).stage(texts | knowledge_files(knowledge, status))
        put_status(db, status)
        db.commit()


def _copy_tables(parent: Journal, point: ForkPoint, db: sqlite3.Connection) -> None:
    at = point.status.iterations
    limits = {
        **dict.fromkeys(_BY_ITERATION, ("iteration", at)),
        "history": ("id", point.history),
        "replies": ("rowid", point.replies),
        "commits": ("number", point.commits),
        "revisions": ("number", point.commits),
    }
    for table, (column, last) in limits.items():
        sql = f"SELECT * FROM {table} WHERE {column} <= ? ORDER BY rowid"
        if parent.has_table(table) and (rows := parent.rows(sql, last)):
            db.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(rows[0]))})", rows)

    for iteration in range(1, at + 1):  # one at a time, since a long run's entries are large
        (entry,) = parent.entries(iteration, iteration)
        sql = "INSERT INTO attempt_words (rowid, goal, story) VALUES (?, ?, ?)"
        db.execute(sql, (iteration, *words_of(entry)))

    rows = db.execute("SELECT id, shelf, key, value IS NULL FROM history ORDER BY id").fetchall()
    latest = replayed((version, (shelf, key), gone) for version, shelf, key, gone in rows)
    db.executemany("INSERT INTO latest VALUES (?, ?, ?)", [(*k, v) for k, v in latest.items()])


def inherit_replies(parent: Journal, point: ForkPoint, setup: Setup, folder: Path) -> None:
    """Give the fork the replies that its parent has paid for, and had not used by the fork point.

    A reply's key covers the model and the messages, but not the settings in `SAMPLING`. So a reply
    is left behind if any of those differ. So is a person's, who should be asked again.
    """
    sql = "SELECT key, template, reply, 1 FROM replies WHERE rowid > ? ORDER BY rowid"
    rows = parent.rows(sql, point.replies)
    own = len(rows)
    if parent.has_table("inherited_replies"):
        rows += parent.rows("SELECT * FROM inherited_replies ORDER BY rowid")
    forks, latest = parent.forks(), setup_after(parent, parent.status().iterations)

    kept = []
    for number, (key, template, text, same_setup) in enumerate(rows):
        reply = decode(Reply, text)
        earlier = (each.before for each in forks if reply.iteration <= each.iteration)
        theirs = next(earlier, latest) if number < own else latest
        differing = set(differences(theirs, setup))
        if reply.model != HUMAN and (template == "embedding" or differing.isdisjoint(SAMPLING)):
            same_setup = same_setup and differing <= set(BUDGETS) and theirs.files == setup.files
            kept.append((key, template, encode(replace(reply, inherited=True)), same_setup))
    with database.explained(folder), closing(sqlite3.connect(folder / database.NAME)) as db, db:
        db.executemany("INSERT OR IGNORE INTO inherited_replies VALUES (?, ?, ?, ?)", kept)


def differences(before: Setup, after: Setup) -> Iterable[str]:
    """The names of the settings that differ."""
    return (name for name, value in before.settings.items() if after.settings.get(name) != value)
