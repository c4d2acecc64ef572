"""What practice on each challenge has cost and found, and what the rest is likely to cost."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from voyager_lite.records import Observation
from voyager_lite.records.policies import PracticeRoom

#: What a room is made of: the names in view and in its kit, and what its exit asks for.
Look = tuple[str, ...]
#: These begin the parts of a look that are about the kit, and about the exit.
KIT, EXIT = "kit: ", "exit: "
#: In ticks: a guess at checking a skill that has passed a room of the same kind.
REUSE_COST = 3_000
#: A first guess at a search, as a multiple of the ticks that the room allows.
_EPISODES = 300
#: How many times over the ticks count that left a search nowhere near a pass.
_HOPELESS = 2


@dataclass(frozen=True)
class Solution:
    """A function that practice has passed."""

    name: str
    source: str


@dataclass(frozen=True)
class Draft:
    """The best program for a room after some ticks of practice on it. It may never stop."""

    ticks: int
    #: It passed this many of the layouts that it was tried on, with this mean progress.
    passed: int
    tried: int
    progress: float
    source: str
    #: On how many of them it passed, or at least met the room's conditions.
    reached: int = 0


@dataclass(frozen=True)
class RoomRecord:
    look: Look
    #: The ticks of practice that it has had, and the iteration of the latest.
    ticks: int = 0
    last: int = 0
    #: The functions that pass it when they are called in turn. Empty until they are found.
    solutions: tuple[Solution, ...] = ()
    #: How the search got on, oldest first. Empty if there has been none.
    drafts: tuple[Draft, ...] = ()
    #: The ticks that the room allows a program.
    time_limit: int = 100


@dataclass(frozen=True)
class ChallengeRecord:
    rooms: tuple[RoomRecord, ...]
    #: How many programs have been written for the whole challenge.
    programs: int = 0


def first_record(rooms: Iterable[PracticeRoom]) -> ChallengeRecord:
    starts = (room.observe() for room in rooms)
    return ChallengeRecord(
        tuple(RoomRecord(look_of(start), time_limit=start.ticks_allowed) for start in starts)
    )


def solved_rooms(records: Mapping[str, ChallengeRecord]) -> Iterator[tuple[str, int, RoomRecord]]:
    """Each with its challenge's name, and its index there."""
    for name, record in records.items():
        yield from ((name, n, room) for n, room in enumerate(record.rooms) if room.solutions)


def look_of(start: Observation) -> Look:
    goal = start.room
    names = {sighting.name for sighting in start.nearby} | {KIT + item for item in start.inventory}
    conditions = goal.conditions if goal else ()
    for condition in conditions:
        # Which items are to be stored differs between the layouts of one room.
        things = () if condition.measure == "stored" else condition.names
        bound = "most" if condition.at_least is None else "least"
        names.add(EXIT + " ".join(("at", bound, *things, condition.measure)))
    if goal and goal.test:
        names.add(f"{EXIT}a test of {len(goal.test)} steps")
    return tuple(sorted(names))


@lru_cache(maxsize=2**12)
def kind_of(look: Look) -> Look:
    """The part of a look that does not depend on what happens to be in view."""
    return tuple(part for part in look if part.startswith((KIT, EXIT)))


@lru_cache(maxsize=2**16)
def likeness(one: Look, other: Look) -> float:
    """The mean of two Jaccard indices: of the looks, and of their kinds."""
    pairs = ({*one}, {*other}), ({*kind_of(one)}, {*kind_of(other)})
    return sum(len(a & b) / len(a | b) if a | b else 1 for a, b in pairs) / 2


def _effort(room: RoomRecord) -> float:
    """The ticks that a room has had. They count for more if its last draft is far from passing."""
    came_near = room.solutions or any(2 * last.reached >= last.tried for last in room.drafts[-1:])
    return room.ticks * (1 if came_near else _HOPELESS)


class Costs:
    """Estimates of the practice that a room still needs, from the rooms of its kind."""

    def __init__(self, records: Iterable[ChallengeRecord], skills: Mapping[str, int]) -> None:
        """`skills` gives the iteration in which each skill of the library was last changed."""
        #: By kind: the episodes' worth of ticks that searches have had, and how many succeeded.
        self._spent = defaultdict[Look, float](float)
        self._found = defaultdict[Look, int](int)
        #: By kind: the last iteration in which a skill that passes such a room was changed.
        self._newest = defaultdict[Look, int](int)
        for room in (room for record in records for room in record.rooms):
            kind = kind_of(room.look)
            if room.drafts:
                self._spent[kind] += _effort(room) / room.time_limit
                self._found[kind] += bool(room.solutions)
            for solution in room.solutions:
                self._newest[kind] = max(self._newest[kind], skills.get(solution.name, 0))

    def has_untried_skill(self, room: RoomRecord) -> bool:
        return self._newest[kind_of(room.look)] > room.last

    def of(self, room: RoomRecord) -> float:
        if room.solutions:
            return 0
        return REUSE_COST if self.has_untried_skill(room) else self.of_search(room)

    def of_search(self, room: RoomRecord) -> float:
        """The mean wait for a success, or longer if this room has already resisted for longer."""
        kind = kind_of(room.look)
        episodes = (_EPISODES + self._spent[kind]) / (1 + self._found[kind])
        return episodes * room.time_limit + _effort(room)
