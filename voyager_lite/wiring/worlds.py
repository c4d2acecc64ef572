"""Our worlds and the sandbox, behind the protocols of `environment.py`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from voyager_lite.records import Failure, HintLevel, Outcome, Program
from voyager_lite.sandbox import Sandbox
from voyager_lite.settings import Settings
from voyager_lite.skills_lib import Library, Skill
from voyager_lite.world import Rules, World
from voyager_lite.world.challenges.layouts import rooms_to_json


@dataclass(frozen=True)
class WorldEnvironment:
    """What all the worlds of one run have in common."""

    rules: Rules
    hints: HintLevel
    #: For one attempt.
    ticks: int
    sandbox: Sandbox
    bot: str = "assisted"

    @classmethod
    def of(cls, settings: Settings, sandbox: Sandbox, rules: Rules) -> Self:
        return cls(rules, settings.hints, settings.ticks, sandbox, settings.bot)

    @property
    def milestones(self) -> Mapping[str, Sequence[str]]:
        return self.rules.milestones

    def start(
        self, seed: int, inventory: Mapping[str, int] | None = None, layer: int = 0
    ) -> "WorldEpisode":
        return WorldEpisode(self, World(self.rules, seed, inventory, layer, self.hints, self.bot))


class WorldEpisode:
    def __init__(self, environment: WorldEnvironment, world: World) -> None:
        self.environment, self.world = environment, world
        self.observation = world.observe()
        self.actions: list[int] = []

    def held(self) -> list[str]:
        return self.world.held()

    def digest(self) -> str:
        return self.world.digest()

    def snapshot(self) -> bytes:
        return self.world.snapshot()

    def layout(self) -> str:
        return rooms_to_json(self.world.rooms)

    def restore(self, snapshot: bytes | None, actions: Sequence[int]) -> None:
        if snapshot is not None:
            self.world.restore(snapshot)
        self.world.replay(actions)
        self.observation = self.world.observe()

    def perform(
        self, program: Program, library: Library, overrides: Mapping[str, Skill] | None = None
    ) -> Outcome:
        world, before = self.world, self.observation
        if program.fault:
            self.actions = []
            return Outcome(before, before, failure=Failure("no_program", program.fault))
        start = len(world.actions)
        skills = library.sources(program.source, overrides)
        with world.attempt(ticks=self.environment.ticks) as events:
            result = self.environment.sandbox.run(program, world.bot, skills)
        after = self.observation = world.observe()
        if any(event.verb == "die" for event in events):
            # An attempt begins by reviving the player. Do that now, so that the roles plan from
            # where the next program will really start.
            with world.attempt(ticks=1):
                self.observation = world.observe()
        self.actions = list(world.actions[start:])
        return Outcome(before, after, tuple(events), result.failure, result.calls)
