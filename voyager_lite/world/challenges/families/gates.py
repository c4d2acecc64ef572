"""Build the logic function that the test's table shows.

1. NOT: a torch in the wire.
2. NOR: several levers feed one wire, which is their OR, and a torch negates it.
3. AND, of inputs of which some are negated: the table says which levers need a torch.
4. A function of four inputs, in a cramped hall, with only the parts for a very compact circuit.
5. The same with five inputs.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft
from voyager_lite.world.challenges.families.circuits.compact import build_compact_circuit
from voyager_lite.world.challenges.families.circuits.cramped_halls import draw_truth_table
from voyager_lite.world.challenges.families.circuits.designs import (
    EXACTLY_ONE,
    EXACTLY_THREE,
    IS_GREATER,
    IS_PRIME,
    XOR_OF_ANDS,
)
from voyager_lite.world.challenges.families.circuits.rooms import (
    corridor_to_lamp,
    numbers,
    settling_time,
    subsets,
)
from voyager_lite.world.challenges.families.circuits.wiring import (
    face_bare_floor,
    fill_niche,
    lay,
    niches_with_inputs,
)
from voyager_lite.world.challenges.moves import goal_of, leave

GROUP = "machines"
DESIGNS = {4: (IS_PRIME, EXACTLY_ONE, EXACTLY_THREE), 5: (IS_GREATER, XOR_OF_ANDS)}


def draw(room: Draft, level: int) -> None:
    if level in DESIGNS:
        draw_truth_table(room, DESIGNS[level])
        return
    rng = room.rng
    ports = numbers(rng, 1 if level == 1 else rng.randint(2, 3))
    patterns = subsets(sorted(ports))
    _draw_corridor(room, level, ports)
    lit = [rng.choice(patterns[1:])] if level == 3 else [[]]
    settling = settling_time(room, repeaters=0, torches=8)
    # Each row comes twice, at uneven times, so that nothing but the function itself will do.
    for inputs in rng.sample(2 * patterns, 2 * len(patterns)):
        wanted = {"on" if inputs in lit else "off": [1]}
        room.test(settling + rng.randrange(8), inputs=inputs, **wanted)
    room.ticks = 60 + 5 * len(patterns) * (settling + 4)


def _draw_corridor(room: Draft, level: int, ports: list[int]) -> None:
    length = room.rng.randint(5, 8) if level == 1 else room.rng.randint(9, room.range("power") + 1)
    depths = [2 if level == 3 else 1] * len(ports)
    _, niches = corridor_to_lamp(room, length, depths, bends=level > 1)
    for port, niche in zip(ports, niches, strict=True):
        room.put(niche[-1], "lever", input=port)
    room.kit.update(redstone=length + len(ports), redstone_torch=4 if level == 3 else 1)


def lay_toward_lamp(bot: BasicBot) -> None:
    """Wire, but for a torch in front of the lamp."""
    lay(bot, "redstone_torch" if bot.look("ahead", 2).output else "redstone")


def build_nor(bot: BasicBot) -> None:
    """With one input, this is NOT."""
    while face_bare_floor(bot):
        lay_toward_lamp(bot)
    leave(bot)


def build_and(bot: BasicBot) -> None:
    """A NOR, in which each input that must be on is negated first."""
    must_be_on = next(step.inputs for step in goal_of(bot).test if step.on)
    while face_bare_floor(bot):
        lay_toward_lamp(bot)
        for way in niches_with_inputs(bot):
            negated = bot.look(way, 2).input in must_be_on
            fill_niche(bot, way, "redstone_torch" if negated else "redstone", "back")
    leave(bot)


def build_function_of_four(bot: BasicBot) -> None:
    build_compact_circuit(bot, DESIGNS[4])


def build_function_of_five(bot: BasicBot) -> None:
    build_compact_circuit(bot, DESIGNS[5])


SOLUTIONS = (build_nor, build_nor, build_and, build_function_of_four, build_function_of_five)
