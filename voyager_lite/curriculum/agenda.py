"""The agenda: a few weak capabilities, each of which is given a practice task."""

from dataclasses import replace

from voyager_lite.memory import Capability
from voyager_lite.records import Goal, Task
from voyager_lite.roles import Knowledge

MOST_ENTRIES, TASKS_A_REVIEW = 3, 5
#: A capability that is still weak after this many practice tasks gets no more.
MOST_PRACTICES = 2


def practice(knowledge: Knowledge) -> Task | None:
    """A practice task for the weakest capability on the agenda, with a varied count."""
    listed = [each for each in knowledge.capabilities.values() if each.on_agenda]
    if not listed:
        return None
    weakest = min(listed, key=_strength)
    goal, evidence = weakest.goal, weakest.evidence
    if goal.verb in ("get", "mine", "attack"):
        goal = replace(goal, count=2 if "count=1" in evidence.cases else 1)
    return Task(goal, f"Practice: it stands at '{evidence.rung}' ({evidence}).")


def review(ended: Goal, failed_transfer: bool, knowledge: Knowledge) -> None:
    """Remove a finished task from the agenda, and choose a new agenda if a review is due."""
    capabilities = knowledge.capabilities
    if (done := capabilities.get(ended.key)) and done.on_agenda:
        capabilities[ended.key] = replace(done, on_agenda=False, practices=done.practices + 1)
    tasks = sum(task.tries for task in knowledge.tasks.values())
    if failed_transfer or tasks % TASKS_A_REVIEW == 0:
        weak = (each for each in capabilities.values() if _is_weak(each, knowledge))
        chosen = sorted(weak, key=_strength)[:MOST_ENTRIES]
        for key, each in capabilities.items():
            if each.on_agenda != (each in chosen):
                capabilities[key] = replace(each, on_agenda=each in chosen)


def _is_weak(capability: Capability, knowledge: Knowledge) -> bool:
    """Whether a capability has succeeded before, is not yet trusted, and has practice left."""
    skill = knowledge.library.for_goal(capability.goal.key)
    if skill and skill.unrehearsed and not capability.evidence.streak:
        return False  # it lacks rehearsals only because nothing has put it in doubt
    within_reach = capability.evidence.passes and capability.goal.verb != "other"
    return bool(within_reach and not capability.trusted and capability.practices < MOST_PRACTICES)


def _strength(capability: Capability) -> tuple[int, int, int]:
    evidence = capability.evidence
    return capability.practices, evidence.rung, -evidence.failures
