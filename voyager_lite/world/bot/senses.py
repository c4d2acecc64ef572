"""Turning the arrays into an Observation."""

import zlib
from collections import defaultdict
from dataclasses import replace
from functools import lru_cache
from itertools import compress

import numpy as np

from voyager_lite.records import HintLevel, Observation, Sighting
from voyager_lite.records.quick import quick_record
from voyager_lite.world.bot import room_senses
from voyager_lite.world.bot.body import Body
from voyager_lite.world.bot.hints import hints_of, marks_of
from voyager_lite.world.bot.layout import SIGHTS
from voyager_lite.world.engine.layout import (
    BLOCK_BITS,
    BLOCK_MASK,
    BLOCKS,
    COUNT,
    DX,
    DY,
    EVER,
    NOBODY,
    PLAYER,
    THINGS,
    WAYS,
    WEAR,
)
from voyager_lite.world.engine.nature import DUSK
from voyager_lite.world.engine.tables import Rules


def inventory(body: Body) -> dict[str, int]:
    first, items = len(body.rules.book.meters), body.rules.items
    values = body.bag[COUNT, first : first + len(items)]
    found = np.flatnonzero(values)
    return {items[i]: n for i, n in zip(found.tolist(), values[found].tolist(), strict=True)}


def _free_slots(body: Body) -> int | None:
    if (mechanics := body.rules.book.mechanics) is None:
        return None
    first = len(body.rules.book.meters)
    items = slice(first, first + len(body.rules.items))
    stacks = np.ceil(body.bag[COUNT, items] / body.rules.tables[0]["slots"]["stack"][items])
    return max(0, mechanics.slots - int(stacks.sum()))


def ever_held(body: Body) -> list[str]:
    first, items = len(body.rules.book.meters), body.rules.items
    return list(compress(items, body.bag[EVER, first : first + len(items)].tolist()))


def things_around(body: Body, across: int, down: int) -> list[tuple[int, int, int]]:
    """Each block and creature within a distance, as (thing, dx, dy), nearest first."""
    found = []
    for cell, dx, dy in body.cells_around(across, down):
        found.append((cell & BLOCK_MASK, dx, dy))
        if NOBODY < cell >> BLOCK_BITS < PLAYER:
            found.append((BLOCKS + (cell >> BLOCK_BITS), dx, dy))
    return found


def _sighting(body: Body, thing: int, count: int, x: int, y: int, layer: int) -> Sighting:
    if thing >= THINGS:
        name, kind = body.rules.biomes[thing - THINGS], "biome"
    else:
        name = body.rules.thing_names.get(thing, "")
        kind = "block" if thing < BLOCKS else "creature"
    fields = {"name": name, "kind": kind, "count": count, "x": x, "y": y, "layer": layer}
    return quick_record(Sighting, fields)


def _nearby(body: Body) -> tuple[Sighting, ...]:
    x, y, layer = body.place
    places: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for thing, dx, dy in things_around(body, *body.sight):
        places[thing].append((x + dx, y + dy))
    return tuple(_sighting(body, t, len(at), *at[0], layer) for t, at in places.items() if t)


def seen(body: Body) -> tuple[Sighting, ...]:
    layers, things = np.divmod(np.flatnonzero(body.seen["count"] > 0), SIGHTS)
    rows = zip(things.tolist(), body.seen[layers, things].tolist(), layers.tolist(), strict=True)
    sightings = (_sighting(body, thing, n, x, y, layer) for thing, (n, x, y), layer in rows)
    return tuple(sighting for sighting in sightings if sighting.name)


def _name_in(body: Body, cell: int) -> str:
    kind = cell >> BLOCK_BITS
    return body.rules.creatures[kind] if kind else body.rules.blocks[cell]


def _is_night(body: Body) -> bool:
    if (room := body.room) is not None:
        return bool(room["goal"]["dusk"] <= room["tick"] < room["goal"]["dawn"])
    return bool(body.rules.tables[0]["daylight"][body.state["clock"]] < DUSK)


@lru_cache(maxsize=4)
def _durabilities(rules: Rules) -> dict[str, int]:
    """The uses that each item lasts, for the items that wear out, in order of id."""
    items = rules.book.items
    return {n: items[n].durability for n in rules.items if n in items and items[n].durability}


def glance(body: Body) -> Observation:
    """An observation without hints, which is all that a program may see."""
    return _glance(body, ever_held(body))


def _glance(body: Body, ever: list[str]) -> Observation:
    rules, state, bag = body.rules, body.state, body.bag
    book, held, sightings = rules.book, inventory(body), seen(body)
    x, y, layer = body.place
    marks, beside = marks_of(rules), body.around(1, 1)
    known = (*ever, *(sighting.name for sighting in sightings))
    lasts = {name: uses for name, uses in _durabilities(rules).items() if name in held}
    worn = (rules.slots[slot] for slot in state["worn"].tolist() if slot)
    return Observation(
        tick=body.tick,
        x=x,
        y=y,
        layer=layer,
        layers=len(book.layers),
        biome=rules.biomes[body.around(0, 0, "biomes").item()],
        night=_is_night(body),
        meters={n: (int(bag[COUNT, i]), m.max) for i, (n, m) in enumerate(book.meters.items())},
        inventory=held,
        uses_left={n: uses - int(bag[WEAR, rules.slot_ids[n]]) for n, uses in lasts.items()},
        equipped=tuple(name for name in worn if name in held),
        facing=WAYS[state["facing"]],
        beside={w: _name_in(body, int(beside[1 + DY[i], 1 + DX[i]])) for i, w in enumerate(WAYS)},
        nearby=_nearby(body),
        seen=sightings,
        marks={name: marks[name] for name in known if name in marks},
        achievements={n: bool(bag[EVER, rules.slot_ids[n]]) for n in book.world.achievements},
        free_slots=_free_slots(body),
    )


def observe(body: Body, level: HintLevel) -> Observation:
    hints = hints_of(body.rules, level)
    rows = (body.around(*body.sight) & BLOCK_MASK).tolist()
    tiles = tuple(tuple(body.rules.blocks[block] for block in row) for row in rows)
    held = {item: hints[item] for item in ever_held(body)}
    seen = replace(_glance(body, list(held)), hints=held, tiles=tiles, signs=_signs(body, tiles))
    if body.mechanics is None:
        return seen
    goal, in_view = room_senses.goal(body), room_senses.tiles_in_view(body)
    fixed = tuple((tile.x, tile.y, tile.name) for tile in in_view if tile.fixed) if goal else ()
    return replace(seen, room=goal, notable=room_senses.notable_tiles(body, in_view), fixed=fixed)


def _signs(body: Body, tiles: tuple[tuple[str, ...], ...]) -> tuple[str, ...]:
    """What the signs in view say. A sign's place decides which of its block's texts it shows."""
    (x, y, layer), blocks = body.place, body.rules.book.blocks
    left, top = x - len(tiles[0]) // 2, y - len(tiles) // 2
    said = (
        texts[zlib.crc32(f"{across},{down},{layer}".encode()) % len(texts)]
        for down, row in enumerate(tiles, top)
        for across, name in enumerate(row, left)
        if name in blocks and (texts := blocks[name].texts)
    )
    return tuple(dict.fromkeys(said))


def known_names(body: Body, level: HintLevel) -> set[str]:
    """The names that the world has shown so far."""
    hints, held = hints_of(body.rules, level), ever_held(body)
    products = (hint.product for item in held for hint in hints[item])
    return {*body.rules.book.meters, *held, *products, *(sighting.name for sighting in seen(body))}
