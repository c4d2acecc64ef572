"""What a run had spent by each iteration. A probe takes the last iteration within its budget."""

from collections.abc import Sequence
from itertools import accumulate

from voyager_lite.benchmark.suite import Budget
from voyager_lite.store import Entry, Journal


def spent_by_iteration(journal: Journal) -> list[Budget]:
    """The ticks and tokens behind the knowledge of each iteration, from 0 on.

    Giving up a task takes no iteration, so whatever a coder learns while it decides to give up is
    stored under the iteration before. What it may have spent on that is charged there too.
    """
    entries = journal.entries()
    given_up = _given_up(entries, journal.settings().rounds)
    ticks = [0, *(entry.all_ticks for entry in entries)]
    ticks[min(given_up, default=0)] += journal.status().all_ticks - sum(ticks)
    tokens = [0] * (len(entries) + 2)
    for reply in journal.replies():
        charged_to = reply.iteration - 1 if reply.iteration - 1 in given_up else reply.iteration
        tokens[charged_to] += reply.prompt_tokens + reply.reply_tokens
    totals = zip(accumulate(ticks), accumulate(tokens), strict=False)
    return [Budget(ticks=so_far[0], tokens=so_far[1]) for so_far in totals]


def last_within(budget: Budget, spent: Sequence[Budget]) -> int:
    """The last iteration by which no more than a budget had been spent."""
    return max((n for n, so_far in enumerate(spent) if budget.covers(so_far)), default=0)


def _given_up(entries: Sequence[Entry], rounds: int) -> set[int]:
    """The iterations that failed, and were not followed by a round that their task had left."""
    retried = {entry.attempt.iteration - 1 for entry in entries if entry.attempt.round > 1}
    attempts = (entry.attempt for entry in entries)
    return {a.iteration for a in attempts if not a.verdict.passed and a.round < rounds} - retried
