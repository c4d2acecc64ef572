"""The curricula and critics that turn the one loop into ReAct, Reflexion and AutoGPT."""

from dataclasses import dataclass

from voyager_lite.llm.curriculum import ModelCurriculum, goal_in, no_task
from voyager_lite.llm.replies import Unusable, labelled, said
from voyager_lite.records import Goal, Outcome, Task, Verdict
from voyager_lite.roles import Situation
from voyager_lite.store import Entry, Journal, Reply

THE_GOAL = Goal("other", "explore the world, and get as many different items as possible")
#: AutoGPT plans again after this many subgoals in a row that brought no new item.
PATIENCE = 3
MOST_SUBGOALS = 20


class OneGoal:
    def propose(self, situation: Situation) -> Task:
        return Task(THE_GOAL)


@dataclass(frozen=True)
class Subgoals:
    """Splits the goal into subgoals and follows them. Progress is read back from the journal."""

    planner: ModelCurriculum
    journal: Journal

    def propose(self, situation: Situation) -> Task:
        left = self._left()
        if not left:
            values = self.planner.view(situation)
            left = _plan(self.planner.models.ask("curriculum", "planner", **values, goal=THE_GOAL))
        if not left:
            return no_task('the plan had no line that starts with "Subgoal:"')
        goal = goal_in(left[0], situation.knowledge, self.planner.vocabulary)
        return Task(goal, "It is next in the plan.")

    def _left(self) -> list[str]:
        """The latest plan's remaining subgoals; none if the plan has stopped yielding new items."""
        for reply in self.journal.replies("planner", latest=1):
            found_new = _found_new_items(self.journal.entries(first=reply.iteration))
            if len(found_new) < PATIENCE or any(found_new[-PATIENCE:]):
                return _plan(reply)[len(found_new) :]
        return []


def _plan(reply: Reply) -> list[str]:
    try:
        return labelled(said(reply), "subgoal")[:MOST_SUBGOALS]
    except Unusable:
        return []


def _found_new_items(entries: list[Entry]) -> list[bool]:
    """For each task in `entries`, whether it yielded a new item."""
    found_new: list[bool] = []
    for entry in entries:
        if entry.attempt.round == 1:
            found_new.append(False)
        found_new[-1] |= bool(entry.first_held)
    return found_new


@dataclass(frozen=True)
class NoCritic:
    """Passes any program that ends without an error, in round `earliest` or later."""

    earliest: int

    def judge(self, task: Task, outcome: Outcome, situation: Situation) -> Verdict:
        return Verdict(outcome.failure is None and len(situation.rounds) + 1 >= self.earliest)
