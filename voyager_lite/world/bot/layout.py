"""The records of the Bot's compiled loops.

The `atlas` is a table of pages with the blocks that the player has seen, and `seen` has a
`SIGHTING` for each layer and thing. Both follow from the actions taken. The `controller` holds the
navigator's target, route and log, which mean nothing between Bot calls.
"""

from typing import Any, TypeAlias

from voyager_lite.world.engine.layout import (
    BLOCK_MASK,
    BLOCKS,
    CHUNK,
    MOST_NOTES,
    NOTE,
    THINGS,
    record,
)

Controller: TypeAlias = Any

UNSEEN = BLOCK_MASK
#: In `seen`, biomes follow the things.
SIGHTS = THINGS + 256
#: Routes are planned on a square of this many chunks around the player.
CHART_CHUNKS = 7
CHART = CHART_CHUNKS * CHUNK
#: The most ticks in one call of a compiled loop.
BURST = 64

# Modes: face a wanted thing that is known, or search for one; stand on a tile, or face it; wait.
APPROACH, SEARCH, STAND_ON, FACE, IDLE = range(5)
# How a burst ends.
UNDER_WAY, ARRIVED, NOT_FOUND, NO_WAY = range(4)

# fmt: off
SIGHTING = record(count="i4", x="i4", y="i4")
ENTRY = record(deed="i4", layer="i4", n_notes="i4", notes=(NOTE, MOST_NOTES))
CONTROLLER = record(
    # These two last: the atlas's size, and how often the world has refused in this life.
    n_pages="i4", refusals="i4",
    mode="i8", goal_x="i4", goal_y="i4", heading="i4", lead="i4", spotted="?",
    wanted=("u1", SIGHTS),
    n_actions="i4", actions=("i4", BURST), n_entries="i4", entries=(ENTRY, BURST),
    # The chart's corner in the world, and the route on it, last step first.
    left="i4", top="i4", n_steps="i4", steps=("i1", CHART * CHART),
    costs=("i2", BLOCKS), chart=("u2", CHART * CHART), distances=("i4", CHART * CHART),
    entered=("i1", CHART * CHART), heap=("i8", 4 * CHART * CHART),
)
# fmt: on
