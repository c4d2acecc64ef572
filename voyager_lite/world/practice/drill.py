"""Running policies on the instances of one room, and charging for their ticks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from voyager_lite.records.policies import (
    INSTANCES,
    Checkpoint,
    Episode,
    Policy,
    PracticeOver,
    Shaping,
    Value,
)
from voyager_lite.world.bot.body import Body
from voyager_lite.world.engine.jit import blank
from voyager_lite.world.engine.layout import EVER, WAYS, Array
from voyager_lite.world.practice import interpreter
from voyager_lite.world.practice.compiler import Code, Compiler, NotCompilable
from voyager_lite.world.practice.instances import Instances
from voyager_lite.world.practice.layout import DRILL, EPISODE, SENSE

#: An episode ends after this many ticks in which it got no further.
PATIENCE = 60
#: A trace holds the first this many turns.
_MOST_TURNS = 400
_NO_TRACE = np.zeros(0, SENSE), np.zeros((0, 1), np.int16)


@dataclass
class Meter:
    """The ticks that practice has played, and the count at which it must stop."""

    ticks: int = 0
    limit: float = math.inf

    def check(self) -> None:
        if self.ticks >= self.limit:
            raise PracticeOver


@dataclass
class RoomTrace:
    compiler: Compiler
    senses: Sequence[Code]
    readings: Array
    rules: Sequence[int]
    last_gain: int
    items: Sequence[str]
    varied: Sequence[int]

    def value(self, turn: int, sense: int) -> Value:
        return self.compiler.value(self.senses[sense], int(self.readings[turn, sense]))

    def values(self, sense: int) -> list[Value]:
        numbers = sorted(set(self.readings[:, sense].tolist()))
        return [self.compiler.value(self.senses[sense], number) for number in numbers]


class RoomDrill:
    """Episodes are played in `body`. Its instance n is number `order[n]` of the `instances`."""

    def __init__(
        self,
        body: Body,
        instances: Instances,
        order: Sequence[int],
        until: Checkpoint,
        compiler: Compiler,
        meter: Meter,
    ) -> None:
        self._body, self._instances, self._order = body, instances, order
        self._compiler, self._meter = compiler, meter
        world = body.rules.tables, body.states, body.bag, body.archive, body.canvases
        self._parts = (*world, body.mechanics, body.plans)
        self._drills, self._episodes = blank(1, DRILL), blank(INSTANCES, EPISODE)
        self._drills["patience"], self._drills["until_met"] = PATIENCE, until == "met"
        self._drills["face_action"] = body.rules.action_ids[f"face_{WAYS[0]}"]
        self._shaping, self._results = Shaping(), self._episodes[list(Episode._fields)]

    def run(
        self,
        policy: Policy,
        instances: Sequence[int],
        shaping: Shaping,
        floors: Sequence[float] = (),
    ) -> list[Episode]:
        self._meter.check()
        if shaping is not self._shaping:
            self._shaping = self._drills["shaping"][0] = shaping
        rows = [self._order[instance] for instance in instances]
        if self._instances.ready.issuperset(rows):
            return self._play(policy, rows, floors)
        episodes, total = [], 0.0
        for row, floor in zip(rows, [*floors, *[0] * len(rows)], strict=False):
            self._instances.prepare(row)
            episodes += self._play(policy, [row])
            if (total := total + episodes[-1].score) < floor:
                break
        return episodes

    def trace(self, policy: Policy, instance: int, senses: Sequence[str]) -> RoomTrace:
        self._meter.check()
        self._instances.prepare(self._order[instance])
        codes = [self._compiler.sense(sense) for sense in senses]
        readings = np.zeros((_MOST_TURNS, len(codes) + 1), np.int16)
        self._play(policy, [self._order[instance]], trace=(np.array(codes, SENSE), readings))
        rules, episode = self._body.rules, self._episodes[0]
        readings, followed = readings[: episode["turns"], :-1], readings[: episode["turns"], -1]
        held = self._body.bag[EVER, len(rules.book.meters) :].nonzero()[0].tolist()
        return RoomTrace(
            self._compiler,
            codes,
            readings,
            rules=followed.tolist(),
            last_gain=min(int(episode["last_gain"]), len(readings) - 1),
            items=[rules.items[index] for index in held if index < len(rules.items)],
            varied=(readings != readings[:1]).any(axis=0).nonzero()[0].tolist(),
        )

    def passes(self, policy: Policy, row: int) -> bool:
        """Play one instance to its end, whatever the meter's limit. The body is left there."""
        self._instances.prepare(row)
        return self._play(policy, [row])[0].passed

    def can_run(self, policy: Policy) -> bool:
        try:
            self._compiler.policy(policy)
        except NotCompilable:
            return False
        return True

    def _play(
        self,
        policy: Policy,
        rows: Sequence[int],
        floors: Sequence[float] = (),
        trace: tuple[Array, Array] = _NO_TRACE,
    ) -> list[Episode]:
        played, ticks = interpreter.run_episodes(
            self._parts,
            self._instances.arrays,
            self._drills,
            self._compiler.policy(policy),
            np.array(rows, np.int64),
            np.array(floors, np.float64),
            self._episodes,
            trace,
        )
        self._meter.ticks += ticks
        return list(map(Episode._make, self._results[:played].tolist()))
