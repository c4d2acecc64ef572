"""Making up tests from what the senses read in an episode."""

import re
from functools import cache
from typing import NamedTuple

import numpy as np

from voyager_lite.learner.search.dice import Dice
from voyager_lite.records.policies import Trace

#: A turn of an episode, and one of the player's sides.
Moment = tuple[int, int]
_ABOUT_A_SIDE = re.compile(r"[( ]way\b")


class Test(NamedTuple):
    source: str
    sense: int
    #: It holds if whether the reading is from `low` to `high` equals `wanted`.
    low: float
    high: float
    wanted: bool = True


@cache
def is_about_a_side(test: str) -> bool:
    return bool(_ABOUT_A_SIDE.search(test))


class TestMaker:
    """Each test that it makes holds at one moment and fails at another. So a new test always
    changes what happens, and no tick is spent on a rule that would never be followed."""

    def __init__(self, trace: Trace, senses: dict[str, float], dice: Dice) -> None:
        self._trace, self._senses, self._dice = trace, list(senses), dice
        weights, sided = np.array([*senses.values()]), np.array([*map(is_about_a_side, senses)])
        self._weights = {"any": weights, "plain": weights * ~sided, "side": weights * sided}

    def between(self, moment: Moment, other: Moment, kind: str) -> Test | None:
        """`kind` says which senses it may use: "side", "plain" (the others) or "any"."""
        ours, theirs = self._trace.readings[moment], self._trace.readings[other]
        sums = (self._weights[kind] * (ours != theirs)).cumsum()
        if not sums[-1]:
            return None
        sense = int(sums.searchsorted(self._dice.random() * sums[-1], "right"))
        return self._test_of(sense, int(ours[sense]), int(theirs[sense]))

    def holds(self, test: Test, moment: Moment) -> bool:
        reading = self._trace.readings.item(*moment, test.sense)
        return bool(test.low <= reading <= test.high) == test.wanted

    def _test_of(self, number: int, ours: int, theirs: int) -> Test:
        dice, sense = self._dice, self._senses[number]
        value, other = self._trace.value(number, ours), self._trace.value(number, theirs)
        if isinstance(value, bool) or (not (value and other) and dice.chance(0.6)):
            negated = sense.replace("==", "!=") if "==" in sense else f"not {sense}"
            return Test(sense if value else negated, number, 0, 0, not value)
        if isinstance(value, str):
            if dice.chance(0.8):
                return Test(f'{sense} == "{value}"', number, ours, ours)
            return Test(f'{sense} != "{other}"', number, theirs, theirs, False)
        if dice.chance(0.25):
            return Test(f"{sense} == {ours}", number, ours, ours)
        if theirs > ours:
            most = ours + dice.below(min(3, theirs - ours))
            return Test(f"{sense} <= {most}", number, -np.inf, most)
        least = ours - dice.below(min(3, ours - theirs))
        return Test(f"{sense} >= {least}", number, least, np.inf)
