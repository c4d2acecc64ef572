"""Compiling rooms to the `PLAN` records that the engine lays them out from."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from voyager_lite.world.engine.jit import blank
from voyager_lite.world.engine.layout import BLOCK_BITS, BLOCKS, WAYS, WINDOW, Array, Row, fill
from voyager_lite.world.engine.mechanics import layout
from voyager_lite.world.engine.mechanics.layout import PLAN, ROOM_MARGIN, UNBOUNDED
from voyager_lite.world.engine.snapshots import as_bytes
from voyager_lite.world.rules.rooms import Condition, Room, RoomTile, TestStep


def compile_plans(
    rooms: Sequence[Room], wall: int, things: Mapping[str, int], slots: Mapping[str, int]
) -> Array:
    plans = blank(len(rooms), PLAN)
    plans["cells"] = wall
    for plan, room in zip(plans, rooms, strict=True):
        _compile_tiles(plan, room, things, slots)
        fill(plan, start=_spot(*room.start), facing=WAYS.index(room.facing), warm_up=room.warm_up)
        goal, (dusk, dawn) = plan["goal"], room.night or (0, 0)
        fill(goal, width=len(room.rows[0]), height=len(room.rows), dusk=dusk, dawn=dawn)
        fill(goal, n_conditions=len(room.conditions), n_steps=len(room.test))
        goal["exit"] = _spot(*room.exit) if room.exit else 0
        for row, condition in zip(goal["conditions"], room.conditions, strict=False):
            _compile_condition(row, condition, things, slots)
        for n, step in enumerate(room.test):
            goal["steps"][n] = _test_step(step)
    for n in range(len(plans)):
        plans["goal"]["checksum"][n] = zlib.crc32(as_bytes(plans[n : n + 1]).data)
    return plans


def _spot(x: Any, y: Any) -> Any:
    """The index in the window of a place in a room, or of arrays of places."""
    return (y + ROOM_MARGIN) * WINDOW + x + ROOM_MARGIN


def _compile_tiles(
    plan: Row, room: Room, things: Mapping[str, int], slots: Mapping[str, int]
) -> None:
    drawn = np.array([[ord(sign) - ord("0") for sign in row] for row in room.rows])
    ys, xs = np.indices(drawn.shape).reshape(2, -1)
    spots, entries = _spot(xs, ys), drawn.ravel()
    kinds = [things[tile.creature] - BLOCKS if tile.creature else 0 for tile in room.legend]
    cells = np.array([things[tile.block] for tile in room.legend]) | np.array(kinds) << BLOCK_BITS
    plan["cells"][spots] = cells[entries]
    states = np.array([_state(tile, slots) for tile in room.legend])[entries]
    stateful = states.any(axis=1)
    plan["n_spots"] = count = stateful.sum()
    plan["spots"][:count], plan["tiles"][:count] = spots[stateful], states[stateful]


def _state(tile: RoomTile, slots: Mapping[str, int]) -> list[int]:
    state = [0] * layout.COLUMNS
    state[layout.FACING], state[layout.MARK] = WAYS.index(tile.facing), tile.mark
    if tile.input:
        state[layout.MARK] = layout.INPUT_PORT | tile.input
    if tile.output:
        state[layout.MARK] = layout.OUTPUT_PORT | tile.output
    if tile.fixed or tile.locked or tile.input or tile.output:
        state[layout.MARK] |= layout.FIXED
    if tile.locked:
        state[layout.MARK] |= layout.LOCKED
    for stack, (item, amount) in enumerate(tile.holds):
        state[layout.ITEM + stack], state[layout.AMOUNT + stack] = slots[item], amount
    return state


def _compile_condition(
    row: Row, condition: Condition, things: Mapping[str, int], slots: Mapping[str, int]
) -> None:
    if condition.measure in ("blocks", "creatures"):
        ids = [things[name] % BLOCKS for name in condition.names]
    else:
        ids = [slots[name] for name in condition.names]
    row["names"][: len(ids)] = ids
    fill(
        row,
        measure=layout.MEASURES.index(condition.measure),
        mark=condition.mark,
        after_test=condition.after_test,
        n_names=len(ids),
        at_least=-UNBOUNDED if condition.at_least is None else condition.at_least,
        at_most=UNBOUNDED if condition.at_most is None else condition.at_most,
    )


def _test_step(step: TestStep) -> tuple[int, ...]:
    def bits(ports: Iterable[int]) -> int:
        return sum(1 << port for port in set(ports))

    changes = step.changes or (0, UNBOUNDED)
    return bits(step.inputs), bits(step.on), bits(step.off), step.ticks, *changes
