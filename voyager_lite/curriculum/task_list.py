"""A fixed list of tasks, read from a text file."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast, get_args

from voyager_lite import names
from voyager_lite.curriculum.options import rest_left
from voyager_lite.errors import BadInput
from voyager_lite.records import Goal, GoalVerb, Task
from voyager_lite.roles import Situation

MAX_BYTES = 100_000
_SYNONYMS = {"craft": "get", "smelt": "get", "make": "get", "kill": "attack", "defeat": "attack"}
_LINE = re.compile(r"(?:[-*]\s+|\d+[.)]\s+)?(\w+)\s*(?:(\d{1,4})x?\s+|an?\s+)?([\w :-]*?)\.?", re.I)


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
        return goal_ and Task(goal_, "It is next on the list.")


def _goal(line: str, where: str) -> Goal:
    verbs = [verb for verb in get_args(GoalVerb) if verb != "other"]
    parts = _LINE.fullmatch(line[:200])
    verb = _SYNONYMS.get(parts[1].lower(), parts[1].lower()) if parts else ""
    if not parts or verb not in verbs:
        raise BadInput(f"{where}: a task starts with one of {', '.join([*verbs, *_SYNONYMS])}")
    item, _, name = parts[3].lower().rpartition(" on ")
    return Goal(cast(GoalVerb, verb), names.tidy(name), int(parts[2] or 1), names.tidy(item))
