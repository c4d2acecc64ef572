"""Reading a tile's state and a room's goal, under a rulebook with mechanics."""

from collections import Counter
from functools import cache

from voyager_lite.records.rooms import Condition, RoomGoal, TestStep, Tile
from voyager_lite.world.bot.body import Body
from voyager_lite.world.engine import queries
from voyager_lite.world.engine.layout import BLOCK_BITS, BLOCK_MASK, NONE, WAYS, WINDOW, Row
from voyager_lite.world.engine.mechanics import layout
from voyager_lite.world.engine.mechanics.layout import AMOUNT, ITEM, NUMBER_MASK, STACKS, UNBOUNDED
from voyager_lite.world.rules.rooms import Room


def tile(body: Body, dx: int, dy: int) -> Tile:
    """The tile at an offset from the player."""
    assert body.mechanics is not None
    rules, (x, y, _) = body.rules, body.place
    at, cell, free, level = queries.sense_tile(rules.tables, body.states, body.mechanics, dx, dy)
    name, kind = rules.blocks[cell & BLOCK_MASK], cell >> BLOCK_BITS
    if at == NONE:
        return Tile(x + dx, y + dy, name)
    state = body.mechanics["tiles"][0, at].tolist()
    mark, holds = state[layout.MARK], Counter[str]()
    for item, amount in zip(state[ITEM : ITEM + STACKS], state[AMOUNT:], strict=True):
        if item:
            holds[rules.slots[item]] += amount
    facing = WAYS[state[layout.FACING]] if rules.book.blocks[name].turns else ""
    if kind and rules.book.creatures[rules.creatures[kind]].behaviour == "fly":
        facing = _heading(body, at)
    return Tile(
        x + dx,
        y + dy,
        name,
        creature=rules.creatures[kind],
        free=free,
        facing=facing,
        level=level,
        light=state[layout.LIGHT],
        mark=0 if mark & (layout.INPUT_PORT | layout.OUTPUT_PORT) else mark & NUMBER_MASK,
        input=mark & NUMBER_MASK if mark & layout.INPUT_PORT else 0,
        output=mark & NUMBER_MASK if mark & layout.OUTPUT_PORT else 0,
        fixed=bool(mark & layout.FIXED),
        holds=dict(holds),
    )


def _heading(body: Body, at: int) -> str:
    """The way that the missile on a tile flies."""
    creatures = body.state["creatures"][: body.state["n_creatures"]]
    return WAYS[creatures["way"][creatures["y"] * WINDOW + creatures["x"] == at][0]]


def tiles_in_view(body: Body) -> list[Tile]:
    """Every tile that can be seen, nearest first."""
    width, height = body.rules.book.world.view
    ys, xs = body.around(width // 2, height // 2).nonzero()
    offsets = zip((xs - width // 2).tolist(), (ys - height // 2).tolist(), strict=True)
    return [tile(body, *at) for at in sorted(offsets, key=lambda at: abs(at[0]) + abs(at[1]))]


def notable_tiles(body: Body) -> tuple[Tile, ...]:
    """The tiles in view that have more to them than a name. Outside a room, fluids are left out."""
    blocks, inside = body.rules.book.blocks, body.room is not None

    def is_notable(tile: Tile) -> bool:
        if tile.facing or tile.holds or tile.mark or tile.input or tile.output:
            return True
        if inside:
            return bool(tile.creature or tile.level)
        return tile.level > 0 and blocks[tile.name].form != "liquid"

    return tuple(filter(is_notable, tiles_in_view(body)))


def rooms_ahead(body: Body) -> list[Room]:
    """The room that the player is in and those after it, but for the last, which has no exit."""
    ahead: list[Room] = []
    if (state := body.room) is not None:
        while (room := body.rooms[state["plan"] + len(ahead)]).exit:
            ahead.append(room)
    return ahead


def goal(body: Body) -> RoomGoal | None:
    """None outside a room. It is read from the state, which outlasts a change of the rules."""
    if (state := body.room) is None:
        return None
    assert body.mechanics is not None
    wanted, ahead, passed = state["goal"], rooms_ahead(body), int(state["number"])
    door = int(wanted["exit"])
    y, x = divmod(door, WINDOW)
    opened = body.rules.tables[0]["mechanics"]["open_exit"]
    conditions = tuple(_condition(body, state, n) for n in range(wanted["n_conditions"]))
    return RoomGoal(
        number=passed + 1,
        rooms=passed + len(ahead),
        exit=(int(body.state["left"]) + x, int(body.state["top"]) + y) if door else None,
        is_open=bool(body.state["cells"][door] & BLOCK_MASK == opened),
        is_met=all(each.met or each.after_test for each in conditions),
        progress=queries.room_progress(body.mechanics),
        conditions=conditions,
        test=tuple(_test_step(*step) for step in wanted["steps"][: wanted["n_steps"]].tolist()),
        kit=dict(sum((Counter(each.kit) for each in ahead), Counter())),
        night=(int(wanted["dusk"]), int(wanted["dawn"])) if wanted["dawn"] else None,
    )


def _condition(body: Body, room: Row, n: int) -> Condition:
    row, rules = room["goal"]["conditions"][n], body.rules
    measure, least, most = (
        layout.MEASURES[row["measure"]],
        int(row["at_least"]),
        int(row["at_most"]),
    )
    names = {"blocks": rules.blocks, "creatures": rules.creatures}.get(measure, rules.slots)
    count = int(room["counts"][n] - room["starts"][n] if measure == "gained" else room["counts"][n])
    return Condition(
        measure,
        tuple(names[number] for number in row["names"][: row["n_names"]].tolist()),
        int(row["mark"]),
        at_least=None if least == -UNBOUNDED else least,
        at_most=None if most == UNBOUNDED else most,
        after_test=bool(row["after_test"]),
        count=count,
        met=least <= count <= most,
    )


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
