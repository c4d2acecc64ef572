"""The two files that report on a run: `progress.json` and `feature-list.json`."""

import json

from voyager_lite.records import TaskRecord
from voyager_lite.store.entries import FORMAT, Status
from voyager_lite.store.journal import Journal

PROGRESS = "progress.json"
FEATURES = "feature-list.json"


def reports(journal: Journal) -> dict[str, str]:
    """Made from the journal alone, so that they never tell of something uncommitted."""
    return {
        PROGRESS: _progress(journal.status()),
        FEATURES: _features(journal.shelf("tasks", TaskRecord)),
    }


def _progress(status: Status) -> str:
    upcoming = "the curriculum's next task"
    if status.open_rounds:
        upcoming = f"round {status.open_rounds + 1} of: {status.last_task}"
    return json.dumps({"next": upcoming, **vars(status)}, indent=2) + "\n"


def _features(tasks: dict[str, TaskRecord]) -> str:
    features = (
        {
            "id": key,
            "description": str(task.goal),
            "goal": vars(task.goal),
            "depends_on": [],
            "passes": task.passes > 0 and task.streak == 0,
        }
        for key, task in tasks.items()
    )
    # One feature to a line, which keeps a long list easy to search and to compare.
    lines = ",\n".join(f"  {json.dumps(feature)}" for feature in features)
    return f'{{"format": {FORMAT}, "features": [\n{lines}\n]}}\n'
