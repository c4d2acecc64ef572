"""One iteration, as the Attempt panel shows it."""

import builtins
import difflib
import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from voyager_lite.errors import ActionFailed
from voyager_lite.records import Attempt, Event, Failure, Outcome
from voyager_lite.session import FREE
from voyager_lite.skills_lib.source import global_names
from voyager_lite.store import Entry, Journal, Reply, Ruling


def describe_attempt(journal: Journal, entries: list[Entry]) -> dict[str, Any]:
    """Describe the last of `entries`, with its program compared with the previous round's."""
    entry, attempt = entries[-1], entries[-1].attempt
    task, outcome = attempt.task, attempt.outcome
    earlier = entries[0].attempt if attempt.round > 1 else attempt
    replies = journal.replies_in(attempt.iteration)
    # A coder that gives up uses no iteration, so its reply is stored with the next task's.
    if attempt.round == 1 and attempt.iteration > 1 and not entries[0].attempt.verdict.passed:
        replies = replies[len(_giving_up(replies)) :]
    later = journal.replies_in(attempt.iteration + 1) if _ended(journal, attempt) else []
    giving_up = _giving_up(later)
    return {
        "goal": str(task.goal),
        "about": task.goal.name if task.goal.verb != "other" else "",
        "free": task.goal == FREE,
        "reason": task.reason,
        "context": task.context,
        "round": attempt.round,
        "ticks": outcome.ticks,
        "practice_ticks": entry.practice_ticks,
        "passed": attempt.verdict.passed,
        "critique": attempt.verdict.critique,
        "program": marked_lines(earlier.program.source, attempt.program.source),
        "arguments": {name: repr(value) for name, value in attempt.program.arguments.items()},
        "skills": _borrowed(attempt.program.source),
        "events": list(event_lines(outcome)),
        "signs": list(dict.fromkeys((*outcome.before.signs, *outcome.after.signs))),
        "light": entry.light,
        "failure": describe_failure(outcome.failure) if outcome.failure else "",
        "first_held": entry.first_held,
        "rulings": [describe_ruling(ruling) for ruling in entry.rulings],
        "gave_up": giving_up[-1].text.strip() if giving_up else "",
        "calls": [_call(reply) for reply in (*replies, *giving_up)],
    }


def _ended(journal: Journal, attempt: Attempt) -> bool:
    """Whether an attempt failed, and no further round at its task has followed."""
    following = journal.entries(attempt.iteration + 1, attempt.iteration + 1)
    return not attempt.verdict.passed and all(entry.attempt.round == 1 for entry in following)


def _giving_up(replies: list[Reply]) -> list[Reply]:
    """The leading replies of an iteration, if in them the coder gave up the previous task."""
    leading = takewhile(lambda reply: not re.search(r"\bdef \w+\(", reply.text), replies)
    for count, reply in enumerate(leading, 1):
        if reply.template in ("curriculum", "planner"):
            break
        if reply.template == "coder" and re.search(r"\bgive[ _]up\W*:", reply.text, re.IGNORECASE):
            return replies[:count]
    return []


def _borrowed(source: str) -> list[str]:
    """The names that a program takes from the library."""
    try:
        reads, defines = global_names(source)
    except SyntaxError:
        return []
    return sorted(reads - defines - {*dir(builtins), ActionFailed.__name__})


def marked_lines(earlier: str, later: str) -> list[tuple[str, str]]:
    """The lines of both programs, each marked "-" if removed, "+" if added, or " "."""
    old, new = earlier.splitlines(), later.splitlines()
    lines: list[tuple[str, str]] = []
    for change, i, j, m, n in difflib.SequenceMatcher(None, old, new).get_opcodes():
        if change != "equal":
            lines += [("-", line) for line in old[i:j]]
        lines += [(" " if change == "equal" else "+", line) for line in new[m:n]]
    return lines


def event_lines(outcome: Outcome) -> Iterator[dict[str, str]]:
    """A line for each event. An achievement gets its own line, and only when it is new."""
    unlocked = dict(outcome.before.achievements)
    for event in outcome.events:
        tone = "bad" if event.verb == "die" or event.refusal else ""
        yield {"text": _without_gains(event, unlocked), "name": event.name, "tone": tone}
        for name in event.gained:
            if unlocked.get(name) is False:
                unlocked[name] = True
                yield {"text": f"Achievement: {name.replace('_', ' ')}", "name": "", "tone": "gold"}


def _without_gains(event: Event, hidden: dict[str, bool]) -> str:
    gains = {name: f"{count} {name}" for name, count in event.gained.items()}
    shown = ", ".join(text for name, text in gains.items() if name not in hidden)
    whole = f"; gained {', '.join(gains.values())}"
    return event.text.replace(whole, f"; gained {shown}" if shown else "") if gains else event.text


def error_text(failure: Failure) -> str:
    """A Python exception keeps its name. Other kinds, such as `out_of_ticks`, are only codes."""
    if failure.kind.islower():
        return failure.message[:1].upper() + failure.message[1:]
    return f"{failure.kind}: {failure.message}"


def describe_failure(failure: Failure) -> str:
    """The error, and the lines that led to it."""
    lines = (f"  in {name}, line {number}: {line}" for name, number, line in failure.frames)
    return "\n".join([error_text(failure), *lines])


def describe_ruling(ruling: Ruling) -> dict[str, Any]:
    passes = [rehearsal.failure is None for rehearsal in ruling.rehearsals]
    reason = ruling.reason
    for failure in filter(None, (rehearsal.failure for rehearsal in ruling.rehearsals)):
        reason = reason.replace(str(failure), describe_failure(failure))
    return {**vars(ruling), "reason": reason, "rehearsals": passes}


def _call(reply: Reply) -> dict[str, str]:
    tokens = f"{reply.prompt_tokens:,} tokens in, {reply.reply_tokens:,} out"
    title = f"{reply.template} · {reply.model} · {tokens}"
    return {"title": title, "prompt": reply.prompt, "reply": reply.text}
