"""Where a run stood after each iteration, so that it can be forked there.

Most tables of the journal only grow, so a fork point just says how long they were.
"""

import json
import sqlite3
from dataclasses import dataclass, field, replace

from voyager_lite.store.codec import decode, encode
from voyager_lite.store.entries import Status
from voyager_lite.store.journal import Journal


@dataclass(frozen=True)
class ForkPoint:
    #: Without `items`, which have a table of their own.
    status: Status
    #: The digest of the world.
    world: str
    #: How many rows each of these tables had.
    history: int = 0
    replies: int = 0
    commits: int = 0
    #: See `Journal.outside_state`.
    outside_state: dict[str, str] = field(default_factory=dict)


def current(db: sqlite3.Connection, status: Status) -> ForkPoint:
    """The point that a journal has reached."""
    meta = dict(db.execute("SELECT * FROM meta WHERE key IN ('world', 'outside_state')"))
    lengths = {
        table: db.execute(f"SELECT IFNULL(MAX(rowid), 0) FROM {table}").fetchone()[0]
        for table in ("history", "replies", "commits")
    }
    outside_state = json.loads(meta.get("outside_state", "{}"))
    status = replace(status, items=[], ended="")
    return ForkPoint(status, json.loads(meta["world"]), **lengths, outside_state=outside_state)


def mark(db: sqlite3.Connection, status: Status, by_user: bool = True) -> None:
    """Make this moment the fork point of its iteration. Call inside a transaction.

    If the coder gives a task up, the point stays before that, so that a fork's coder chooses again.
    Only a change by the user then moves it, since a fork could not repeat that.
    """
    sql = "SELECT json_extract(point, '$.status.open_rounds') FROM fork_points WHERE iteration = ?"
    (open_rounds,) = db.execute(sql, (status.iterations,)).fetchone() or (0,)
    was_given_up = (open_rounds or 0) > status.open_rounds
    if by_user or not was_given_up:
        row = (status.iterations, encode(current(db, status)))
        db.execute("REPLACE INTO fork_points VALUES (?, ?)", row)


def stored(journal: Journal, iteration: int) -> ForkPoint | None:
    """None for an iteration that 0.2.0 played, since it stored no fork points."""
    sql = "SELECT point FROM fork_points WHERE iteration = ?"
    with journal.reading():
        rows = journal.rows(sql, iteration) if journal.has_table("fork_points") else []
        return decode(ForkPoint, rows[0][0]) if rows else None
