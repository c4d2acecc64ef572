"""What practice on each challenge has cost and found, and what the rest is likely to cost."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from voyager_lite.records import Observation
from voyager_lite.records.policies import PracticeRoom

#: What a room is made of: the names in view and in its kit, and what its exit asks for.
Look = tuple[str, ...]
#: Begins each part of a look that is about the exit.
COUNTS = "exit: "
#: In ticks: a first guess at a search, and at checking a skill that has passed a room like it.
SEARCH_COST, REUSE_COST = 50_000, 5_000
#: Two rooms are taken to be of one kind from this likeness up.
_ALIKE = 0.8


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


@dataclass(frozen=True)
class RoomRecord:
    look: Look
    #: The ticks of practice that it has had, and the iteration of the latest.
    ticks: int = 0
    last: int = 0
    #: The functions that pass it when they are called in turn. Empty until they are found.
    solutions: tuple[Solution, ...] = ()
    #: How the search got on, oldest first.
    drafts: tuple[Draft, ...] = ()


@dataclass(frozen=True)
class ChallengeRecord:
    rooms: tuple[RoomRecord, ...]
    #: How many programs have been written for the whole challenge.
    programs: int = 0


def first_record(rooms: Iterable[PracticeRoom]) -> ChallengeRecord:
    return ChallengeRecord(tuple(RoomRecord(_look_of(room.observe())) for room in rooms))


def _look_of(start: Observation) -> Look:
    goal = start.room
    names = {*(sighting.name for sighting in start.nearby), *start.inventory}
    for condition in goal.conditions if goal else ():
        names.add(f"{COUNTS}{' '.join((*condition.names, condition.measure))}")
    if goal and goal.test:
        names.add(f"{COUNTS}a test of {len(goal.test)} steps")
    return tuple(sorted(names))


@lru_cache(maxsize=2**16)
def likeness(one: Look, other: Look) -> float:
    """The Jaccard index."""
    return len({*one} & {*other}) / max(1, len({*one, *other}))


class Costs:
    """Estimates of the practice that a room still needs, from the rooms that look like it."""

    def __init__(self, records: Iterable[ChallengeRecord], skills: Mapping[str, int]) -> None:
        """`skills` gives the iteration in which each skill of the library was last changed."""
        self._skills = skills
        self._by_look: defaultdict[Look, list[RoomRecord]] = defaultdict(list)
        for room in (room for record in records for room in record.rooms):
            self._by_look[room.look].append(room)

    def of(self, room: RoomRecord) -> float:
        if room.solutions:
            return 0
        alike = self._alike(room.look)
        if any(self._has_new_skill(other, room.last) for other in alike):
            return REUSE_COST
        # Only the rooms that took longer than this one has so far tell how much more it will take.
        longer = [other for other in alike if other.ticks > room.ticks]
        spent = sum(other.ticks - room.ticks for other in longer) + max(SEARCH_COST, room.ticks)
        return spent / (1 + sum(bool(other.solutions) for other in longer))

    def _alike(self, look: Look) -> Sequence[RoomRecord]:
        groups = (
            rooms for other, rooms in self._by_look.items() if likeness(look, other) >= _ALIKE
        )
        return [room for rooms in groups for room in rooms]

    def _has_new_skill(self, room: RoomRecord, since: int) -> bool:
        return any(self._skills.get(each.name, 0) > since for each in room.solutions)
