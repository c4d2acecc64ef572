"""Reading a tile's state and a room's goal, under a rulebook with mechanics."""

from collections import Counter
from functools import cache, lru_cache
from typing import Any

import numpy as np

from voyager_lite.records.quick import quick_record
from voyager_lite.records.rooms import Condition, RoomGoal, TestStep, Tile
from voyager_lite.world.bot.body import Body
from voyager_lite.world.engine import queries
from voyager_lite.world.engine.layout import (
    BLOCK_BITS,
    BLOCK_MASK,
    BLOCKS,
    NONE,
    VOID,
    WAYS,
    WINDOW,
)
from voyager_lite.world.engine.mechanics import layout
from voyager_lite.world.engine.mechanics.layout import AMOUNT, ITEM, NUMBER_MASK, UNBOUNDED
from voyager_lite.world.rules.rooms import Room


def tile(body: Body, dx: int, dy: int) -> Tile:
    """The tile at an offset from the player."""
    assert body.mechanics is not None
    rules, (x, y, _) = body.rules, body.place
    at, cell, free, level = queries.sense_tile(rules.tables, body.states, body.mechanics, dx, dy)
    name, creature = rules.blocks[cell & BLOCK_MASK], rules.creatures[cell >> BLOCK_BITS]
    if at == NONE:
        return Tile(x + dx, y + dy, name)
    state = body.fast_mechanics.tiles[at][:]
    facing = WAYS[state[layout.FACING]] if rules.book.blocks[name].turns else ""
    if creature and rules.book.creatures[creature].behaviour == "fly":
        facing = _heading(body, at)
    mark = state[layout.MARK]
    number = mark & NUMBER_MASK
    fields = {
        "x": x + dx,
        "y": y + dy,
        "name": name,
        "creature": creature,
        "free": free,
        "facing": facing,
        "level": level,
        "light": state[layout.LIGHT],
        "mark": 0 if mark & (layout.INPUT_PORT | layout.OUTPUT_PORT) else number,
        "input": number if mark & layout.INPUT_PORT else 0,
        "output": number if mark & layout.OUTPUT_PORT else 0,
        "fixed": mark & layout.FIXED != 0,
        "holds": _holds(body, state) if any(state[ITEM:AMOUNT]) else {},
    }
    return quick_record(Tile, fields)


def _holds(body: Body, state: list[int]) -> dict[str, int]:
    holds = Counter[str]()
    for item, amount in zip(state[ITEM:AMOUNT], state[AMOUNT:], strict=True):
        if item:
            holds[body.rules.slots[item]] += amount
    return dict(holds)


def _heading(body: Body, at: int) -> str:
    """The way that the missile on a tile flies."""
    creatures = body.state["creatures"][: body.state["n_creatures"]]
    return WAYS[creatures["way"][creatures["y"] * WINDOW + creatures["x"] == at][0]]


def tiles_in_view(body: Body, thing: int | None = None) -> list[Tile]:
    """Every tile that can be seen, or those with such a block or creature; nearest first."""
    return [
        tile(body, dx, dy)
        for cell, dx, dy in body.cells_around(*body.sight)
        if cell != VOID and thing in (None, cell & BLOCK_MASK, BLOCKS + (cell >> BLOCK_BITS))
    ]


def notable_tiles(body: Body, tiles: list[Tile]) -> tuple[Tile, ...]:
    """The tiles that have more to them than a name. Outside a room, fluids are left out."""
    blocks, inside = body.rules.book.blocks, body.room is not None

    def is_notable(tile: Tile) -> bool:
        if tile.facing or tile.holds or tile.mark or tile.input or tile.output:
            return True
        if inside:
            return bool(tile.creature or tile.level)
        return tile.level > 0 and blocks[tile.name].form != "liquid"

    return tuple(filter(is_notable, tiles))


def _rooms_ahead(body: Body) -> list[Room]:
    """The room that the player is in and those after it, but for the last, which has no exit."""
    ahead: list[Room] = []
    while (room := body.rooms[body.fast_mechanics.room.plan + len(ahead)]).exit:
        ahead.append(room)
    return ahead


def exit_place(body: Body) -> tuple[int, int] | None:
    """The x and y of the room's exit. None outside a room, and in the last room."""
    if not (body.room_number() and (door := body.fast_mechanics.room.goal.exit)):
        return None
    return body.fast_state.left + door % WINDOW, body.fast_state.top + door // WINDOW


def goal(body: Body) -> RoomGoal | None:
    """None outside a room. It is read from the state, which outlasts a change of the rules."""
    if not body.room_number():
        return None
    assert body.mechanics is not None
    room, ahead = body.fast_mechanics.room, _rooms_ahead(body)
    wanted, kit = room.goal, dict[str, int]()
    for item, count in (pair for each in ahead for pair in each.kit.items()):
        kit[item] = kit.get(item, 0) + count
    opened = int(body.rules.tables["mechanics"]["open_exit"][0])
    conditions = tuple(_condition(body, room, n) for n in range(wanted.n_conditions))
    return RoomGoal(
        number=room.number + 1,
        rooms=room.number + len(ahead),
        exit=exit_place(body),
        is_open=body.fast_state.cells[wanted.exit] & BLOCK_MASK == opened,
        is_met=all(each.met or each.after_test for each in conditions),
        progress=queries.room_progress(body.mechanics),
        conditions=conditions,
        test=_test(bytes(wanted.steps), wanted.n_steps),
        kit=kit,
        night=(wanted.dusk, wanted.dawn) if wanted.dawn else None,
    )


def _condition(body: Body, room: Any, n: int) -> Condition:
    row, rules = room.goal.conditions[n], body.rules
    measure = layout.MEASURES[row.measure]
    names = {"blocks": rules.blocks, "creatures": rules.creatures}.get(measure, rules.slots)
    count = room.counts[n] - room.starts[n] if measure == "gained" else room.counts[n]
    return Condition(
        measure,
        tuple(names[number] for number in row.names[: row.n_names]),
        row.mark,
        at_least=None if row.at_least == -UNBOUNDED else row.at_least,
        at_most=None if row.at_most == UNBOUNDED else row.at_most,
        after_test=row.after_test,
        count=count,
        met=row.at_least <= count <= row.at_most,
    )


@lru_cache(maxsize=16)
def _test(steps: bytes, n_steps: int) -> tuple[TestStep, ...]:
    """A room's test, from the memory of its `TEST_STEP` records."""
    rows = np.frombuffer(steps, layout.TEST_STEP, n_steps).tolist()
    return tuple(_test_step(*row) for row in rows)


def _test_step(inputs: int, on: int, off: int, ticks: int, least: int, most: int) -> TestStep:
    changes = None if most == UNBOUNDED else (least, most)
    return TestStep(_ports(inputs), ticks, _ports(on), _ports(off), changes)


@cache
def _ports(bits: int) -> tuple[int, ...]:
    return tuple(port for port in range(NUMBER_MASK + 1) if bits >> port & 1)


def test_report(body: Body) -> str:
    """Why the test that has just ended was failed."""
    state, now = body.room, goal(body)
    assert state is not None and now is not None
    if not (number := int(state["failed_step"])):
        unmet = "; ".join(str(each) for each in now.conditions if each.after_test and not each.met)
        return f"The test ended, but the exit needs: {unmet}."
    step = now.test[number - 1]
    on = map(str, _ports(int(state["failed_outputs"])))
    seen = f"the outputs on were: {', '.join(on) or 'none'}"
    if step.changes:
        seen += f", after {state['failed_changes']} changes"
    passed = f"{state['steps_passed']} of {len(now.test)} steps"
    return f"The test passed {passed}. It first failed at step {number} ({step}), where {seen}."
