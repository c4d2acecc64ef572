"""How each thing that a run does changes its status."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

from voyager_lite.records import Verdict
from voyager_lite.store.entries import Entry, Reply, Ruling, Status

Amount = TypeVar("Amount", int, float)


def iterated(
    status: Status,
    entry: Entry,
    ticks: int,
    open_rounds: int,
    milestones: Mapping[str, Iterable[str]],
) -> Status:
    attempt, now = entry.attempt, entry.attempt.iteration
    gained = entry.first_held or any(ruling.kept for ruling in entry.rulings)
    unreached = (name for name in milestones if status.milestones[name] is None)
    reached = [name for name in unreached if not set(entry.first_held).isdisjoint(milestones[name])]
    return replace(
        _judged(rehearsed(status, entry.rulings), attempt.verdict),
        last_gain=now if gained else status.last_gain,
        iterations=now,
        ticks=status.ticks + (len(entry.instance.actions) if entry.instance else ticks),
        practice_ticks=status.practice_ticks + entry.practice_ticks,
        items=[*status.items, *entry.first_held],
        milestones=status.milestones | dict.fromkeys(reached, now),
        last_task=str(attempt.task.goal),
        last_passed=attempt.verdict.passed,
        open_rounds=open_rounds,
    )


def rehearsed(status: Status, rulings: Iterable[Ruling]) -> Status:
    ticks = sum(rehearsal.ticks for ruling in rulings for rehearsal in ruling.rehearsals)
    return replace(status, rehearsal_ticks=status.rehearsal_ticks + ticks)


def _judged(status: Status, verdict: Verdict) -> Status:
    if verdict.by_state is None:
        return status
    return replace(
        status,
        model_verdicts=status.model_verdicts + 1,
        false_accepts=status.false_accepts + (verdict.passed and not verdict.by_state),
        false_rejects=status.false_rejects + (verdict.by_state and not verdict.passed),
    )


def charged(status: Status, reply: Reply) -> Status:
    """An inherited reply counts too, so that a fork's totals compare with its parent's."""
    if reply.inherited:
        cost = _sum(status.inherited_cost_usd, reply.cost_usd)
        status = replace(
            status, inherited_calls=status.inherited_calls + 1, inherited_cost_usd=cost
        )
    return replace(
        status,
        model_calls=status.model_calls + 1,
        prompt_tokens=_sum(status.prompt_tokens, reply.prompt_tokens),
        reply_tokens=_sum(status.reply_tokens, reply.reply_tokens),
        cost_usd=_sum(status.cost_usd, reply.cost_usd),
        metered_tokens=status.metered_tokens + reply.prompt_tokens + reply.reply_tokens,
        metered_cost_usd=_sum(status.metered_cost_usd, reply.cost_usd),
        sent=status.sent | {reply.model: reply.sent} if reply.sent else status.sent,
    )


def _sum(before: Amount | None, more: Amount | None) -> Amount | None:
    """A sum with an unknown part is unknown."""
    return None if before is None or more is None else before + more
