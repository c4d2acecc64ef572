"""The built-in coder on a challenge: for each room, reuse a skill or else practise to find one."""

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from voyager_lite.learner.search.climb import counterexample
from voyager_lite.learner.search.naming import written_out
from voyager_lite.learner.search.room import RoomSearch, Step
from voyager_lite.memory.challenges import (
    ChallengeRecord,
    Look,
    RoomRecord,
    Solution,
    first_record,
    likeness,
)
from voyager_lite.records import ON_CALL, Program
from voyager_lite.records.policies import (
    INSTANCES,
    Policy,
    PracticeOver,
    PracticeRoom,
    read_policy,
)
from voyager_lite.roles import Situation

#: The least and the most ticks of search in one iteration. The most bounds what a crash can lose.
_LEAST_PRACTICE, _MOST_PRACTICE = 40_000, 4_000_000
#: How many skills are tried on a room, and on how many of its instances one must pass.
_RECALLED, _CHECKED = 60, 30
#: Polishing gets this share of the ticks that the search took, and no fewer than so many.
_POLISH_SHARE, _LEAST_POLISH = 0.1, 30_000


class ChallengeWriter:
    """Writes one program. What practice finds goes into the challenge's record as it is found."""

    def __init__(self, name: str, situation: Situation, keeps_skills: bool) -> None:
        self._name, self._situation, self._keeps_skills = name, situation, keeps_skills
        self._knowledge, self._practice = situation.knowledge, situation.practice
        self._rooms = self._practice.rooms(name)
        self._record = self._knowledge.challenges.get(name) or first_record(self._rooms)
        self._rng: random.Random = situation.random()
        #: By name: the functions that were found, or taken from the reserve, for this program.
        self._found: dict[str, str] = {}

    def write(self) -> Program:
        costs = self._knowledge.practice_costs()
        rooms = dict(enumerate(self._record.rooms))
        # If all are solved, their program has failed, and each is checked again more thoroughly.
        unsolved = {number: room for number, room in rooms.items() if not room.solutions}
        todo = {number: costs.of(room) for number, room in (unsolved or rooms).items()}
        allowance = min(max(2 * sum(todo.values()), _LEAST_PRACTICE), _MOST_PRACTICE)
        start = self._practice.ticks
        for number in sorted(todo, key=todo.__getitem__):
            if not self._solve(number, start + allowance - self._practice.ticks):
                fault = f"practice has not yet found a way through room {number + 1}"
                return Program("", fault=fault, practised=tuple(self._found.values()))
        self._save(replace(self._record, programs=self._record.programs + 1))
        return self._program()

    def _solve(self, number: int, allowance: float) -> bool:
        record, start = self._record.rooms[number], self._practice.ticks
        search = RoomSearch(self._rooms[number], self._recall(record.look), self._rng)
        steps: tuple[Step, ...] = ()
        with suppress(PracticeOver), self._practice.allowing(allowance):
            steps = (
                search.reuse(INSTANCES if self._record.programs else _CHECKED) or search.invent()
            )
        if self._keeps_skills and not all(step.name for step in steps):
            polish = max(_LEAST_POLISH, _POLISH_SHARE * (self._practice.ticks - start))
            with self._practice.allowing(polish):
                steps = search.polished(steps)
        solutions = tuple(self._solution(step, record.look) for step in steps)
        ticks = record.ticks + self._practice.ticks - start
        self._save_room(
            number, RoomRecord(record.look, ticks, self._situation.iteration, solutions)
        )
        return bool(steps)

    def _recall(self, look: Look) -> list[Step]:
        """The retriever's skills, or else those that have passed the rooms most like this one."""
        if self._situation.skills is not None:
            sources = {skill.name: skill.source for skill in self._situation.skills}
        else:
            knowledge, scores = self._knowledge, dict[str, tuple[float, int]]()
            for _, _, room in self._solved_rooms():
                for name in (solution.name for solution in room.solutions):
                    best, uses = scores.get(name, (0, 0))
                    scores[name] = max(best, likeness(look, room.look)), uses + 1
            on_call = (s for s in knowledge.reserve.named.values() if s.standing in ON_CALL)
            skills = sorted((*on_call, *knowledge.library.named.values()), key=lambda s: s.name)
            skills.sort(key=lambda skill: scores.get(skill.name, (0, 0)), reverse=True)
            sources = {skill.name: skill.source for skill in skills}
        # The rooms of one dungeon share what is found, with or without a library.
        own = {each.name: each.source for room in self._record.rooms for each in room.solutions}
        read = (
            (name, read_policy(self._source(name, text))) for name, text in (own | sources).items()
        )
        return [Step(*found, name) for name, found in read if found][:_RECALLED]

    def _solution(self, step: Step, look: Look) -> Solution:
        if step.name:
            skill = self._knowledge.reserve.get(step.name)
            if skill and skill.standing in ON_CALL:
                self._found.setdefault(step.name, skill.source)
            return Solution(step.name, self._source(step.name, self._recorded_source(step.name)))
        is_repair = step.repairs and self._still_passes(step.repairs, step.policy)
        solution = written_out(step, look, step.repairs if is_repair else "", self._is_taken)
        self._found[solution.name] = solution.source
        return solution

    def _still_passes(self, name: str, repaired: Policy) -> bool:
        """Whether a library skill, once repaired, passes one room of each look that it passed."""
        skill = self._knowledge.library.named.get(name)
        if not skill or skill.pinned or skill.origin.source.startswith("library"):
            return False  # where an imported skill has passed is not known
        rooms = {
            (room.look, tuple(each.name for each in room.solutions)): (challenge, number, room)
            for challenge, number, room in self._solved_rooms()
            if any(each.name == name for each in room.solutions)
        }
        for challenge, number, room in rooms.values():
            policies = [
                repaired if each.name == name else self._policy(each) for each in room.solutions
            ]
            if not _passes(self._practice.rooms(challenge)[number], policies, self._rng):
                return False
        return bool(rooms)

    def _program(self) -> Program:
        """It calls the library's skills by name, and defines all else."""
        calls = [solution for room in self._record.rooms for solution in room.solutions]
        defined = {
            each.name: self._source(each.name, each.source)
            for each in calls
            if each.name in self._found or each.name not in self._knowledge.library.named
        }
        main = "def main(bot):\n" + "".join(f"    {each.name}(bot)\n" for each in calls)
        source = "\n\n".join((*defined.values(), main))
        return Program(source, practised=tuple(self._found.values()))

    def _source(self, name: str, recorded: str) -> str:
        """A function as it is now. It may have been repaired since it was recorded."""
        skill = self._knowledge.library.named.get(name)
        return self._found.get(name) or (skill.source if skill else recorded)

    def _recorded_source(self, name: str) -> str:
        solutions = (each for room in self._record.rooms for each in room.solutions)
        return next((each.source for each in solutions if each.name == name), "")

    def _policy(self, solution: Solution) -> Policy:
        found = read_policy(self._source(solution.name, solution.source))
        return found[0] if found else ()

    def _is_taken(self, name: str) -> bool:
        knowledge = self._knowledge
        in_a_library = knowledge.library.get(name) or knowledge.reserve.get(name)
        solutions = (each for _, _, room in self._solved_rooms() for each in room.solutions)
        return bool(in_a_library) or name in self._found or any(s.name == name for s in solutions)

    def _solved_rooms(self) -> Iterator[tuple[str, int, RoomRecord]]:
        for challenge, record in self._knowledge.challenges.items():
            yield from (
                (challenge, n, room) for n, room in enumerate(record.rooms) if room.solutions
            )

    def _save_room(self, number: int, room: RoomRecord) -> None:
        rooms = self._record.rooms
        self._save(replace(self._record, rooms=(*rooms[:number], room, *rooms[number + 1 :])))

    def _save(self, record: ChallengeRecord) -> None:
        self._record = self._knowledge.challenges[self._name] = record


def _passes(room: PracticeRoom, policies: list[Policy], rng: random.Random) -> bool:
    *job, leaving = policies
    if not all(policies) or not all(map(room.drill("left").can_run, policies)):
        return False
    drill = room.drill("left", job[0] if job else ())
    return counterexample(drill, leaving, rng.sample(range(INSTANCES), _CHECKED)) is None
