"""Curricula, which choose the agent's next task."""

from voyager_lite.curriculum.frontier import Frontier, RandomOrder
from voyager_lite.curriculum.task_list import TaskList

__all__ = ["Frontier", "RandomOrder", "TaskList"]
