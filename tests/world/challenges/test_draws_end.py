"""The top levels retry until a room is good. That must soon end under any ranges and delays."""

import random

import pytest

from voyager_lite.world import load_rules
from voyager_lite.world.challenges.catalogue import builtin_names, family
from voyager_lite.world.challenges.draft import Draft
from voyager_lite.world.rules.generate import generate


class LimitedRandom(random.Random):
    """Every retry draws random numbers, so a limit on those stops a draw that would hang."""

    left = 500_000

    def spend(self):
        self.left -= 1
        assert self.left, "the draw does not end"

    def random(self):
        self.spend()
        return super().random()

    def getrandbits(self, bits):
        self.spend()
        return super().getrandbits(bits)


@pytest.mark.parametrize("seed", [51, 52, 53])
def test_the_top_levels_can_be_drawn_in_a_rewired_world(seed):
    book = generate(load_rules("survival").book, scramble=True, rewire=True, seed=seed)
    for name in builtin_names():
        for level in (4, 5):
            draft = Draft(book, LimitedRandom(seed))
            family(name).draw(draft, level)
            room, _ = draft.finish("east")
            assert room.exit, (name, level)
