"""The rooms that can be practised on. None of their instances is ever played for a score."""

import random
from functools import lru_cache, partial

from voyager_lite.records import HintLevel, Observation
from voyager_lite.records.policies import INSTANCES, Checkpoint, Policy
from voyager_lite.world.bot.body import Body
from voyager_lite.world.challenges.catalogue import Family
from voyager_lite.world.engine.tables import Rules
from voyager_lite.world.practice.compiler import Compiler
from voyager_lite.world.practice.drill import RoomDrill, TickCounter
from voyager_lite.world.practice.instances import Instances
from voyager_lite.world.world import World

#: Practice draws from the seeds at and above this, and whatever is scored from those below it.
FIRST_SEED = 2**48
#: The instances of one kind of room take about 5 MB.
_KINDS_KEPT = 64


class RoomFactory:
    """Draws the practice instances of one rulebook and one seed, and caches the latest."""

    def __init__(self, rules: Rules, seed: int, hints: HintLevel = "feedback") -> None:
        self.rules, self.hints = rules, hints
        self.meter, self.compiler = TickCounter(), Compiler(rules)
        self._first_seed = FIRST_SEED + seed % 2**32 * INSTANCES

    def world(self, family: Family, level: int, instance: int) -> World:
        seed = self._first_seed + instance
        return World(self.rules, seed, hints=self.hints, challenge=((family, level),))

    # One cache for the whole process, so that a finished run's instances make way for the next's.
    @lru_cache(_KINDS_KEPT)  # noqa: B019
    def instances(self, family: Family, level: int) -> Instances:
        def start(instance: int) -> tuple[Body, int]:
            world = self.world(family, level, instance)
            return world.body, world.ticks_allowed

        return Instances(self.rules, start)


class Room:
    """One room of a challenge. Each `salt` numbers its instances differently, so that an agent
    cannot tell that two rooms are of one family by finding the same instance in both."""

    def __init__(self, factory: RoomFactory, family: Family, level: int, salt: str) -> None:
        self._factory, self._family, self._level = factory, family, level
        self._order = random.Random(salt).sample(range(INSTANCES), INSTANCES)
        self._start: Observation | None = None

    def world(self, instance: int) -> World:
        return self._factory.world(self._family, self._level, self._order[instance])

    def observe(self) -> Observation:
        self._start = self._start or self.world(0).observe()
        return self._start

    def drill(self, until: Checkpoint, after: Policy = (), frugal: bool = False) -> RoomDrill:
        factory, body = self._factory, self.world(0).body
        fresh = factory.instances(self._family, self._level)
        drill = partial(
            RoomDrill, body, compiler=factory.compiler, meter=factory.meter, frugal=frugal
        )
        if not after:
            return drill(fresh, self._order, until)
        first = drill(fresh, range(INSTANCES), "met")

        def start(row: int) -> tuple[Body, int]:
            """Where the first policy fails, no time is left."""
            return body, int(fresh.arrays[-1][row]) if first.passes(after, row) else 0

        return drill(Instances(factory.rules, start), self._order, until)
