"""Regions, which are sets of a chunk's tiles, and the region that each id covers.

A chunk is `RUNS` runs of lanes. A region has, in each lane, a bit for each run. So it fits in one
vector register, and `&` and `|` intersect and join regions.
"""

import numpy as np

from voyager_lite.world.engine.jit import inlined
from voyager_lite.world.engine.layout import CHUNK_AREA, Row, Tables
from voyager_lite.world.engine.simd import LANES, Lanes, below, load, store, where

RUNS = CHUNK_AREA // LANES
_EVERY_RUN = (1 << RUNS) - 1
_NOWHERE = np.zeros(LANES, np.uint16)


@inlined
def nowhere() -> Lanes:
    return load(_NOWHERE, 0, LANES)


@inlined
def everywhere() -> Lanes:
    return nowhere() | _EVERY_RUN


@inlined
def is_empty(region: Lanes) -> bool:
    return below(0, region) == 0


@inlined
def in_run(run: int, lanes: int) -> Lanes:
    """The tiles of one run whose bits are set in `lanes`."""
    return where(lanes, 1 << run, nowhere())


@inlined
def lanes_of(region: Lanes, run: int) -> int:
    """A bit for each tile of a run that is in a region."""
    return below(0, region & 1 << run)


@inlined
def covered_by(rules: Tables, cover: Row, group: Row) -> Lanes:
    """Where any of a group's ids is. A group with no members stands for every id."""
    region = nowhere() | _EVERY_RUN * (group.size == 0)
    for m in range(group.first, group.first + group.size):
        region = region | load(cover.regions[rules.members[m]], 0, LANES)
    return region


@inlined
def _take_from(cover: Row, number: int, region: Lanes) -> None:
    old = cover.regions[number]
    store(old, 0, LANES, load(old, 0, LANES) & (region ^ _EVERY_RUN))


@inlined
def uncover(rules: Tables, cover: Row, group: Row, region: Lanes) -> None:
    """Take a region, which is `covered_by` a group, away from the ids that have it."""
    for m in range(group.first, group.first + group.size):
        _take_from(cover, rules.members[m], region)
    if group.size == 0:
        for n in range(cover.n_ids):
            _take_from(cover, cover.ids[n], region)


@inlined
def add(cover: Row, number: int, region: Lanes) -> None:
    store(cover.regions[number], 0, LANES, load(cover.regions[number], 0, LANES) | region)
    cover.ids[cover.n_ids] = number
    cover.n_ids += 1


@inlined
def start_over(cover: Row, number: int) -> None:
    """Give the whole chunk to one id."""
    for n in range(cover.n_ids):
        _take_from(cover, cover.ids[n], everywhere())
    cover.n_ids = 0
    add(cover, number, everywhere())
