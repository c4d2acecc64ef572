"""The two files that report on a run: `progress.json` and `feature-list.json`."""

import json
from collections.abc import Iterable

from voyager_lite.records import Feature, TaskRecord
from voyager_lite.store.checksums import with_checksum
from voyager_lite.store.entries import Status
from voyager_lite.store.feature_file import render
from voyager_lite.store.files import FEATURES, PROGRESS
from voyager_lite.store.journal import Journal


def reports(journal: Journal) -> dict[str, str]:
    """Build the reports from the journal alone, so that they show only committed state."""
    status = journal.status()
    if status.features:  # a job's list is staged whenever it changes
        return {PROGRESS: progress(status, journal)}
    tasks = journal.shelf("tasks", TaskRecord).values()
    return {PROGRESS: progress(status, journal), FEATURES: feature_list(as_features(tasks), status)}


def feature_list(features: Iterable[Feature], status: Status) -> str:
    return with_checksum(FEATURES, render(features), status)


def progress(status: Status, journal: Journal) -> str:
    upcoming = status.obstacle or ("nothing" if status.solved else "the curriculum's next task")
    if status.open_rounds:
        upcoming = f"round {status.open_rounds + 1} of: {status.last_task}"
    text = json.dumps({"next": upcoming, **vars(status)}, indent=2) + "\n"
    changed_rules = journal.rulebook() if journal.rule_changes() else ""
    return with_checksum(PROGRESS, text, status, covering=changed_rules)


def as_features(tasks: Iterable[TaskRecord]) -> Iterable[Feature]:
    """The feature list of a `learn` run: the tasks that the agent has set itself."""
    for task in tasks:
        passes = task.passes > 0 and task.streak == 0
        yield Feature(task.goal.key, str(task.goal), task.goal, passes=passes)
