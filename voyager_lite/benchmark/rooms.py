"""Matching a room with one that the agent has solved. It is all that the benchmark knows of the
built-in learner's records."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from voyager_lite.memory.challenges import KIT, Look, likeness, look_of
from voyager_lite.records import Attempt, Observation, Program
from voyager_lite.roles import Knowledge

#: The skills of a room that is less alike than this hardly ever pass, and are slow to fail.
LEAST_LIKENESS = 0.75


@dataclass(frozen=True)
class SolvedRoom:
    challenge: str
    #: Which room of that challenge it is, from 0.
    number: int
    look: Look
    iteration: int
    #: The functions that pass it when they are called in turn: each one's name and source.
    functions: tuple[tuple[str, str], ...]

    def program(self, knowledge: Knowledge) -> Program:
        """It calls the library's skills as they are now, and defines any other function."""
        defined = {name: text for name, text in self.functions if not knowledge.library.get(name)}
        calls = "".join(f"    {name}(bot)\n" for name, _ in self.functions)
        return Program("\n\n".join([*defined.values(), f"def pass_this_room(bot):\n{calls}"]))


def solved_rooms(knowledge: Knowledge, passes: Mapping[str, Attempt]) -> Iterator[SolvedRoom]:
    """The rooms that practice has solved, and those of `passes` whose program became a skill.

    `passes` are passed attempts at single rooms, by the challenge's name.
    """
    for challenge, record in knowledge.challenges.items():
        for number, room in enumerate(record.rooms):
            if functions := tuple((each.name, each.source) for each in room.solutions):
                yield SolvedRoom(challenge, number, room.look, room.last, functions)
    for challenge, attempt in passes.items():
        if skill := knowledge.library.for_goal(attempt.task.goal.key):
            look, functions = look_of(attempt.outcome.before), ((skill.name, skill.source),)
            yield SolvedRoom(challenge, 0, look, attempt.iteration, functions)


def most_alike(
    observation: Observation, rooms: Sequence[SolvedRoom], in_dungeon: bool
) -> SolvedRoom | None:
    """The room that looks most like the one in view. Among equals, the one solved last."""
    seen = look_of(observation)

    def similarity(room: SolvedRoom) -> float:
        # In a dungeon the player also holds the other rooms' kits, which say nothing of this one.
        own = (part for part in seen if part in room.look or not part.startswith(KIT))
        return likeness(tuple(own) if in_dungeon else seen, room.look)

    alike = (room for room in rooms if similarity(room) >= LEAST_LIKENESS)
    return max(alike, key=lambda room: (similarity(room), room.iteration), default=None)
