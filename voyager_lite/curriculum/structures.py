"""The automatic curriculum for a world with structures, and with real danger on the way to them."""

import math
from dataclasses import dataclass, replace

from voyager_lite.curriculum.armour import armour_task
from voyager_lite.curriculum.frontier import Frontier
from voyager_lite.curriculum.options import rest_left
from voyager_lite.memory import Fact, beliefs_of
from voyager_lite.memory.backoff import Backoff
from voyager_lite.records import Goal, Task, TaskRecord
from voyager_lite.roles import Situation

#: A structure gets this many ticks of practice for each iteration so far, so none holds up the run.
_PRACTICE_AN_ITERATION = 50_000
#: A structure is given up after this many ticks of practice, or this many programs that failed.
_MOST_PRACTICE, _MOST_PROGRAMS = 30_000_000, 8
_RETRY = Backoff(1)
#: A structure that has been passed this often with no loot taken is left alone.
_EMPTY_HANDED = 3
#: Most goals of a job need no structure, so it gets this many iterations with no detour.
_HEAD_START = 50
#: For a coder that reads.
_ENTERING = "Go in by using it with an empty hand, and then climb out."
_PASSING = "Bring its kit, go in, leave each room by its exit, take the loot, and climb out."


@dataclass(frozen=True)
class _Visit:
    """A task at a structure, which is either due or can wait for a time with nothing else to do."""

    task: Task
    is_due: bool
    #: The ticks of practice that it probably needs.
    practice: float = 0


@dataclass(frozen=True)
class Expeditions:
    """Armour comes first, then a structure if one is due, and otherwise the frontier's task.

    The frontier works toward what is missing from a structure's kit.
    """

    frontier: Frontier

    def propose(self, situation: Situation) -> Task | None:
        if self.frontier.pursued and situation.iteration <= _HEAD_START:
            return self.frontier.propose(situation)
        facts = situation.knowledge.facts
        beliefs = beliefs_of(facts)
        known = (fact for fact in facts.entries.values() if fact.verb == "pass")
        structures = [fact for fact in known if not _is_done(fact, situation)]
        visits = [visit for fact in structures if (visit := _visit(fact, situation))]
        visit = min(visits, key=lambda each: (not each.is_due, each.practice), default=None)
        if task := armour_task(situation) or (visit.task if visit and visit.is_due else None):
            return task
        missing = [beliefs.blockers(fact) for fact in structures if fact.refusals]
        nearest = (need.names[0] for need in min(filter(None, missing), key=len, default=()))
        # An item with no recipe is a raw material, which the frontier comes across by itself.
        kit = tuple(item for item in nearest if any(f.clues for f in beliefs.makers(item)))
        frontier = replace(self.frontier, pursued=self.frontier.pursued or kit)
        return frontier.propose(situation) or (visit.task if visit else None)


def _is_done(fact: Fact, situation: Situation) -> bool:
    """Whether this run has looted a structure. From then on, plans go back to it as they need."""
    record = situation.knowledge.tasks.get(fact.key)
    return bool(record and record.passes >= (1 if fact.gained else _EMPTY_HANDED))


def _visit(fact: Fact, situation: Situation) -> _Visit | None:
    """The next task at a structure, unless it is out of reach or has been given up."""
    knowledge = situation.knowledge
    if beliefs_of(knowledge.facts).blockers(fact):
        return None
    if not fact.refusals:
        task = Task(Goal("enter", fact.name), "Going in will show what its rooms take.", _ENTERING)
        return _with_backoff(task, situation)
    task = Task(fact.goal(), "Its kit can be had, and it has not been looted yet.", _PASSING)
    record = knowledge.challenges.get(fact.name)
    if record is None:  # it is the first try, or the coder never practises
        return _with_backoff(task, situation) if situation.practice.rooms(fact.name) else None
    if record.programs >= _MOST_PROGRAMS:
        return None
    if all(room.solutions for room in record.rooms):
        last = knowledge.tasks.get(fact.key, TaskRecord(task.goal)).last
        return _Visit(task, situation.iteration >= last + _RETRY.rest(record.programs))
    practised = sum(room.ticks for room in record.rooms)
    if practised >= _MOST_PRACTICE:
        return None
    is_due = practised <= _PRACTICE_AN_ITERATION * situation.iteration
    return _Visit(task, is_due, sum(map(knowledge.practice_costs().of, record.rooms)))


def _with_backoff(task: Task, situation: Situation) -> _Visit | None:
    wait = rest_left(task.goal, situation)
    return None if wait == math.inf else _Visit(task, is_due=not wait)
