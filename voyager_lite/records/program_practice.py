"""Practice for whole Python programs: what a coder can ask for, and what it is told."""

from dataclasses import dataclass
from typing import Protocol

from voyager_lite.records import Outcome, Program

#: The instances that one request tries unless it says otherwise, and the most that it may ask for.
USUAL_INSTANCES, MOST_INSTANCES = 5, 100


@dataclass(frozen=True)
class PracticeReport:
    """How a program did in practice. To pass, it must leave the last room and then return."""

    passed: int
    tried: int
    #: Over all the instances. They are charged to the run.
    ticks: int
    #: The first instance that failed: its start (`before`), `events`, `failure` and end (`after`).
    first_failure: Outcome | None = None


class TryProgram(Protocol):
    def __call__(
        self,
        program: Program,
        challenge: str,
        room: int | None = None,
        instances: int = USUAL_INSTANCES,
    ) -> PracticeReport:
        """Run a program on practice instances of a challenge, or of one room, counted from 1.

        It can call the library's skills. Raises `BadInput` if there is no such challenge or room.
        """
