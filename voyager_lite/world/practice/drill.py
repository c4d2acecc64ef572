"""Running policies on the instances of one room, and charging for their ticks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from voyager_lite.records.policies import (
    INSTANCES,
    SIDES,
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
from voyager_lite.world.practice import interpreter, layout
from voyager_lite.world.practice.compiler import Code, Compiler, NotCompilable
from voyager_lite.world.practice.instances import Instances
from voyager_lite.world.practice.layout import DRILL, EPISODE, SENSE, TILE_KINDS

#: A trace holds the first this many turns.
_MOST_TURNS = 400
_NO_TRACE = np.zeros(0, SENSE), np.zeros((0, 1, 1), np.int16)


@dataclass
class TickCounter:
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
    sides: Sequence[int]
    last_gain: int
    items: Sequence[str]
    #: The kind of tile by turn and side, and the drill's table of effects by action and kind.
    kinds: Array
    effects: Array

    def value(self, sense: int, reading: int) -> Value:
        return self.compiler.value(self.senses[sense], reading)

    def is_futile(self, action: str, turn: int, side: int) -> bool:
        _, _, number, _ = self.compiler.action(action)
        return bool(self.effects[number, self.kinds[turn, side]] == interpreter.TRIED)


class RoomDrill:
    """Episodes are played in `body`. Its instance n is number `order[n]` of the `instances`."""

    def __init__(
        self,
        body: Body,
        instances: Instances,
        order: Sequence[int],
        until: Checkpoint,
        compiler: Compiler,
        meter: TickCounter,
        frugal: bool = False,
    ) -> None:
        self._body, self._instances, self._order = body, instances, order
        self._compiler, self._meter = compiler, meter
        world = body.rules.tables, body.states, body.bag, body.archive, body.canvases
        self._parts = (*world, body.mechanics, body.plans)
        self._drills, self._episodes = blank(1, DRILL), blank(INSTANCES, EPISODE)
        self._effects = np.zeros((len(body.rules.action_names), TILE_KINDS), np.uint8)
        self._drills["until_met"], self._drills["frugal"] = until == "met", frugal
        self._drills["rotate_action"] = body.rules.action_ids["rotate"]
        self._drills["face_action"] = body.rules.action_ids[f"face_{WAYS[0]}"]
        self._shaping, self._results = Shaping(), self._episodes[list(Episode._fields)]

    def run(
        self,
        policy: Policy,
        instances: Sequence[int],
        shaping: Shaping,
        floors: Sequence[float] = (),
        until_failure: bool = False,
    ) -> list[Episode]:
        self._meter.check()
        self._drills["until_failure"] = until_failure
        if shaping is not self._shaping:
            self._shaping = self._drills["shaping"][0] = shaping
        rows = [self._order[instance] for instance in instances]
        if self._instances.ready.issuperset(rows):
            return self._play(policy, rows, floors)
        episodes, total = [], 0.0
        for row, floor in zip(rows, [*floors, *[-math.inf] * len(rows)], strict=False):
            self._instances.prepare(row)
            episodes += self._play(policy, [row])
            total += episodes[-1].score
            if total < floor or (until_failure and not episodes[-1].passed):
                break
        return episodes

    def trace(self, policy: Policy, instance: int, senses: Sequence[str]) -> RoomTrace:
        self._meter.check()
        self._instances.prepare(self._order[instance])
        codes = [self._compiler.sense(sense) for sense in senses]
        table = np.empty((_MOST_TURNS, len(SIDES), len(codes) + 3), np.int16)
        self._play(policy, [self._order[instance]], trace=(np.array(codes, SENSE), table))
        rules, episode = self._body.rules, self._episodes[0]
        table = table[: episode["turns"]]
        held = self._body.bag[EVER, len(rules.book.meters) :].nonzero()[0].tolist()
        return RoomTrace(
            self._compiler,
            codes,
            readings=table[:, :, : len(codes)],
            rules=table[:, 0, layout.TRACED_RULE].tolist(),
            sides=table[:, 0, layout.TRACED_SIDE].tolist(),
            last_gain=min(int(episode["last_gain"]), len(table) - 1),
            items=[rules.items[index] for index in held if index < len(rules.items)],
            kinds=table[:, :, layout.TRACED_KIND],
            effects=self._effects,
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
            (self._effects, *trace),
        )
        self._meter.ticks += ticks
        return list(map(Episode._make, self._results[:played].tolist()))
