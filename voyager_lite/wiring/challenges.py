"""A run's stream of challenges, behind the `Challenges` protocol of `environment.py`."""

from dataclasses import replace

from voyager_lite.errors import BadInput
from voyager_lite.parsing.names import tidy
from voyager_lite.parsing.streams import STREAM
from voyager_lite.settings import Settings, is_reference
from voyager_lite.trials import set_limits
from voyager_lite.wiring.worlds import WorldEnvironment, WorldEpisode
from voyager_lite.world import Rules, World
from voyager_lite.world.challenges.streams import read_stream, stream_text
from voyager_lite.world.practice.rooms import Grounds
from voyager_lite.world.practice.stream import StreamPractice


class WorldChallenges:
    def __init__(self, environment: WorldEnvironment, text: str, seed: int) -> None:
        self._environment, rules = environment, environment.rules
        self._stream = read_stream(text, STREAM, rules.book)
        self.practice = StreamPractice(self._stream, Grounds(rules, seed, environment.hints))

    def start(self, name: str, seed: int) -> WorldEpisode:
        if name not in self._stream:
            raise BadInput(f"the run has no challenge called {name[:60]!r}")
        shared, challenge = self._environment, self._stream[name]
        world = World(shared.rules, seed, hints=shared.hints, bot=shared.bot, challenge=challenge)
        set_limits(shared.sandbox, world)
        return WorldEpisode(replace(shared, ticks=world.ticks_allowed), world)


def stream_copy(settings: Settings, rules: Rules) -> dict[str, str]:
    """The file to keep in the run's folder, once the settings and the stream have been checked."""
    if not settings.challenges:
        return {}
    if settings.is_a_job:
        raise BadInput("challenges are for `learn`; a job has goals of its own")
    if tidy(settings.curriculum) != "frontier" and not is_reference(settings.curriculum):
        raise BadInput(f"the curriculum {settings.curriculum} cannot choose among challenges")
    text = stream_text(settings.challenges)
    for challenge in set(read_stream(text, settings.challenges, rules.book).values()):
        World(rules, challenge=challenge)  # refuses a rulebook that lacks what a room is made of
    return {STREAM: text}
