"""What the schema cannot see in a room: names that mean nothing, and layouts that cannot work."""

from collections.abc import Collection, Iterator, Sequence

from voyager_lite.parsing.names import suggestion
from voyager_lite.world.rules.rooms import Room
from voyager_lite.world.rules.schema import Rulebook

MOST_CREATURES = 48


def room_mistakes(room: Room, book: Rulebook, items: Collection[str]) -> Iterator[str]:
    signs = {ord(sign) - ord("0") for sign in "".join(room.rows)}
    if len({len(row) for row in room.rows}) != 1 or not signs <= set(range(len(room.legend))):
        yield "its rows must be of one length, and use only the signs of its legend."
    elif unknown := list(_unknown_names(room, book, items)):
        yield from unknown
    else:
        yield from _layout_mistakes(room, book)
        yield from _tile_mistakes(room, book)
        yield from _goal_mistakes(room)


def chain_mistakes(rooms: Sequence[Room]) -> Iterator[str]:
    if not all(room.exit for room in rooms[:-1]):
        yield "every room but the last needs an exit."
    if rooms[-1].exit:
        yield "the last room must have no exit."


def _unknown_names(room: Room, book: Rulebook, items: Collection[str]) -> Iterator[str]:
    used = {
        "block": [tile.block for tile in room.legend],
        "creature": [tile.creature for tile in room.legend if tile.creature],
        "item": [*room.kit, *(item for tile in room.legend for item, _ in tile.holds)],
    }
    for condition in room.conditions:
        kind = {"blocks": "block", "creatures": "creature"}.get(condition.measure, "item")
        used[kind] += condition.names
    known: dict[str, Collection[str]] = {
        "block": book.blocks,
        "creature": book.creatures,
        "item": items,
    }
    for kind, names in used.items():
        for name in names:
            if name not in known[kind]:
                yield f"there is no {kind} {name}.{suggestion(name, known[kind])}"


def _layout_mistakes(room: Room, book: Rulebook) -> Iterator[str]:
    places = [room.start, room.exit or room.start]
    if any(x >= len(room.rows[0]) or y >= len(room.rows) for x, y in places):
        yield "its start and its exit must lie inside it."
        return
    start = room.tile(*room.start)
    block = book.blocks[start.block]
    if block.form != "ground" or block.burns or start.creature or room.start == room.exit:
        yield "its start must be on free, harmless ground."
    drawn = "".join(room.rows)
    crowd = sum(drawn.count(chr(ord("0") + n)) for n, t in enumerate(room.legend) if t.creature)
    if crowd > MOST_CREATURES:
        yield f"it has {crowd} creatures; the limit is {MOST_CREATURES}."
    rim = {*room.rows[0], *room.rows[-1], *(row[x] for row in room.rows for x in (0, -1))}
    mechanics = book.mechanics
    if mechanics and any(
        room.legend[ord(sign) - ord("0")].block not in (mechanics.wall, mechanics.shut_exit)
        for sign in rim
    ):
        yield f"it must have {mechanics.wall} all around."
    if mechanics and room.exit:
        door = room.tile(*room.exit)
        if door.block != mechanics.shut_exit or door.creature:
            yield f"its exit must be on {mechanics.shut_exit}, with no creature there."
    for item, count in room.kit.items():
        if count > book.world.stack:
            yield f"its kit has {count} {item}, but at most {book.world.stack} can be held."


def _tile_mistakes(room: Room, book: Rulebook) -> Iterator[str]:
    for tile in room.legend:
        if len(tile.holds) > book.blocks[tile.block].stacks:
            yield f"{tile.block} cannot hold {len(tile.holds)} stacks."
        if tile.input and not book.blocks[tile.block].toggles:
            yield f"{tile.block} cannot be switched, so it cannot be an input."
        if bool(tile.mark) + bool(tile.input) + bool(tile.output) > 1:
            yield "a tile can have only one of a mark, an input and an output."


def _goal_mistakes(room: Room) -> Iterator[str]:
    for condition in room.conditions:
        if condition.at_least is None and condition.at_most is None:
            yield f"a condition on {condition.measure} needs at_least or at_most."
        if condition.at_most is not None and (condition.at_least or 0) > condition.at_most:
            yield f"a condition on {condition.measure} has at_least above at_most."
        if bool(condition.names) == (condition.measure in ("dark", "harm", "ticks")):
            wanted = "takes no names" if condition.names else "needs the names of what it counts"
            yield f"a condition on {condition.measure} {wanted}."
        if condition.mark and all(tile.mark != condition.mark for tile in room.legend):
            yield f"a condition refers to mark {condition.mark}, which no tile has."
        if condition.after_test and not room.test:
            yield "a condition holds after the test, but there is no test."
    if room.night and room.night[0] >= room.night[1]:
        yield "its night must fall before it ends."
    inputs, outputs = ({getattr(t, port) for t in room.legend} for port in ("input", "output"))
    for step in room.test:
        if not (inputs.issuperset(step.inputs) and outputs.issuperset(step.on + step.off)):
            yield "its test uses an input or an output that no tile is."
