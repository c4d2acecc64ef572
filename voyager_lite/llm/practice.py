"""A model's practice: reading its request, and what the next prompt shows of the result."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from voyager_lite.errors import BadInput
from voyager_lite.llm import context
from voyager_lite.llm.replies import labelled
from voyager_lite.records import Observation, Program, Task
from voyager_lite.records.program_practice import PracticeReport
from voyager_lite.roles import Situation
from voyager_lite.skills_lib import Library, find_entry

#: How many times a model may practise in one round.
MOST_PRACTICES = 4
#: Practice is where a model takes measurements, so it is shown more feedback than usual.
MOST_EVENTS = 30
#: Values after "Practice:" that decline it, or that only repeat an earlier result.
_NO_REQUEST = re.compile(r"^\W*(?:no|none|not|false|skip|done|n/a)\b|\b(?:passed|failed)\b", re.I)
_ROOM = re.compile(r"\broom\W{0,3}(\d{1,9})\b|^(\d{1,9})$", re.I)


@dataclass(frozen=True)
class Request:
    #: None for the whole challenge.
    room: int | None = None
    #: The function to run, if it is not the program's last.
    function: str = ""

    def __str__(self) -> str:
        place = "the whole challenge" if self.room is None else f"room {self.room}"
        return f"{self.function} in {place}" if self.function else place


@dataclass(frozen=True)
class Result:
    request: Request
    source: str
    #: None if nothing could be run, and then `fault` says why.
    report: PracticeReport | None = None
    fault: str = ""

    @property
    def is_ready(self) -> bool:
        """Whether the program has passed every instance of the challenge, and can be played."""
        return self.request == Request() and bool(self.report and not self.report.first_failure)

    def __str__(self) -> str:
        if not (report := self.report):
            return f"{self.request}: not run, because {self.fault}"
        return f"{self.request}: passed {report.passed} of {report.tried}, in {report.ticks} ticks"


def left(task: Task, situation: Situation, results: Sequence[Result]) -> int:
    """How many more times the model may practise in this round."""
    return MOST_PRACTICES - len(results) if _is_challenge(task, situation) else 0


def request_in(text: str, source: str, library: Library) -> Request | None:
    """The request in a reply such as "Practice: all" or "Practice: FUNCTION in room 2"."""
    values = [value for value in labelled(text, "practi[cs]e") if not _NO_REQUEST.search(value)]
    if not values:
        return None
    room = _ROOM.search(values[-1])
    functions = {*re.findall(r"^def (\w+)\(\s*bot\b", source, re.M), *library.named}
    function = next((word for word in re.findall(r"\w+", values[-1]) if word in functions), "")
    entry = find_entry(source)
    is_entry = entry is not None and entry.name == function
    return Request(int(room[1] or room[2]) if room else None, "" if is_entry else function)


def run(request: Request, program: Program, task: Task, situation: Situation) -> Result:
    source = program.source
    if request.function:
        call = f"def run_in_practice(bot):\n    {request.function}(bot)\n"
        program = Program(f"{source}\n\n{call}")
    if program.fault:
        return Result(request, source, fault=program.fault)
    if request.room == 1 and len(situation.practice.rooms(task.goal.name)) == 1:
        request = replace(request, room=None)
    try:
        return Result(request, source, situation.try_program(program, task.goal.name, request.room))
    except BadInput as error:
        return Result(request, source, fault=str(error))


def view(results: Sequence[Result], without: Collection[str]) -> dict[str, object]:
    """The template's values: a line for each result, and the first failure of the latest."""
    latest = results[-1].report if results else None
    failure = latest.first_failure if latest else None
    return {
        "practices": [str(result) for result in results],
        "failing_start": str(failure.before) if failure else "",
        "failing_feedback": context.feedback(failure, without, MOST_EVENTS) if failure else [],
        "failing_error": context.error(failure, without) if failure else "",
        "failing_end": str(failure.after) if failure else "",
    }


def later_rooms(task: Task, situation: Situation) -> list[Observation]:
    """The start of a practice instance of each room after the first, as the learner sees them."""
    if not _is_challenge(task, situation):
        return []
    rooms = situation.practice.rooms(task.goal.name)
    return [_numbered(room.observe(), n, len(rooms)) for n, room in enumerate(rooms[1:], 2)]


def _is_challenge(task: Task, situation: Situation) -> bool:
    return task.goal.verb == "pass" and task.goal.name in situation.practice.challenges


def _numbered(start: Observation, number: int, rooms: int) -> Observation:
    """A room that is drawn alone is "room 1 of 1". Give it its place in the challenge."""
    return replace(start, room=start.room and replace(start.room, number=number, rooms=rooms))
