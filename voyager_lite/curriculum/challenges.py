"""The curriculum for a stream of challenges: the best return on the practice comes next."""

from collections import defaultdict
from dataclasses import dataclass

from voyager_lite.memory.challenges import REUSE_COST, Look, RoomRecord, first_record, kind_of
from voyager_lite.records import Goal, Task, TaskRecord
from voyager_lite.roles import Situation

#: A challenge is given up once this many programs, or tasks, for it have failed.
MOST_SETBACKS = 3
#: A guess at the chance that a skill for one room also passes another of its kind.
_TRANSFER = 0.5


@dataclass(frozen=True)
class CheapestFirst:
    """With a library, the cost of a search is shared among the rooms that its skill may pass."""

    keeps_skills: bool = True

    def propose(self, situation: Situation) -> Task | None:
        costs, left = situation.knowledge.practice_costs(), _open_challenges(situation)
        if not left:
            return None
        # Solving a room does as much to pass its challenge as its share of what that still costs.
        worth = defaultdict[Look, float](float)
        if self.keeps_skills:
            for rooms, _ in left.values():
                total = sum(map(costs.of, rooms))
                for room in rooms:
                    worth[kind_of(room.look)] += costs.of(room) / total

        def cost(goal: Goal) -> float:
            rooms, setbacks = left[goal]
            shares = (
                costs.of(room) / (1 + _TRANSFER * max(0, worth[kind_of(room.look)] - 1))
                for room in rooms
            )
            return float((sum(shares) + REUSE_COST) * 4**setbacks)

        return Task(
            min(left, key=cost),
            "Of the challenges that are left, it looks the best return on the practice.",
            "Leave each room by its exit. Every round is played on a new layout.",
        )


def _open_challenges(situation: Situation) -> dict[Goal, tuple[list[RoomRecord], int]]:
    """Those that are neither passed nor given up, each with its unsolved rooms and its setbacks."""
    knowledge, practice, left = situation.knowledge, situation.practice, {}
    for name in practice.challenges:
        goal, record = Goal("pass", name), knowledge.challenges.get(name)
        task = knowledge.tasks.get(goal.key, TaskRecord(goal))
        # Practice that found nothing is no setback. A coder that never practises has no record.
        setbacks = record.programs if record else task.failures
        if not task.passes and setbacks < MOST_SETBACKS:
            rooms = (record or first_record(practice.rooms(name))).rooms
            left[goal] = [room for room in rooms if not room.solutions], setbacks
    return left
