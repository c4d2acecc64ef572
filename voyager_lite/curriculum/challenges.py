"""The curriculum for a stream of challenges: whichever looks cheapest to pass comes next."""

from voyager_lite.memory.challenges import REUSE_COST, first_record
from voyager_lite.records import Goal, Task, TaskRecord
from voyager_lite.roles import Situation

#: A challenge is given up once this many programs, or tasks, for it have failed.
MOST_SETBACKS = 3


class CheapestFirst:
    def propose(self, situation: Situation) -> Task | None:
        knowledge, practice = situation.knowledge, situation.practice
        costs = knowledge.practice_costs()

        options = {}
        for name in practice.challenges:
            goal, record = Goal("pass", name), knowledge.challenges.get(name)
            task = knowledge.tasks.get(goal.key, TaskRecord(goal))
            # Practice that found nothing is no setback. A coder that never practises has no record.
            setbacks = record.programs if record else task.failures
            if not task.passes and setbacks < MOST_SETBACKS:
                rooms = (record or first_record(practice.rooms(name))).rooms
                options[goal] = (sum(map(costs.of, rooms)) + REUSE_COST) * 4**setbacks
        if not options:
            return None
        return Task(
            min(options, key=options.__getitem__),
            "Of the challenges that are left, it looks the cheapest.",
            "Leave each room by its exit. Every round is played on a new layout.",
        )
