"""The starts of a room's instances, kept in arrays for the interpreter to copy from."""

from collections.abc import Callable

import numpy as np

from voyager_lite.records.policies import INSTANCES
from voyager_lite.world.bot.body import Body
from voyager_lite.world.engine.jit import blank
from voyager_lite.world.engine.layout import EVER, STATE
from voyager_lite.world.engine.mechanics.layout import MECHANICS
from voyager_lite.world.engine.snapshots import as_bytes
from voyager_lite.world.engine.tables import Rules


class Instances:
    """`start` gives an instance's first state, and the tick at which its time is up.

    That takes far longer than an episode does, so it is called only when an instance is needed.
    """

    def __init__(self, rules: Rules, start: Callable[[int], tuple[Body, int]]) -> None:
        self.ready: set[int] = set()
        self.arrays = (
            blank(INSTANCES, STATE),
            np.zeros((INSTANCES, EVER + 1, len(rules.slots)), np.int32),
            blank(INSTANCES, MECHANICS),
            np.zeros(INSTANCES, np.int64),
        )
        self._start = start

    def prepare(self, instance: int) -> None:
        if instance not in self.ready:
            (body, deadline), row = self._start(instance), slice(instance, instance + 1)
            assert body.mechanics is not None
            states, bags, mechanics, deadlines = self.arrays
            as_bytes(states[row])[:] = as_bytes(body.states)
            as_bytes(mechanics[row])[:] = as_bytes(body.mechanics)
            bags[instance], deadlines[instance] = body.bag, deadline
            self.ready.add(instance)
