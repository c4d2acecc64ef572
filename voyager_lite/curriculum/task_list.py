"""A fixed list of tasks."""

from collections import Counter
from dataclasses import dataclass, replace
from math import inf

from voyager_lite.curriculum.options import rest_left
from voyager_lite.curriculum.prerequisites import lacking, member_to_try, search_for
from voyager_lite.memory import beliefs_of
from voyager_lite.records import Goal, Task
from voyager_lite.roles import Situation

#: The most searches of each layer for listed targets that have never been seen.
_MOST_LOOKS = 8


@dataclass(frozen=True)
class TaskList:
    """Proposes each task in turn. A failed task is retried until it reaches the failure limit."""

    goals: tuple[Goal, ...]

    def propose(self, situation: Situation) -> Task | None:
        tasks, asked = situation.knowledge.tasks, Counter[str]()
        for goal in self.goals:
            asked[goal.key] += 1
            passes = tasks[goal.key].passes if goal.key in tasks else 0
            if passes < asked[goal.key] and rest_left(goal, situation) < inf:
                if part := _missing_part(goal, situation):
                    return Task(part, f"The next task on the list, {goal}, takes it.")
                if goal.key in tasks and (look := _next_look(goal, situation)):
                    return Task(look, f"The next task on the list, {goal}, needs a search.")
                return Task(goal, "It is next on the list.")
        return None


def _next_look(goal: Goal, situation: Situation) -> Goal | None:
    look = search_for(goal, situation)
    record = look and situation.knowledge.tasks.get(look.key)
    return None if record and record.tries >= _MOST_LOOKS else look


def _missing_part(goal: Goal, situation: Situation) -> Goal | None:
    """A subgoal for a missing item that the goal is known to require and that can be made now."""
    beliefs = beliefs_of(situation.knowledge.facts)
    if goal.any_of and goal.verb == "get" and not beliefs.members(goal):
        # Trying one member of the category makes the world report the requirements.
        first = replace(member_to_try(goal, beliefs), count=1)
        if first.key not in situation.knowledge.tasks:
            return first
    for names in lacking(beliefs.narrowed(goal), beliefs):
        for maker in (maker for name in names for maker in beliefs.makers(name)):
            ready = maker.clues and not beliefs.blockers(maker)
            if ready and rest_left(maker.goal(), situation) < inf:
                return maker.goal()
    return None
