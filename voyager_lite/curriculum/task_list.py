"""A fixed list of tasks, read from a text file."""

from dataclasses import dataclass, replace
from pathlib import Path

from voyager_lite import names
from voyager_lite.curriculum.options import rest_left
from voyager_lite.errors import BadInput
from voyager_lite.goals import VERBS, parse_goal
from voyager_lite.records import Goal, Task
from voyager_lite.roles import Situation

MAX_BYTES = 100_000


@dataclass(frozen=True)
class TaskList:
    """Proposes each task in turn. One that fails rests, and comes back until it is given up."""

    goals: tuple[Goal, ...]

    @classmethod
    def read(cls, path: Path) -> "TaskList":
        """One task a line, as a verb, a count and a name. A line that starts with # is a remark."""
        try:
            if path.stat().st_size > MAX_BYTES:
                raise BadInput(f"larger than {MAX_BYTES:,} bytes")
            lines = [line.strip() for line in path.read_text(encoding="utf-8-sig").splitlines()]
        except (OSError, ValueError) as error:
            raise BadInput(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
        numbered = ((n, line) for n, line in enumerate(lines, 1) if line and line[0] != "#")
        goals = tuple(_goal(line, f"{path}, line {number}") for number, line in numbered)
        if not goals:
            raise BadInput(f"{path} lists no task")
        return cls(goals)

    def propose(self, situation: Situation) -> Task | None:
        facts, tasks = situation.knowledge.facts, situation.knowledge.tasks
        known = {*facts.things, *(fact.name for fact in facts.entries.values())}
        left, asked = [], dict[str, int]()
        for listed in self.goals:
            goal = replace(listed, name=names.match(listed.name, known) or listed.name)
            asked[goal.key] = asked.get(goal.key, 0) + 1
            passes = tasks[goal.key].passes if goal.key in tasks else 0
            if passes < asked[goal.key] and rest_left(goal, situation) < float("inf"):
                left.append(goal)
        goal_ = min(left, key=lambda goal: rest_left(goal, situation), default=None)
        return Task(goal_, "It is next on the list.") if goal_ else None


def _goal(line: str, where: str) -> Goal:
    goal = parse_goal(line)
    if goal is None:
        raise BadInput(f"{where}: a task starts with one of {', '.join(VERBS)}, and names a thing")
    return goal
