"""The built-in coder on a challenge: for each room, reuse a skill or else practise to find one."""

from contextlib import suppress
from dataclasses import replace

from voyager_lite.learner.room_skills import RoomSkills
from voyager_lite.learner.search.dice import Dice
from voyager_lite.learner.search.drafts import Drafts
from voyager_lite.learner.search.room import CHECKED, RoomSearch, Steps
from voyager_lite.memory.challenges import KIT, ChallengeRecord, Costs, RoomRecord, first_record
from voyager_lite.records import Program
from voyager_lite.records.policies import INSTANCES, PracticeOver
from voyager_lite.roles import Situation

#: The least and the most ticks of search in one iteration. The most bounds what a crash can lose.
_LEAST_SEARCH, _MOST_SEARCH = 100_000, 2_000_000
#: A climb that is under way may take the search to this multiple of its allowance.
_OVERRUN = 1.5


class ChallengeWriter:
    """Writes one program. What practice finds goes into the challenge's record as it is found."""

    def __init__(self, name: str, situation: Situation) -> None:
        self._name, self._iteration = name, situation.iteration
        self._knowledge, self._practice = situation.knowledge, situation.practice
        self._rooms = self._practice.rooms(name)
        self._record = self._knowledge.challenges.get(name) or first_record(self._rooms)
        self._dice = Dice(situation.random().random())
        self._skills = RoomSkills(name, situation, self._dice)

    def write(self) -> Program:
        costs, rooms = self._knowledge.practice_costs(), dict(enumerate(self._record.rooms))
        # If all are solved, their program has failed, and each is checked again more thoroughly.
        todo = {number: room for number, room in rooms.items() if not room.solutions} or rooms
        shares = {number: _allowance(room, costs) for number, room in todo.items()}
        # No climb starts after the deadline, and one that is under way is broken off at the cutoff.
        start, allowance = self._practice.ticks, sum(shares.values())
        deadline, cutoff = start + allowance, min(_OVERRUN * allowance, _MOST_SEARCH) + start
        # The hardest search goes first, since the others are of no use without it.
        for number in sorted(todo, key=lambda n: (shares[n] > 0, -shares[n])):
            if not self._solve(number, deadline if shares[number] else 0, cutoff):
                fault = f"practice has not yet found a way through room {number + 1}"
                return Program("", fault=fault, practised=tuple(self._skills.found.values()))
        self._save(replace(self._record, programs=self._record.programs + 1))
        return self._program()

    def _solve(self, number: int, deadline: float, cutoff: float) -> bool:
        """Try the skills on a room, and then search. The two limits are on `practice.ticks`."""
        room, practice = self._record.rooms[number], self._practice
        start = practice.ticks - room.ticks
        known, likely = self._skills.recall(room.look)
        drafts = Drafts(room.drafts, lambda: practice.ticks - start)
        search = RoomSearch(self._rooms[number], known, self._dice, self._shares_kit(number))
        steps: Steps = search.reuse(INSTANCES if self._record.programs else CHECKED, likely)
        with suppress(PracticeOver), practice.allowing(cutoff - practice.ticks):
            steps = steps or search.invent(
                drafts.last(), drafts.note, lambda: practice.ticks < deadline
            )
        solutions = tuple(self._skills.keep(step, room.look) for step in steps)
        room = replace(room, ticks=practice.ticks - start, last=self._iteration)
        self._save_room(number, replace(room, solutions=solutions, drafts=tuple(drafts.kept)))
        return bool(steps)

    def _shares_kit(self, number: int) -> bool:
        """Whether another room of the challenge has an item of this one's kit."""
        kits = [{part for part in room.look if part.startswith(KIT)} for room in self._record.rooms]
        return bool(kits.pop(number) & set().union(*kits))

    def _program(self) -> Program:
        """It calls the library's skills by name, and defines all else."""
        skills, library = self._skills, self._knowledge.library.named
        calls = [skills.current(each) for room in self._record.rooms for each in room.solutions]
        defined = {
            c.name: c.source for c in calls if c.name in skills.found or c.name not in library
        }
        main = "def main(bot):\n" + "".join(f"    {each.name}(bot)\n" for each in calls)
        source = "\n\n".join((*defined.values(), main))
        return Program(source, practised=tuple(skills.found.values()))

    def _save_room(self, number: int, room: RoomRecord) -> None:
        rooms = self._record.rooms
        self._save(replace(self._record, rooms=(*rooms[:number], room, *rooms[number + 1 :])))

    def _save(self, record: ChallengeRecord) -> None:
        self._record = self._knowledge.challenges[self._name] = record


def _allowance(room: RoomRecord, costs: Costs) -> float:
    """A room that was chosen for a skill that may pass it gets no search if that skill fails."""
    return 0 if costs.has_untried_skill(room) else max(costs.of_search(room), _LEAST_SEARCH)
