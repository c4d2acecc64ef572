"""Terrain, a pure function of seed, layer and position.

A chunk starts as its layer's fill, and the rulebook's strokes are painted over it in order. Each
loop runs over a whole chunk without branching, so that the compiler can vectorise it. Only exact
arithmetic is used, so every machine paints the same world.
"""

import math

import numpy as np
from numpy import float32, int16, int32, uint32

from voyager_lite.world.engine.chance import die, scramble
from voyager_lite.world.engine.jit import helper
from voyager_lite.world.engine.layout import (
    BLOCK_BITS,
    CERTAIN,
    CHUNK,
    CHUNK_AREA,
    MOST_FIELDS,
    MOST_LAYERS,
    PAINTS_BIOME,
    PAINTS_BLOCK,
    VOID,
    Array,
    Canvas,
    Row,
    Tables,
)

_COLUMN = (np.arange(CHUNK_AREA) % CHUNK).astype(float32)
_ROW = (np.arange(CHUNK_AREA) // CHUNK).astype(float32)
_ACROSS, _DOWN = 0x3C6EF35F, 0x2545F491
#: Brings the noise's standard deviation to a third.
_NOISE_GAIN = 1.88 / 2**15


@helper
def _hash(bits: int) -> uint32:
    mixed = uint32(uint32(bits) * uint32(0x85EBCA6B))
    return uint32(uint32(mixed ^ (mixed >> uint32(15))) * uint32(0xC2B2AE35))


@helper
def _slope(corner: int, dx: float32, dy: float32) -> float32:
    """The height, at an offset, of a random plane through one corner of the lattice."""
    bits = _hash(corner)
    return float32(int16(bits >> uint32(16))) * dx + float32(int16(bits >> uint32(3))) * dy


@helper
def _ease(low: float32, high: float32, part: float32) -> float32:
    return low + (high - low) * part * part * (float32(3) - float32(2) * part)


@helper
def _add_noise(values: Array, noise: Row, salt: int, left: int, top: int) -> None:
    """Add gradient noise. Whole lattice steps are set aside so that far places stay precise."""
    x = left * noise.across + die(salt, 2) / CERTAIN
    y = top * noise.down + die(salt, 3) / CERTAIN
    whole_x, whole_y = math.floor(x), math.floor(y)
    origin = int32(salt + whole_x * _ACROSS + whole_y * _DOWN)
    first_x, first_y = float32(x - whole_x), float32(y - whole_y)
    across, down = float32(noise.across), float32(noise.down)
    weight, one = float32(noise.weight * _NOISE_GAIN), float32(1)
    for i in range(CHUNK_AREA):
        u, v = first_x + _COLUMN[i] * across, first_y + _ROW[i] * down
        column, row = int32(u), int32(v)
        u, v = u - float32(column), v - float32(row)
        corner = origin + column * _ACROSS + row * _DOWN
        above = _ease(_slope(corner, u, v), _slope(corner + _ACROSS, u - one, v), u)
        corner += _DOWN
        below = _ease(_slope(corner, u, v - one), _slope(corner + _ACROSS, u - one, v - one), u)
        values[i] += weight * _ease(above, below, v)


@helper
def _compute_field(
    rules: Tables, canvas: Canvas, index: int, seed: np.uint64, left: int, top: int
) -> None:
    field, values = rules.fields[index], canvas.fields[index]
    bias, per_tile = field.bias, field.distance
    from_x, from_y = float32(left - rules.size // 2), float32(top - rules.size // 2)
    for i in range(CHUNK_AREA):
        values[i] = bias
    if per_tile:
        for i in range(CHUNK_AREA):
            dx, dy = from_x + _COLUMN[i], from_y + _ROW[i]
            values[i] += per_tile * np.sqrt(dx * dx + dy * dy)
    for n in range(field.n_noises):
        _add_noise(values, field.noises[n], scramble(seed, index * 4 + n), left, top)
    for n in range(field.n_terms):
        other, weight = canvas.fields[field.terms[n].field], field.terms[n].weight
        for i in range(CHUNK_AREA):
            values[i] += weight * other[i]
    if field.squash:
        for i in range(CHUNK_AREA):
            # The logistic curve, with a series standing in for exp, which is not exact.
            size = abs(values[i])
            grown = float32(1) + size * (float32(1) + size * (float32(0.4) + size * size / 8))
            tail = float32(1) / (float32(1) + float32(grown))
            values[i] = float32(1) - tail if values[i] > 0 else tail


@helper
def _keep_among(rules: Tables, canvas: Canvas, group: Row, plane: Array) -> None:
    """Narrow the chosen tiles to those whose entry in `plane` is in a group, if there is one."""
    if group.size == 0:
        return
    for i in range(CHUNK_AREA):
        canvas.among[i] = 0
    for m in range(group.first, group.first + group.size):
        member = np.uint16(rules.members[m])
        for i in range(CHUNK_AREA):
            canvas.among[i] |= plane[i] == member
    for i in range(CHUNK_AREA):
        canvas.chosen[i] &= canvas.among[i]


@helper
def _any_chosen(canvas: Canvas) -> bool:
    found = np.uint8(0)
    for i in range(CHUNK_AREA):
        found = np.uint8(found | canvas.chosen[i])
    return bool(found)


@helper
def _thin_out(canvas: Canvas, chance: float, salt: int) -> None:
    below = uint32(chance * 2**32)
    for i in range(CHUNK_AREA):
        canvas.chosen[i] &= _hash(salt + i * _ACROSS) < below


@helper
def _apply(canvas: Canvas, stroke: Row) -> None:
    value = np.uint16(stroke.value)
    if stroke.paints == PAINTS_BIOME:
        for i in range(CHUNK_AREA):
            canvas.biomes[i] = np.uint8(value) if canvas.chosen[i] else canvas.biomes[i]
    elif stroke.paints == PAINTS_BLOCK:
        for i in range(CHUNK_AREA):
            canvas.cells[i] = value if canvas.chosen[i] else canvas.cells[i]
    else:
        occupant = np.uint16(value << BLOCK_BITS)
        for i in range(CHUNK_AREA):
            vacant = canvas.chosen[i] & (canvas.cells[i] >> BLOCK_BITS == 0)
            canvas.cells[i] |= occupant if vacant else np.uint16(0)


@helper
def paint(rules: Tables, canvas: Canvas, seed: np.uint64, left: int, top: int, layer: int) -> None:
    """Fill `canvas.cells` and `canvas.biomes` with the chunk whose corner is (left, top)."""
    layer_seed = np.uint64(scramble(seed, layer))
    chunk_seed = np.uint64(scramble(layer_seed, (left << 32) + top + MOST_FIELDS * MOST_LAYERS))
    for i in range(CHUNK_AREA):
        canvas.cells[i] = rules.layers[layer].fill
        canvas.biomes[i] = rules.layers[layer].biome
    computed = 0
    for number in range(rules.n_strokes):
        stroke = rules.strokes[number]
        if not stroke.layers >> layer & 1:
            continue
        for i in range(CHUNK_AREA):
            canvas.chosen[i] = 1
        _keep_among(rules, canvas, stroke.within, canvas.biomes)
        _keep_among(rules, canvas, stroke.on, canvas.cells)
        if stroke.chance < 1:
            _thin_out(canvas, stroke.chance, scramble(chunk_seed, number))
        for b in range(stroke.n_bounds):
            # Noise is the dear part, so it waits until some tile depends on it.
            if not _any_chosen(canvas):
                break
            bound = stroke.bounds[b]
            wanted = rules.fields[bound.field].reads & ~computed
            computed |= wanted
            for index in range(bound.field + 1 if wanted else 0):
                if wanted >> index & 1:
                    _compute_field(rules, canvas, index, layer_seed, left, top)
            values, above, at_most = canvas.fields[bound.field], bound.above, bound.at_most
            for i in range(CHUNK_AREA):
                canvas.chosen[i] &= (above < values[i]) & (values[i] <= at_most)
        _apply(canvas, stroke)
    if rules.size and not (min(left, top) >= 0 and max(left, top) + CHUNK <= rules.size):
        for i in range(CHUNK_AREA):
            x, y = left + i % CHUNK, top + i // CHUNK
            if min(x, y) < 0 or max(x, y) >= rules.size:
                canvas.cells[i] = VOID
