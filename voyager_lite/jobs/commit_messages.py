"""Text about a job's progress: git commit messages, and the reason the job is blocked."""

import textwrap
from collections.abc import Iterable, Sequence

from voyager_lite.jobs.curriculum import unfinished
from voyager_lite.parsing.briefs import Brief
from voyager_lite.parsing.printable import printable
from voyager_lite.records import Feature
from voyager_lite.roles import Situation
from voyager_lite.store import Entry, Journal

_WIDTH = 72
_RECENT_COMMITS = 3
_UNDONE = {"hold": "it was used up, and is not held now", "equip": "it is not worn now"}


def first_message(brief: Brief, features: dict[str, Feature]) -> str:
    asked = [feature for feature in features.values() if feature.asked]
    listed = "\n".join(f"- {feature.description}" for feature in features.values())
    return _message(f"Plan the job: {brief.title or _listed(asked)}", listed)


def shift_message(
    before: dict[str, Feature], situation: Situation, work: Sequence[Entry], shift: int
) -> str:
    """A shift's commit message: which features changed, and the attempts that were made."""
    features = situation.knowledge.features
    passed = {feature.id for feature in before.values() if feature.passes}
    won = [f for f in features.values() if f.passes and f.id not in passed]
    lost = [f for f in features.values() if not f.passes and f.id in passed]
    worked = features.get(work[-1].attempt.task.feature) if work else None
    if won or lost:
        subject = f"Pass: {_listed(won)}" if won else f"Set back: {_listed(lost)}"
    elif worked:
        again = "Restock" if worked.goal.verb == "hold" else "Restore"
        is_restored = worked.passes and not worked.setbacks
        subject = f"{again if is_restored else 'Try'}: {worked.description}"
    else:
        subject = "Take in the edited feature list"
    changes = [
        *(f"Passes: {feature.description}, by {feature.skill}" for feature in won),
        *(f"Set back: {feature.description}: {_why(feature)}" for feature in lost),
        *(f"Added: {f.description}" for f in features.values() if f.id not in before),
    ]
    passing = sum(feature.passes for feature in features.values())
    standing = f"{passing} of {len(features)} features pass."
    if not unfinished(situation):
        standing += " All that was asked for holds, and the job is done."
    attempts = [f"Shift {shift}:", *map(_attempt, work)] if work else []
    return _message(subject, "\n".join(attempts), "\n".join(changes), standing)


def obstacle(situation: Situation) -> str:
    """The first feature that blocks the job, with the reason; "" once the job is done."""
    features = situation.knowledge.features
    for feature in unfinished(situation):
        if all(features[id_].passes for id_ in feature.depends_on):
            waiting = [f for f in features.values() if feature.id in f.depends_on and not f.passes]
            needed = f" (needed for {_listed(waiting)})" if waiting else ""
            return f"{feature.description}{needed}: {_why(feature)}"
    return ""


def handover(journal: Journal) -> str:
    """The summary given to the coder before a shift: the progress and the latest commits."""
    status, commits = journal.status(), journal.commits(latest=_RECENT_COMMITS)
    log = "; ".join(commit.message.partition("\n")[0] for commit in commits)
    return f"{status.passing} of {status.features} features pass. The latest commits: {log}."


def _why(feature: Feature) -> str:
    if feature.passes:
        usual = _UNDONE.get(feature.goal.verb, "it was set down, and does not all stand now")
    elif feature.is_met:
        usual = "it was met, but no skill for it has passed the gate"
    else:
        usual = "no way to it has been found yet"
    tries = f"{feature.setbacks} tries in a row failed. " if feature.setbacks > 1 else ""
    return tries + " ".join((feature.note or usual).split())


def _attempt(entry: Entry) -> str:
    attempt = entry.attempt
    result = "done" if attempt.verdict.passed else attempt.verdict.critique
    kept = ", ".join(ruling.skill for ruling in entry.rulings if ruling.kept)
    line = f"{attempt.iteration}. {attempt.task.goal}: {result}{kept and f'; kept {kept}'}"
    return textwrap.fill(line, _WIDTH, subsequent_indent="    ", max_lines=4)


def _listed(features: Iterable[Feature]) -> str:
    first, *others = features
    return first.description + (f", and {len(others)} more" if others else "")


def _message(subject: str, *paragraphs: str) -> str:
    return printable("\n\n".join([textwrap.shorten(subject, _WIDTH), *filter(None, paragraphs)]))
