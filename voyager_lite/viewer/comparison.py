"""What the page needs to show two runs side by side."""

from typing import Any

from voyager_lite.errors import BadInput
from voyager_lite.store import Journal
from voyager_lite.wiring.stored_worlds import stream_of


def check_comparable(one: Journal, other: Journal) -> None:
    """The page has one sheet of sprites, and matches the runs' tasks by their names."""
    both = f"{one.folder} and {other.folder}"
    if one.rulebook(-1) != other.rulebook(-1):
        raise BadInput(f"{both} cannot be shown side by side: they began with different rules")
    if stream_of(one) != stream_of(other):
        raise BadInput(f"{both} cannot be shown side by side: they were set different challenges")


def describe_costs(journal: Journal) -> dict[str, Any]:
    """Each iteration's task, and all the ticks that it took: played, rehearsed and practised."""
    iterations = []
    for entry in journal.entries():
        attempt = entry.attempt
        iterations.append(
            {
                "task": attempt.task.goal.key,
                "about": attempt.task.goal.name,
                "passed": attempt.verdict.passed,
                "ticks": entry.all_ticks,
            }
        )
    return {
        "name": journal.folder.resolve().name,
        "has_library": journal.settings().skills,
        "iterations": iterations,
    }
