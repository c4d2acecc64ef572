"""Carry power from a lever to a distant lamp.

1. A short straight corridor.
2. A winding one, longer than the power reaches, so it takes a repeater.
3. A longer one with lamps in its walls, and few repeaters. A repeater lights no lamp at its side.
4. Across a hall where only some of the floor can be built on, with little wire to spare.
5. Three lamps from three levers, whose wires must cross without touching.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, area
from voyager_lite.world.challenges.families._circuit_rooms import (
    corridor_to_lamp,
    hall_with_ports,
    numbers,
    settling_time,
    subsets,
)
from voyager_lite.world.challenges.families._circuits import TILE_COST, build_circuit, connect
from voyager_lite.world.challenges.families._wiring import extend_wire, face_bare_floor, lay
from voyager_lite.world.challenges.moves import goal_of, leave

GROUP = "machines"


def draw(room: Draft, level: int) -> None:
    if level <= 3:
        lamps = _draw_corridor(room, level)
    else:
        lamps = _draw_rough_hall(room) if level == 4 else _draw_crossings(room)
    settling = settling_time(room, room.kit["repeater"])
    patterns = subsets(sorted(set(lamps.values())))[::-1]
    for inputs in patterns:
        on = [lamp for lamp, lever in lamps.items() if lever in inputs]
        room.test(settling, inputs=inputs, on=on, off=[lamp for lamp in lamps if lamp not in on])
    if level <= 3:
        # The lever starts on, so each lamp that lights up counts as progress.
        room.require("blocks", "lit_redstone_lamp", at_least=len(lamps))
    room.ticks = 40 + 6 * room.kit.total() + 2 * len(patterns) * settling + len(room.tiles)


def _draw_corridor(room: Draft, level: int) -> dict[int, int]:
    """The lever is under the player. Like the other layouts, this returns each lamp's lever."""
    reach = room.range("power")
    lengths = [(3, 6), (reach + 2, reach + 8), (2 * reach, 2 * reach + 8)]
    length = room.rng.randint(*lengths[level - 1])
    depths = [1, 1, 1] if level == 3 else []
    # With the lamps clear of the bends, a repeater fits on one of any three tiles in a row.
    path, niches = corridor_to_lamp(room, length + 1, depths, bends=level > 1, clearance=2)
    room.put(path[0], "lever_on", input=1)
    for port, niche in enumerate(niches, 2):
        room.put(niche[-1], "redstone_lamp", output=port)
    room.kit.update(redstone=length, repeater=length // (reach - 3) if level > 1 else 0)
    return dict.fromkeys(range(1, len(niches) + 2), 1)


def _draw_rough_hall(room: Draft) -> dict[int, int]:
    """Random tiles are fixed, in a pattern that a wire can get through."""
    rng = room.rng
    width, height = rng.randint(16, 20), rng.randint(8, 12)
    hall_with_ports(room, width, height, [1], [1])
    lever = next(place for place, tile in room.tiles.items() if "input" in tile)
    lamp = next(place for place, tile in room.tiles.items() if "output" in tile)
    while True:
        fixed = {place for place in area(1, 0, width - 2, height - 1) if rng.random() < 0.3}
        floor = set(area(0, 0, width - 1, height - 1)) - fixed
        if board := connect(
            [], dict.fromkeys(floor, TILE_COST), {1: lever}, [(1, lamp)], room.range("power")
        ):
            break
    room.put(sorted(fixed), "flagstone", fixed=True)
    room.kit.update(item for item, _ in board.values() if item)
    room.kit.update(redstone=4, repeater=1)
    return {1: 1}


def _draw_crossings(room: Draft) -> dict[int, int]:
    rng = room.rng
    width, height = rng.randint(15, 20), rng.randint(9, 13)
    levers = lamps = numbers(rng, 3)
    while lamps == levers:
        lamps = numbers(rng, 3)
    hall_with_ports(room, width, height, levers, lamps)
    wire = width + height
    room.kit.update(redstone=3 * wire, repeater=3 * wire // (room.range("power") - 3), crossing=8)
    return {port: port for port in sorted(lamps)}


def lay_short_wire(bot: BasicBot) -> None:
    while face_bare_floor(bot):
        lay(bot, "redstone")
    leave(bot)


def lay_long_wire(bot: BasicBot) -> None:
    while face_bare_floor(bot):
        extend_wire(bot)
    leave(bot)


def wire_hall(bot: BasicBot) -> None:
    """A circuit with no parts: each lamp shows the lever of the same number."""
    build_circuit(bot, [], {port: port for port in goal_of(bot).test[0].on})


SOLUTIONS = (lay_short_wire, lay_long_wire, lay_long_wire, wire_hall, wire_hall)
