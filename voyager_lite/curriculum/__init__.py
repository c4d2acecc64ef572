"""What to try next."""

from voyager_lite.curriculum.frontier import Frontier, RandomOrder
from voyager_lite.curriculum.task_list import TaskList

__all__ = ["Frontier", "RandomOrder", "TaskList"]
