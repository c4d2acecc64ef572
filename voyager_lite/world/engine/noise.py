"""Gradient noise over a chunk, a row at a time.

Each corner of a square lattice has a random slope, and a tile blends those of the four corners
around it. Many rows of tiles lie between the same two lines of the lattice, so the blend along
each line is worked out once.
"""

import math

import numpy as np
from numpy import float32, int16, int32, uint32

from voyager_lite.world.engine.jit import helper
from voyager_lite.world.engine.layout import CERTAIN, CHUNK, Array, Canvas, Row
from voyager_lite.world.engine.rng import die, stir
from voyager_lite.world.engine.simd import LANES, Lanes, convert, load, store

_STEPS = np.arange(LANES, dtype=float32)
#: What a step across or down the lattice adds to a corner's number.
_ACROSS, _DOWN = 0x3C6EF35F, 0x2545F491
#: Brings the standard deviation to a third.
_GAIN = 1.88 / 2**15


@helper
def _slopes(corners: Lanes) -> tuple[Lanes, Lanes]:
    """How steeply the ground rises at some corners, to the east and to the south."""
    bits = stir(corners)
    return convert(convert(bits >> 16, int16), float32), convert(convert(bits >> 3, int16), float32)


@helper
def _locate(first: float, step: float) -> tuple[Lanes, Lanes, Lanes]:
    """For a run of tiles: the lattice line before each, the way past it, and that on an S-curve."""
    places = float32(first) + load(_STEPS, 0, LANES) * float32(step)
    lines = convert(places, int32)
    part = places - convert(lines, float32)
    return lines, part, part * part * (3 - 2 * part)


@helper
def add_noise(canvas: Canvas, values: Array, noise: Row, salt: int, left: int, top: int) -> None:
    x = left * noise.across + die(salt, 2) / CERTAIN
    y = top * noise.down + die(salt, 3) / CERTAIN
    # Whole lattice steps are set aside, so that far places stay precise.
    whole_x, whole_y = math.floor(x), math.floor(y)
    columns, u, east = _locate(x - whole_x, noise.across)
    lines, v, south = _locate(y - whole_y, noise.down)
    weight = float32(noise.weight * _GAIN)
    above, below = weight * (1 - south), weight * south
    for n, share in enumerate((above, above * v, below, below * (v - 1))):
        store(canvas.shares[n], 0, LANES, share)
    store(canvas.lines, 0, LANES, lines)
    origin = (salt + whole_x * _ACROSS + whole_y * _DOWN) & 0xFFFFFFFF
    corners = convert(columns, uint32) * _ACROSS + origin
    for line in range(noise.lines):
        (west_x, west_y), (east_x, east_y) = _slopes(corners), _slopes(corners + _ACROSS)
        store(canvas.heights[line], 0, LANES, west_x * u * (1 - east) + east_x * (u - 1) * east)
        store(canvas.slopes[line], 0, LANES, west_y * (1 - east) + east_y * east)
        corners = corners + _DOWN
    for row in range(CHUNK):
        total = load(values, row * CHUNK, CHUNK)
        for n in range(2):
            at, shares = np.uint64(canvas.lines[row] + n), canvas.shares
            total = total + load(canvas.heights[at], 0, LANES) * shares[2 * n, row]
            total = total + load(canvas.slopes[at], 0, LANES) * shares[2 * n + 1, row]
        store(values, row * CHUNK, CHUNK, total)
