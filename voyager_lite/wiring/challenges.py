"""The rooms of a run: its stream of challenges, or else the structures of its open world."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Self

from voyager_lite.errors import BadInput
from voyager_lite.parsing.names import tidy
from voyager_lite.parsing.streams import STREAM
from voyager_lite.records import Outcome, Program
from voyager_lite.records.policies import NoPractice, Practice
from voyager_lite.settings import Settings, is_reference
from voyager_lite.skills_lib import Library, Skill
from voyager_lite.trials import set_limits
from voyager_lite.wiring.worlds import WorldEnvironment, WorldEpisode
from voyager_lite.world import Rules, World
from voyager_lite.world.challenges.catalogue import Challenge
from voyager_lite.world.challenges.streams import read_stream, stream_text
from voyager_lite.world.practice.rooms import RoomFactory
from voyager_lite.world.practice.stream import StreamPractice
from voyager_lite.world.practice.structures import StructurePractice

ITERATIONS_WITH_STRUCTURES = 200


class ChallengeEpisode(WorldEpisode):
    def perform(
        self, program: Program, library: Library, overrides: Mapping[str, Skill] | None = None
    ) -> Outcome:
        set_limits(self.environment.sandbox, self.world)  # another episode may have changed them
        return super().perform(program, library, overrides)


class WorldChallenges:
    def __init__(
        self, environment: WorldEnvironment, stream: Mapping[str, Challenge], seed: int
    ) -> None:
        self._environment, self._stream = environment, stream
        self.practice = StreamPractice(
            stream, RoomFactory(environment.rules, seed, environment.hints)
        )

    @classmethod
    def listed_in(cls, text: str, environment: WorldEnvironment, seed: int) -> Self:
        """The challenges of a run's own copy of its stream."""
        return cls(environment, read_stream(text, STREAM, environment.rules.book), seed)

    def start(self, name: str, seed: int, room: int | None = None) -> WorldEpisode:
        if name not in self._stream:
            raise BadInput(f"the run has no challenge called {name!r:.60}")
        shared, challenge = self._environment, self._stream[name]
        if room is not None:
            if not (isinstance(room, int) and 1 <= room <= len(challenge)):
                raise BadInput(f"the rooms of {name} are 1 to {len(challenge)}, not {room!r:.60}")
            challenge = challenge[room - 1 : room]
        world = World(shared.rules, seed, hints=shared.hints, bot=shared.bot, challenge=challenge)
        return ChallengeEpisode(replace(shared, ticks=world.ticks_allowed), world)


def open_world_practice(world: World) -> Practice:
    """Practice on the rooms of the world's structures, if it has any."""
    if not world.rules.book.structures:
        return NoPractice()
    return StructurePractice(world.rules, world.seed, world.hints)


def with_time_for_structures(settings: Settings, rules: Rules) -> Settings:
    """Raise the default iterations in a world with structures, unless they would cost money."""
    is_given = "iterations" in settings.model_fields_set
    if is_given or settings.challenges or settings.models_used() or not rules.book.structures:
        return settings
    return settings.changed(iterations=ITERATIONS_WITH_STRUCTURES)


def check_stream_settings(settings: Settings) -> None:
    """Refuse settings that do not go with challenges."""
    if not settings.challenges:
        return
    if settings.is_a_job:
        raise BadInput("challenges are for `learn`; a job has goals of its own")
    if tidy(settings.curriculum) != "frontier" and not is_reference(settings.curriculum):
        raise BadInput(f"the curriculum {settings.curriculum} cannot choose among challenges")


def stream_copy(settings: Settings, rules: Rules) -> dict[str, str]:
    """The file to keep in the run's folder, once the settings and the stream have been checked."""
    if not settings.challenges:
        return {}
    check_stream_settings(settings)
    text = stream_text(settings.challenges)
    for challenge in set(read_stream(text, settings.challenges, rules.book).values()):
        World(rules, challenge=challenge)  # refuses a rulebook that lacks what a room is made of
    return {STREAM: text}
