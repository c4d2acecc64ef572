"""The steps that Voyager's loop does not have: human review, jobs, budgets and consolidation."""

from collections.abc import Callable
from typing import Protocol

from voyager_lite.errors import Stopped
from voyager_lite.lifecycle import approval, consolidation
from voyager_lite.roles import Situation
from voyager_lite.settings import Settings
from voyager_lite.store import Ending, Status
from voyager_lite.store.writer import Store


class Job(Protocol):
    def between_tasks(self, situation: Situation) -> Ending | None:
        """Verify the features of a run of `solve`, and say when all are done."""


def between_tasks(
    store: Store, job: Job | None, situation: Callable[[], Situation]
) -> Ending | None:
    """Returns a reason to end the run, if there is one."""
    if store.status.open_rounds:
        return between_rounds(store)
    approval.take_up(store)
    if ending := (job and job.between_tasks(situation())) or _check_budgets(store):
        return ending
    if consolidation.is_due(store.status, store.settings):
        consolidation.consolidate(store)
        return between_tasks(store, job, situation)  # a job's skills may have changed
    return None


def between_rounds(store: Store) -> Ending | None:
    approval.take_up(store)
    return _check_budgets(store)


def has_stalled(status: Status, settings: Settings) -> bool:
    """Whether a run that pays for a model has gone too long with no new item or skill."""
    idle = status.iterations - status.last_gain
    return bool(settings.models_used()) and 0 < settings.stall <= idle


def _check_budgets(store: Store) -> Ending | None:
    status, settings = store.status, store.settings
    if status.iterations >= settings.iterations:
        return Ending.ITERATIONS_DONE
    if settings.max_ticks is not None and status.all_ticks >= settings.max_ticks:
        raise Stopped(Ending.TICKS_SPENT)
    if has_stalled(status, settings):
        idle = status.iterations - status.last_gain
        raise Stopped(f"no new item or skill in {idle} iterations; raise --stall to go on")
    return None
