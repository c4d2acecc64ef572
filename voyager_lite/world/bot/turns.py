"""Spending ticks: every Bot call plays through here, and so meets the attempt's limits."""

import math
from collections import Counter
from typing import NoReturn

from voyager_lite.errors import AttemptOver
from voyager_lite.records import Event
from voyager_lite.world.bot import senses
from voyager_lite.world.bot.body import Body
from voyager_lite.world.bot.events import EventLog
from voyager_lite.world.engine.layout import NOOP


class Turns:
    def __init__(self, body: Body) -> None:
        self.body = body
        self.begin(math.inf)

    def begin(self, ticks: float) -> None:
        """Start a new log, and a budget of ticks. Outside an attempt, the budget is infinite."""
        self.log, self._deadline = EventLog(self.body.rules), self.body.tick + ticks

    def revive(self) -> None:
        if self.body.fast_state.dead:
            self.body.step(NOOP)

    def act(self, action: str) -> list[int]:
        """Play one action, and return the deeds that it finished."""
        self._require_a_tick()
        self.body.step(self.body.rules.action_ids[action])
        return self._read_log()

    def was_refused(self) -> bool:
        """Whether the mechanics let the last action have no effect."""
        mechanics = self.body.fast_mechanics
        return mechanics is not None and not mechanics.acted

    def burst(self, ticks: int) -> int:
        """Play up to so many ticks toward the target, and return the status of the trip."""
        self._require_a_tick()
        status = self.body.run(int(min(ticks, self._deadline - self.body.tick)))
        self._read_log()
        return status

    def _require_a_tick(self) -> None:
        """End the attempt unless another tick can be played. Outside one, revive a dead player."""
        state = self.body.fast_state
        if self._deadline == math.inf:
            self.revive()
        if state.dead:
            self._end_by_death()
        if state.tick >= self._deadline:
            raise AttemptOver("out_of_ticks", "The attempt ran out of ticks.")

    def _end_by_death(self) -> NoReturn:
        seen = senses.glance(self.body)
        hostile = [s.name for s in seen.nearby if "hostile" in seen.marks.get(s.name, ())]
        empty = [f"no {name}" for name, (now, _) in list(seen.meters.items())[1:] if not now]
        cause = ", ".join([*empty, *(f"{name} nearby" for name in hostile)])
        text = f"The player died ({cause})." if cause else "The player died."
        self.log.add(Event("die", "", text, layer=seen.layer))
        raise AttemptOver("died", text)

    def _read_log(self) -> list[int]:
        """Turn the last burst's deeds into events, and return them."""
        body, finished = self.body, []
        if n_entries := body.fast_controller.n_entries:
            deeds = Counter(
                (deed, layer, tuple(notes[:count].tolist()))
                for deed, layer, count, notes in body.controller["entries"][:n_entries].tolist()
            )
            for (deed, layer, notes), times in deeds.items():
                self.log.add_deed(deed, layer, notes, times)
                finished.append(deed)
        if body.fast_state.dead:
            self._end_by_death()
        return finished
