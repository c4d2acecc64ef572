"""The skills that pass rooms: which to try on a room, and what becomes of a new policy."""

from collections.abc import Iterable
from dataclasses import replace

from voyager_lite.learner.search.dice import Dice
from voyager_lite.learner.search.naming import written_out
from voyager_lite.learner.search.room import CHECKED, RoomSearch, Step, Steps
from voyager_lite.memory.challenges import Look, RoomRecord, Solution, likeness, solved_rooms
from voyager_lite.parsing.policies import read_policy
from voyager_lite.records import ON_CALL
from voyager_lite.records.policies import INSTANCES
from voyager_lite.roles import Situation

#: How many skills are tried on a room, and how many whole solutions of other rooms before that.
_RECALLED, _LIKELY = 40, 4


class RoomSkills:
    """The functions that one challenge's program can call."""

    def __init__(self, challenge: str, situation: Situation, dice: Dice) -> None:
        self._challenge, self._situation, self._dice = challenge, situation, dice
        self._knowledge = situation.knowledge
        #: By name: the functions that were found, or taken from the reserve, for this program.
        self.found: dict[str, str] = {}

    def recall(self, look: Look) -> tuple[list[Step], list[Steps]]:
        """The skills to try on a room, and the sequences of them that passed the most alike."""
        solved = [room for _, _, room in solved_rooms(self._knowledge.challenges)]
        solved.sort(key=lambda room: (likeness(look, room.look), room.last), reverse=True)
        # The rooms of one dungeon share what is found, with or without a library.
        record = self._knowledge.challenges.get(self._challenge)
        own = [solution for room in (record.rooms if record else ()) for solution in room.solutions]
        steps = filter(None, map(self._step, [*own, *self._ranked(solved)]))
        known = dict(list({step.name: step for step in steps}.items())[:_RECALLED])
        sequences = dict.fromkeys(tuple(each.name for each in room.solutions) for room in solved)
        likely = [names for names in sequences if known.keys() >= set(names)][:_LIKELY]
        return list(known.values()), [tuple(known[name] for name in names) for names in likely]

    def _ranked(self, solved: list[RoomRecord]) -> list[Solution]:
        """The retriever's skills, or else all, in the order of the rooms that they have passed."""
        if (skills := self._situation.skills) is None:
            knowledge = self._knowledge
            on_call = (s for s in knowledge.reserve.named.values() if s.standing in ON_CALL)
            names = dict.fromkeys(each.name for room in solved for each in room.solutions)
            rank = {name: number for number, name in enumerate(names)}
            every = (*on_call, *knowledge.library.named.values())
            skills = tuple(sorted(every, key=lambda s: (rank.get(s.name, len(rank)), s.name)))
        return [Solution(skill.name, skill.source) for skill in skills]

    def keep(self, step: Step, look: Look) -> Solution:
        """A step as a function. A new one gets a name, or that of the skill which it repairs."""
        if step.name:
            skill = self._knowledge.reserve.get(step.name)
            if skill and skill.standing in ON_CALL:
                self.found.setdefault(step.name, skill.source)
            recorded = (each.source for each in self._solutions() if each.name == step.name)
            return self.current(Solution(step.name, next(recorded, "")))
        is_repair = step.repairs and self._still_passes(step)
        solution = written_out(step, look, step.repairs if is_repair else "", self._is_taken)
        self.found[solution.name] = solution.source
        return solution

    def current(self, solution: Solution) -> Solution:
        """A function as it is now. It may have been repaired since it was recorded."""
        skill = self._knowledge.library.named.get(solution.name)
        source = self.found.get(solution.name) or (skill.source if skill else solution.source)
        return replace(solution, source=source)

    def _step(self, solution: Solution) -> Step | None:
        read = read_policy(self.current(solution).source)
        return Step(*read, solution.name) if read else None

    def _still_passes(self, repaired: Step) -> bool:
        """Whether a library skill, once repaired, passes the rooms that it passed before."""
        skill = self._knowledge.library.named.get(repaired.repairs)
        if not skill or skill.pinned or skill.origin.is_import:
            return False  # where an imported skill has passed is not known
        rooms = [
            (self._situation.practice.rooms(challenge)[number], room.solutions)
            for challenge, number, room in solved_rooms(self._knowledge.challenges)
            if any(each.name == skill.name for each in room.solutions)
        ]
        for room, solutions in rooms:
            steps = [
                repaired if each.name == skill.name else self._step(each) for each in solutions
            ]
            instances = self._dice.sample(range(INSTANCES), max(3, CHECKED // len(rooms)))
            search = RoomSearch(room, (), self._dice)
            if not (all(steps) and search.passes(tuple(filter(None, steps)), instances)):
                return False
        return bool(rooms)

    def _solutions(self) -> Iterable[Solution]:
        return (
            s for _, _, room in solved_rooms(self._knowledge.challenges) for s in room.solutions
        )

    def _is_taken(self, name: str) -> bool:
        in_a_library = self._knowledge.library.get(name) or self._knowledge.reserve.get(name)
        is_recorded = any(solution.name == name for solution in self._solutions())
        return bool(in_a_library) or name in self.found or is_recorded
