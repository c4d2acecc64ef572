"""Reading a tile's state and a room's goal, under a rulebook with mechanics."""

from collections import Counter

from voyager_lite.records.rooms import Condition, RoomGoal, TestStep, Tile
from voyager_lite.world.bot.body import Body
from voyager_lite.world.engine import queries
from voyager_lite.world.engine.layout import BLOCK_BITS, BLOCK_MASK, NONE, WAYS, WINDOW
from voyager_lite.world.engine.mechanics import layout
from voyager_lite.world.engine.mechanics.layout import AMOUNT, ITEM, NUMBER_MASK, STACKS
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
    """None outside a room."""
    if (state := body.room) is None:
        return None
    assert body.mechanics is not None
    room, ahead, passed = body.rooms[state["plan"]], rooms_ahead(body), int(state["number"])
    door = int(state["goal"]["exit"])
    y, x = divmod(door, WINDOW)
    opened = body.rules.tables[0]["mechanics"]["open_exit"]
    conditions = []
    for each, count, start in zip(room.conditions, state["counts"], state["starts"], strict=False):
        count = int(count - start if each.measure == "gained" else count)
        too_few = each.at_least is not None and count < each.at_least
        too_many = each.at_most is not None and count > each.at_most
        fields = vars(each) | {"names": tuple(each.names)}
        conditions.append(Condition(**fields, count=count, met=not (too_few or too_many)))
    return RoomGoal(
        number=passed + 1,
        rooms=passed + len(ahead),
        exit=(int(body.state["left"]) + x, int(body.state["top"]) + y) if door else None,
        is_open=bool(body.state["cells"][door] & BLOCK_MASK == opened),
        is_met=all(each.met or each.after_test for each in conditions),
        progress=queries.room_progress(body.mechanics),
        conditions=tuple(conditions),
        test=tuple(
            TestStep(tuple(s.inputs), s.ticks, tuple(s.on), tuple(s.off), s.changes)
            for s in room.test
        ),
        kit=dict(sum((Counter(each.kit) for each in ahead), Counter())),
        night=room.night,
    )


def test_report(body: Body) -> str:
    """Why the test that has just ended was failed."""
    state, now = body.room, goal(body)
    assert state is not None and now is not None
    if not (number := int(state["failed_step"])):
        unmet = "; ".join(str(each) for each in now.conditions if each.after_test and not each.met)
        return f"The test ended, but the exit needs: {unmet}."
    step = now.test[number - 1]
    on = [str(n) for n in range(NUMBER_MASK + 1) if state["failed_outputs"] >> n & 1]
    seen = f"the outputs on were: {', '.join(on) or 'none'}"
    if step.changes:
        seen += f", after {state['failed_changes']} changes"
    passed = f"{state['steps_passed']} of {len(now.test)} steps"
    return f"The test passed {passed}. It first failed at step {number} ({step}), where {seen}."
