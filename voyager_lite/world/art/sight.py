"""The layers of the tiles that a player sees, for the pictures that are drawn in Python."""

import numpy as np

from voyager_lite.world.art import layers
from voyager_lite.world.art.overlays import overlays_of
from voyager_lite.world.engine.layout import WINDOW
from voyager_lite.world.world import World


class Sight:
    """What the player of a world with mechanics has seen. Each array is by tile of the window."""

    def __init__(self) -> None:
        self._masks = np.zeros((2, WINDOW * WINDOW), bool)
        #: The tiles in sight at the last look, and those in sight at any look so far.
        self.in_sight, self.seen = self._masks
        #: The `LAYERS` of each tile that has been seen, as they were at the last look.
        self.layers = np.zeros((WINDOW * WINDOW, layers.N_LAYERS), np.int32)

    def look(self, world: World) -> None:
        body, styles = world.body, overlays_of(world.rules).styles
        assert body.mechanics is not None
        layers.write_layers(
            world.rules.tables, body.states, body.mechanics, styles, self._masks, self.layers
        )
