"""Carry power from levers to their lamps.

1. A short straight corridor.
2. A winding one, longer than the power reaches, so it takes a repeater.
3. A longer one with lamps in its walls, and few repeaters. A repeater lights no lamp at its side.
4. Three lamps from three levers, whose wires all cross, with no crossing in the kit. The signals
   have to get past each other by logic, in a cramped hall and with no torch to spare.
5. The same with four levers, two of whose signals have to get past the other two.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft
from voyager_lite.world.challenges.families.circuits.compact import build_compact_circuit
from voyager_lite.world.challenges.families.circuits.cramped_halls import draw_truth_table
from voyager_lite.world.challenges.families.circuits.designs import (
    FOUR_CROSSOVERS,
    THREE_CROSSOVERS,
    THREE_CROSSOVERS_WIDE,
)
from voyager_lite.world.challenges.families.circuits.rooms import corridor_to_lamp, settling_time
from voyager_lite.world.challenges.families.circuits.wiring import extend_wire, face_bare_floor, lay
from voyager_lite.world.challenges.moves import leave

GROUP = "machines"
DESIGNS = {4: (THREE_CROSSOVERS, THREE_CROSSOVERS_WIDE), 5: (FOUR_CROSSOVERS,)}


def draw(room: Draft, level: int) -> None:
    if level in DESIGNS:
        draw_truth_table(room, DESIGNS[level])
        return
    lamps = _draw_corridor(room, level)
    settling = settling_time(room, room.kit["repeater"])
    room.test(settling, inputs=[1], on=lamps)
    room.test(settling, off=lamps)
    # The lever starts on, so each lamp that lights up counts as progress.
    room.require("blocks", "lit_redstone_lamp", at_least=len(lamps))
    room.ticks = 40 + 6 * room.kit.total() + 4 * settling + len(room.tiles)


def _draw_corridor(room: Draft, level: int) -> list[int]:
    """The lever is under the player. Returns the numbers of the lamps."""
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
    return list(range(1, len(niches) + 2))


def lay_short_wire(bot: BasicBot) -> None:
    while face_bare_floor(bot):
        lay(bot, "redstone")
    leave(bot)


def lay_long_wire(bot: BasicBot) -> None:
    while face_bare_floor(bot):
        extend_wire(bot)
    leave(bot)


def cross_three_wires(bot: BasicBot) -> None:
    build_compact_circuit(bot, DESIGNS[4])


def cross_four_wires(bot: BasicBot) -> None:
    build_compact_circuit(bot, DESIGNS[5])


SOLUTIONS = (lay_short_wire, lay_long_wire, lay_long_wire, cross_three_wires, cross_four_wires)
