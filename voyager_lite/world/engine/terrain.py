"""Terrain, a pure function of seed, layer and position.

A chunk starts as its layer's fill, and the rulebook's strokes are painted over it in order. Each
loop runs over a whole chunk without branching, so that the compiler can vectorise it. Only exact
arithmetic is used, so every machine paints the same world.
"""

import numpy as np
from numpy import float32, uint32

from voyager_lite.world.engine.jit import helper
from voyager_lite.world.engine.layout import (
    BLOCK_BITS,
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
from voyager_lite.world.engine.noise import add_noise
from voyager_lite.world.engine.rng import reroll, scramble, spread, stir
from voyager_lite.world.engine.simd import LANES, below, highest_bit, load, store

_COLUMN = (np.arange(CHUNK_AREA) % CHUNK).astype(float32)
_ROW = (np.arange(CHUNK_AREA) // CHUNK).astype(float32)


@helper
def _compute_field(
    rules: Tables, canvas: Canvas, index: int, seed: int, left: int, top: int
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
        add_noise(canvas, values, field.noises[n], scramble(seed, index * 4 + n), left, top)
    for n in range(field.n_terms):
        other, weight = canvas.fields[field.terms[n].field], field.terms[n].weight
        for i in range(CHUNK_AREA):
            values[i] += weight * other[i]
    if field.squash:
        for i in range(CHUNK_AREA):
            # The logistic curve, with a series standing in for exp, which is not exact.
            size = abs(values[i])
            curve = float32(0.4) + size * size * float32(0.125)
            tail = float32(1) / (float32(2) + size * (float32(1) + size * curve))
            values[i] = float32(1) - tail if values[i] > 0 else tail


@helper
def _keep_among(rules: Tables, canvas: Canvas, group: Row, plane: Array) -> None:
    """Narrow the chosen tiles to those whose entry in `plane` is in a group, if there is one."""
    if group.size == 0:
        return
    for i in range(CHUNK_AREA):
        canvas.among[i], canvas.chosen[i] = canvas.chosen[i], 0
    for m in range(group.first, group.first + group.size):
        member = np.uint16(rules.members[m])
        for i in range(CHUNK_AREA):
            canvas.chosen[i] |= canvas.among[i] & (plane[i] == member)


@helper
def _any_chosen(canvas: Canvas) -> bool:
    found = load(canvas.chosen, 0, LANES)
    for i in range(LANES, CHUNK_AREA, LANES):
        found = found + load(canvas.chosen, i, LANES)
    return below(0, found) != 0


@helper
def _thin_out(canvas: Canvas, chance: float, salt: int) -> None:
    limit = uint32(chance * 2**32)
    for i in range(0, CHUNK_AREA, LANES):
        store(canvas.luck, i, LANES, stir(spread(salt >> 32)))
        salt = reroll(salt)
    for i in range(CHUNK_AREA):
        canvas.chosen[i] &= canvas.luck[i] < limit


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
def paint(rules: Tables, canvas: Canvas, seed: int, left: int, top: int, layer: int) -> None:
    """Fill `canvas.cells` and `canvas.biomes` with the chunk whose corner is (left, top)."""
    layer_seed = scramble(seed, layer)
    chunk_seed = scramble(layer_seed, (left << 32) + top + MOST_FIELDS * MOST_LAYERS)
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
            bound = stroke.bounds[b]
            wanted = rules.fields[bound.field].reads & ~computed
            # Noise is the dear part, so it waits until some tile depends on it.
            if wanted and not _any_chosen(canvas):
                break
            computed |= wanted
            while wanted:
                index = highest_bit(wanted & -wanted)
                wanted ^= 1 << index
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
