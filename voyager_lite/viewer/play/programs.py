"""Telling the page how a typed program ended."""

from dataclasses import replace
from typing import Any

from voyager_lite.records import Failure, Outcome
from voyager_lite.viewer.attempts import describe_failure, error_text


def as_stopped(failure: Failure | None) -> Failure | None:
    """Report running out of ticks as a user's stop, which reruns a program with fewer ticks."""
    if failure and failure.kind == "out_of_ticks":
        return replace(failure, kind="stopped", message="You stopped it.")
    return failure


def describe_result(source: str | None, ticks: int, outcome: Outcome) -> dict[str, Any] | None:
    """How a program ended, or None for moves by hand."""
    if source is None:
        return None
    before, after, failure = outcome.before, outcome.after, outcome.failure
    return {
        "source": source,
        "ticks": ticks,
        "distance": abs(after.x - before.x) + abs(after.y - before.y),
        "said": [event.text for event in outcome.events if event.verb == "say"],
        "failure": failure and describe_error(failure, source),
    }


def describe_error(failure: Failure, source: str) -> dict[str, Any]:
    return {
        "kind": failure.kind,
        "text": error_text(failure),
        "traceback": describe_failure(failure),
        "line": _own_line(failure, source),
    }


def _own_line(failure: Failure, source: str) -> int | None:
    """The innermost line of a failure that is in the program itself, and not in a skill."""
    lines = dict(enumerate((line.strip() for line in source.split("\n")), 1))
    own = (n for _, n, text in failure.frames[::-1] if lines.get(n, "").startswith(text))
    return next(own, None)
