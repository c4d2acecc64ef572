"""Working out a fork point in a run of 0.2.0, which stored none.

The status is tallied again from the attempts and the replies. The digest is a hash chain over the
commits, and the journal does not say where one commit ends and the next begins. `_commits` infers
that from the order of the rows. If it misjudges an edit by hand, only the fork's digest differs.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from voyager_lite.settings import HUMAN
from voyager_lite.store import tally
from voyager_lite.store.codec import compact, decode, unpacked
from voyager_lite.store.entries import PACKED_FORMAT, Entry, Status
from voyager_lite.store.files import PROGRESS
from voyager_lite.store.fork_points import ForkPoint
from voyager_lite.store.journal import Journal
from voyager_lite.store.knowledge_tables import KINDS
from voyager_lite.store.saving import chained

#: Of the `history` table: the iteration, the shelf, the key and the value.
Row = tuple[int, str, str, str | None]
_ORDER = list(KINDS)
_OF_A_JOB = ("features", "passing", "solved", "obstacle", "shifts", "rehearsal_ticks", "last_gain")


def worked_out(
    journal: Journal, worlds: Sequence[str], rounds: int, is_due: Callable[[Status], bool]
) -> ForkPoint:
    """`worlds` has the world's digest at the start, and after each iteration up to the point.

    `rounds` is the run's setting, and `is_due` says when it consolidated its library.
    """
    at, latest = len(worlds) - 1, journal.status()
    status = Status(
        **{name: getattr(latest, name) for name in ("seed", "rules", "hints", "coder")},
        milestones={name: n if n and n <= at else None for name, n in latest.milestones.items()},
    )
    rows: dict[int, list[Row]] = defaultdict(list)
    sql = "SELECT iteration, shelf, key, value FROM history WHERE iteration <= ? ORDER BY id"
    for row in journal.rows(sql, at):
        rows[row[0]].append(row)
    git_commits = {each.iteration: each.number for each in journal.commits()}
    history, commits = 0, 0

    for now, world in enumerate(worlds):
        evidence = [world]
        if now:
            ((stored,),) = journal.rows("SELECT entry FROM attempts WHERE iteration = ?", now)
            evidence.insert(0, unpacked(stored))
            entry = decode(Entry, evidence[0])
            if entry.attempt.round == 1 and is_due(status):
                status = _consolidated(status)
            status = _after_attempt(status, entry, len(journal.actions(now, now)), rounds)
            status = replace(status, format=PACKED_FORMAT) if isinstance(stored, bytes) else status
        own, *later = _commits(rows[now], bool(status.open_rounds))
        if now == at and status.open_rounds:  # giving the task up comes after the point
            later = []
        elif now in git_commits:
            commits = git_commits[now]
            progress = json.loads(journal.revisions(commits).get(PROGRESS) or "{}")
            status = replace(status, **{k: v for k, v in progress.items() if k in _OF_A_JOB})
        for texts in _hashed(journal, now, [*evidence, *map(compact, own)], later):
            status = replace(status, digest=chained(status.digest, texts))
        history += len(own) + sum(map(len, later))

    if status.features:
        status = replace(status, reviewed=at - status.open_rounds)
    if latest.consolidated_at <= at:  # the last one is on record, even if it was asked for by hand
        when, ticks = latest.consolidated_at, latest.consolidated_ticks
        status = replace(status, consolidated_at=when, consolidated_ticks=ticks)
    elif is_due(status) and not status.open_rounds:
        status = _consolidated(status)
    status, replies = _with_replies(journal, status)
    return ForkPoint(status, worlds[-1], history, replies, commits)


def _consolidated(status: Status) -> Status:
    return replace(status, consolidated_at=status.iterations, consolidated_ticks=status.ticks)


def _after_attempt(status: Status, entry: Entry, ticks: int, rounds: int) -> Status:
    attempt = entry.attempt
    is_over = attempt.verdict.passed or attempt.round == rounds or attempt.task.fault
    milestones = dict.fromkeys(status.milestones, ())  # they are set already
    return tally.iterated(status, entry, ticks, 0 if is_over else attempt.round, milestones)


def _with_replies(journal: Journal, status: Status) -> tuple[Status, int]:
    """The status with what had been spent on models, and the number of replies until then."""
    count = 0
    for reply in journal.replies():
        # The Initializer is asked before the first iteration, but under its number.
        is_initializer = status.features and reply.template == "initializer"
        if reply.iteration > status.iterations and not is_initializer:
            break
        count += 1
        status = status if reply.model == HUMAN else tally.charged(status, reply)
    return status, count


def _hashed(journal: Journal, now: int, own: list[str], later: list[list[Row]]) -> list[list[str]]:
    """What went into the digest at each commit of an iteration, with any change of rules."""
    hashed = [own, *([compact(row) for row in commit] for commit in later)]
    if now in journal.rule_changes():  # on a resume: after a job's verification, before all else
        is_verified = bool(later) and later[0][-1][1] == "features"
        hashed.insert(2 if is_verified else 1, [journal.rulebook(now)])
    return hashed


def _commits(rows: list[Row], is_task_open: bool) -> Iterator[list[Row]]:
    """One iteration's rows, split into its own commit and those that followed it.

    A commit writes the shelves in a fixed order, and each record once. An iteration's own commit
    writes no notes, no features, and no task that is still open. Nor does giving up write features.
    """
    commit, written, is_own = list[Row](), set[tuple[str, str]](), True
    for row in rows:
        _, shelf, key, value = row
        previous = commit[-1][1] if commit else _ORDER[0]
        if (
            _ORDER.index(shelf) < _ORDER.index(previous)
            or (shelf, key) in written
            or (is_own and shelf in ("notes", "features"))
            or (is_own and is_task_open and shelf == "tasks")
            or (shelf == "features" != previous and any(each == "tasks" for each, _ in written))
        ):
            yield commit
            commit, written, is_own = [], set(), False
        commit.append(row)
        if value is not None:  # a record that moves is removed and then written
            written.add((shelf, key))
    yield commit
