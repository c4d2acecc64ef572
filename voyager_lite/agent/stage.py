"""Running a program in a world. No other part of the agent imports the world."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from voyager_lite.records import Failure, HintLevel, Outcome, Program
from voyager_lite.sandbox import Sandbox
from voyager_lite.skills_lib import Library, Skill
from voyager_lite.world import Rules, World


@dataclass(frozen=True)
class Stage:
    """What all the worlds of one run have in common."""

    rules: Rules
    hints: HintLevel
    ticks: int
    sandbox: Sandbox

    def life(self, seed: int, inventory: Mapping[str, int] | None = None, layer: int = 0) -> "Life":
        """A player in a fresh world."""
        held = dict(inventory or {})
        return Life(self, World(self.rules, seed, inventory=held, layer=layer, hints=self.hints))


class Life:
    """One player in one world, between attempts."""

    def __init__(self, stage: Stage, world: World) -> None:
        self.stage, self.world = stage, world
        self.observation = world.observe()
        #: The actions of the last attempt.
        self.actions: list[int] = []

    def restore(self, snapshot: bytes | None, actions: Sequence[int]) -> None:
        if snapshot is not None:
            self.world.restore(snapshot)
        self.world.replay(actions)
        self.observation = self.world.observe()

    def perform(
        self, program: Program, library: Library, overrides: Mapping[str, Skill] | None = None
    ) -> Outcome:
        """One attempt. `overrides` stand in for the library's skills of the same names."""
        world, before = self.world, self.observation
        if program.fault:
            self.actions = []
            return Outcome(before, before, failure=Failure("no_program", program.fault))
        start = len(world.actions)
        skills = library.sources(program.source, overrides)
        with world.attempt(ticks=self.stage.ticks) as events:
            result = self.stage.sandbox.run(program, world.bot, skills)
        after = self.observation = world.observe()
        if any(event.verb == "die" for event in events):
            # An attempt begins by reviving the player. Do that now, so that the roles plan from
            # where the next program will really start.
            with world.attempt(ticks=1):
                self.observation = world.observe()
        self.actions = list(world.actions[start:])
        return Outcome(before, after, tuple(events), result.failure, result.calls)
