"""Terrain, a pure function of seed, layer and position.

A chunk starts as its layer's fill, and the rulebook's strokes are painted over it in order. Each
loop runs over a whole chunk with vector instructions, and a stroke that needs a block or biome
which the chunk lacks is skipped. Only exact arithmetic is used, so every machine paints the same
world.
"""

import numpy as np
from numpy import float32, uint32

from voyager_lite.world.engine import regions
from voyager_lite.world.engine.jit import helper, inlined
from voyager_lite.world.engine.layout import (
    BLOCK_BITS,
    CHUNK,
    CHUNK_AREA,
    ID_BITS,
    MOST_FIELDS,
    MOST_LAYERS,
    PAINTS_BIOME,
    PAINTS_BLOCK,
    VOID,
    Canvas,
    Row,
    Tables,
)
from voyager_lite.world.engine.noise import add_noise
from voyager_lite.world.engine.regions import RUNS
from voyager_lite.world.engine.rng import reroll, scramble, spread, stir
from voyager_lite.world.engine.simd import LANES, Lanes, below, highest_bit, load, store, where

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


@inlined
def _within(canvas: Canvas, bound: Row) -> Lanes:
    tiles = regions.nowhere()
    for run in range(RUNS):
        values = load(canvas.fields[bound.field], run * LANES, LANES)
        inside = below(bound.above, values) & ~below(bound.at_most, values)
        tiles = tiles | regions.in_run(run, inside)
    return tiles


@inlined
def _by_chance(chance: float, salt: int) -> Lanes:
    tiles, limit = regions.nowhere(), uint32(chance * 2**32)
    for run in range(RUNS):
        tiles = tiles | regions.in_run(run, below(stir(spread(salt >> 32)), limit))
        salt = reroll(salt)
    return tiles


@inlined
def id_bit(number: int) -> int:
    return 1 << int(np.uint16(number) % ID_BITS)


@inlined
def _apply(rules: Tables, canvas: Canvas, stroke: Row, tiles: Lanes) -> None:
    value, paints = int(stroke.value), stroke.paints
    if paints == PAINTS_BIOME:
        regions.uncover(rules, canvas.biome_cover, stroke.within, tiles)
        regions.add(canvas.biome_cover, value, tiles)
    else:
        # A tile with a creature on it counts as no block's, so later strokes pass it over.
        regions.uncover(rules, canvas.block_cover, stroke.on, tiles)
        if paints == PAINTS_BLOCK:
            regions.add(canvas.block_cover, value, tiles)
    for run in range(RUNS):
        at, chosen = run * LANES, regions.lanes_of(tiles, run)
        if paints == PAINTS_BIOME:
            store(canvas.biomes, at, LANES, where(chosen, value, load(canvas.biomes, at, LANES)))
        elif paints == PAINTS_BLOCK:
            store(canvas.cells, at, LANES, where(chosen, value, load(canvas.cells, at, LANES)))
        else:
            cells = load(canvas.cells, at, LANES)
            vacant = chosen & below(cells >> BLOCK_BITS, 1)
            store(canvas.cells, at, LANES, where(vacant, cells + (value << BLOCK_BITS), cells))


@helper
def paint(rules: Tables, canvas: Canvas, seed: int, left: int, top: int, layer: int) -> None:
    """Fill `canvas.cells` and `canvas.biomes` with the chunk whose corner is (left, top)."""
    layer_seed = scramble(seed, layer)
    chunk_seed = scramble(layer_seed, (left << 32) + top + MOST_FIELDS * MOST_LAYERS)
    fill, biome = rules.layers[layer].fill, rules.layers[layer].biome
    for i in range(CHUNK_AREA):
        canvas.cells[i] = fill
    for i in range(CHUNK_AREA):
        canvas.biomes[i] = biome
    regions.start_over(canvas.block_cover, fill)
    regions.start_over(canvas.biome_cover, biome)
    # The fields that have been computed, and the blocks and biomes that the chunk may hold.
    computed, blocks, biomes = 0, id_bit(fill), id_bit(biome)
    for number in range(rules.n_strokes):
        stroke = rules.strokes[number]
        may_fit = (stroke.within_bits & biomes != 0) & (stroke.on_bits & blocks != 0)
        if not stroke.layers >> layer & may_fit:
            continue
        tiles = regions.covered_by(rules, canvas.biome_cover, stroke.within)
        tiles = tiles & regions.covered_by(rules, canvas.block_cover, stroke.on)
        if stroke.chance < 1:
            tiles = tiles & _by_chance(stroke.chance, scramble(chunk_seed, number))
        for b in range(stroke.n_bounds):
            bound = stroke.bounds[b]
            wanted = rules.fields[bound.field].reads & ~computed
            # Noise is the dear part, so it waits until some tile depends on it.
            if wanted and regions.is_empty(tiles):
                break
            computed |= wanted
            while wanted:
                index = highest_bit(wanted & -wanted)
                wanted ^= 1 << index
                _compute_field(rules, canvas, index, layer_seed, left, top)
            tiles = tiles & _within(canvas, bound)
        # Whether chance alone left any tile is unpredictable, so testing costs more than painting.
        if stroke.n_bounds == 0 or not regions.is_empty(tiles):
            _apply(rules, canvas, stroke, tiles)
            biomes |= id_bit(stroke.value) if stroke.paints == PAINTS_BIOME else 0
            blocks |= id_bit(stroke.value) if stroke.paints == PAINTS_BLOCK else 0
    if rules.size and not (min(left, top) >= 0 and max(left, top) + CHUNK <= rules.size):
        for i in range(CHUNK_AREA):
            x, y = left + i % CHUNK, top + i // CHUNK
            if min(x, y) < 0 or max(x, y) >= rules.size:
                canvas.cells[i] = VOID
