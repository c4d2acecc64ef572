"""Turning the arrays into an Observation."""

import zlib
from dataclasses import replace
from typing import Literal

import numpy as np

from voyager_lite.records import HintLevel, Observation, Sighting
from voyager_lite.world.bot import room_senses
from voyager_lite.world.bot.body import Body
from voyager_lite.world.bot.hints import hints_of, marks_of
from voyager_lite.world.engine.layout import (
    BLOCK_BITS,
    BLOCK_MASK,
    BLOCKS,
    COUNT,
    DX,
    DY,
    EVER,
    PLAYER,
    THINGS,
    WAYS,
    WEAR,
)
from voyager_lite.world.engine.nature import DUSK


def _items_in(body: Body, row: int) -> dict[str, int]:
    first, items = len(body.rules.book.meters), body.rules.items
    values = body.bag[row, first : first + len(items)]
    found = np.flatnonzero(values)
    return {items[i]: n for i, n in zip(found.tolist(), values[found].tolist(), strict=True)}


def inventory(body: Body) -> dict[str, int]:
    return _items_in(body, COUNT)


def _free_slots(body: Body) -> int | None:
    if (mechanics := body.rules.book.mechanics) is None:
        return None
    first = len(body.rules.book.meters)
    items = slice(first, first + len(body.rules.items))
    stacks = np.ceil(body.bag[COUNT, items] / body.rules.tables[0]["slots"]["stack"][items])
    return max(0, mechanics.slots - int(stacks.sum()))


def ever_held(body: Body) -> list[str]:
    return list(_items_in(body, EVER))


def things_around(body: Body, across: int, down: int) -> list[tuple[int, int, int]]:
    """Each block and creature within a distance, as (thing, dx, dy), nearest first."""
    found = []
    for dy, row in enumerate(body.around(across, down).tolist(), -down):
        for dx, cell in enumerate(row, -across):
            found.append((cell & BLOCK_MASK, dx, dy))
            if 0 < cell >> BLOCK_BITS < PLAYER:
                found.append((BLOCKS + (cell >> BLOCK_BITS), dx, dy))
    return sorted(found, key=lambda at: abs(at[1]) + abs(at[2]))


def _sighting(body: Body, thing: int, count: int, x: int, y: int, layer: int) -> Sighting:
    rules = body.rules
    if thing >= THINGS:
        return Sighting(rules.biomes[thing - THINGS], "biome", count, x, y, layer)
    kind: Literal["block", "creature"] = "block" if thing < BLOCKS else "creature"
    return Sighting(rules.thing_names.get(thing, ""), kind, count, x, y, layer)


def _nearby(body: Body) -> tuple[Sighting, ...]:
    x, y, layer = body.place
    width, height = body.rules.book.world.view
    places: dict[int, list[tuple[int, int]]] = {}
    for thing, dx, dy in things_around(body, width // 2, height // 2):
        places.setdefault(thing, []).append((x + dx, y + dy))
    return tuple(_sighting(body, t, len(at), *at[0], layer) for t, at in places.items() if t)


def seen(body: Body) -> tuple[Sighting, ...]:
    layers, things = np.nonzero(body.seen["count"])
    rows = zip(things.tolist(), body.seen[layers, things].tolist(), layers.tolist(), strict=True)
    sightings = (_sighting(body, thing, n, x, y, layer) for thing, (n, x, y), layer in rows)
    return tuple(sighting for sighting in sightings if sighting.name)


def name_in(body: Body, cell: int) -> str:
    kind = cell >> BLOCK_BITS
    return body.rules.creatures[kind] if kind else body.rules.blocks[cell]


def _is_night(body: Body) -> bool:
    if (room := body.room) is not None:
        return bool(room["goal"]["dusk"] <= room["tick"] < room["goal"]["dawn"])
    return bool(body.rules.tables[0]["daylight"][body.state["clock"]] < DUSK)


def glance(body: Body) -> Observation:
    """An observation without hints, which is all that a program may see."""
    rules, state, bag = body.rules, body.state, body.bag
    book, held, sightings = rules.book, inventory(body), seen(body)
    x, y, layer = body.place
    marks, beside = marks_of(rules), body.around(1, 1)
    known = (*ever_held(body), *(sighting.name for sighting in sightings))
    lasts = {name: book.items[name].durability for name in held if name in book.items}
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
        uses_left={
            n: uses - int(bag[WEAR, rules.slot_ids[n]]) for n, uses in lasts.items() if uses
        },
        equipped=tuple(name for name in worn if name in held),
        facing=WAYS[state["facing"]],
        beside={w: name_in(body, int(beside[1 + DY[i], 1 + DX[i]])) for i, w in enumerate(WAYS)},
        nearby=_nearby(body),
        seen=sightings,
        marks={name: marks[name] for name in known if name in marks},
        achievements={n: bool(bag[EVER, rules.slot_ids[n]]) for n in book.world.achievements},
        free_slots=_free_slots(body),
    )


def observe(body: Body, level: HintLevel) -> Observation:
    hints = hints_of(body.rules, level)
    width, height = body.rules.book.world.view
    rows = (body.around(width // 2, height // 2) & BLOCK_MASK).tolist()
    tiles = tuple(tuple(body.rules.blocks[block] for block in row) for row in rows)
    held = {item: hints[item] for item in ever_held(body)}
    seen = replace(glance(body), hints=held, tiles=tiles, signs=_signs(body, tiles))
    if body.mechanics is None:
        return seen
    goal = room_senses.goal(body)
    in_room = room_senses.tiles_in_view(body) if goal else []
    fixed = tuple((tile.x, tile.y, tile.name) for tile in in_room if tile.fixed)
    return replace(seen, room=goal, notable=room_senses.notable_tiles(body), fixed=fixed)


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
