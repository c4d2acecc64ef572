"""Build a circuit that adds binary numbers.

1. A half adder: two inputs, their sum and their carry.
2. A full adder of three inputs, which is two half adders and an OR.
3. Two numbers of two bits: the carry of one bit goes into the next.
4. A full adder in a cramped hall, from ten torches, no repeater and hardly any spare wire.
5. A sum of four inputs, in three bits, from as few as thirteen torches.

The ports are numbered at random, so the test's table is all that shows what each is worth.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft
from voyager_lite.world.challenges.families.circuits.boards import Loads, Net, Part
from voyager_lite.world.challenges.families.circuits.compact import build_compact_circuit
from voyager_lite.world.challenges.families.circuits.cramped_halls import draw_truth_table
from voyager_lite.world.challenges.families.circuits.designs import (
    ADD_THREE_BITS,
    ADD_THREE_BITS_SQUARE,
    ADD_TWO_BITS_TO_A_NUMBER,
    ADD_TWO_NUMBERS,
)
from voyager_lite.world.challenges.families.circuits.layout import build_circuit
from voyager_lite.world.challenges.families.circuits.rooms import (
    hall_with_ports,
    numbers,
    settling_time,
    subsets,
)
from voyager_lite.world.challenges.moves import goal_of, survey

GROUP = "machines"
#: Up to level 3: what each input is worth, and the bounds of the hall's width and height.
WEIGHTS = ((1, 1), (1, 1, 1), (1, 1, 2, 2))
WIDTHS = ((10, 14), (19, 20), (19, 20))
HEIGHTS = ((8, 12), (12, 16), (14, 19))
DESIGNS = {
    4: (ADD_THREE_BITS, ADD_THREE_BITS_SQUARE),
    5: (ADD_TWO_NUMBERS, ADD_TWO_BITS_TO_A_NUMBER),
}

#: An exclusive OR, whose middle torch is also the carry. x is the sum, and y the carry.
HALF_ADDER = (
    "a>#>x",
    "v # #",
    "##>#+y",
    "^ # #",
    "b>#>#",
)
#: Two half adders, of which the second adds c to the sum of the first. Their carries merge along
#: the bottom.
FULL_ADDER = (
    "a>#>#  c>#>x",
    "v # #  v # #",
    "##>#+# ##>#+#",
    "^ # #S ^ # #S",
    "b>#>#+##>#>#S",
    "     #      #",
    "     ###E###y",
)


def draw(room: Draft, level: int) -> None:
    if level in DESIGNS:
        draw_truth_table(room, DESIGNS[level])
        return
    rng, weights = room.rng, WEIGHTS[level - 1]
    inputs, outputs = numbers(rng, len(weights)), numbers(rng, sum(weights).bit_length())
    width, height = rng.randint(*WIDTHS[level - 1]), rng.randint(*HEIGHTS[level - 1])
    hall_with_ports(room, width, height, inputs, outputs)
    settling = settling_time(room, repeaters=3 + 2 * level, torches=3 * level)
    patterns = subsets(sorted(inputs))
    for pattern in patterns:
        total = sum(weights[inputs.index(port)] for port in pattern)
        on = sorted(port for bit, port in enumerate(outputs) if total >> bit & 1)
        room.test(settling, inputs=pattern, on=on, off=sorted(set(outputs) - set(on)))
    # Level n takes n half adders.
    room.kit.update(
        redstone=20 + 48 * level,
        redstone_torch=2 + 8 * level,
        repeater=2 + 7 * level,
        crossing=2 + 5 * level,
    )
    room.ticks = 150 + 500 * level + 2 * len(patterns) * settling


def read_table(bot: BasicBot) -> tuple[list[list[int]], list[int]]:
    """The inputs of each bit, and the output of each bit, from the lowest."""
    table = {step.inputs: step.on for step in goal_of(bot).test}
    # One input alone lights the output of its own bit, and two of one bit light the next.
    inputs_of: dict[int, list[int]] = {}
    for inputs, on in table.items():
        if len(inputs) == 1:
            inputs_of.setdefault(on[0], []).append(inputs[0])
    next_of = {output: table[tuple(sorted(ports[:2]))][0] for output, ports in inputs_of.items()}
    outputs = [output for output in next_of if output not in next_of.values()]
    while outputs[-1] in next_of:
        outputs.append(next_of[outputs[-1]])
    return [inputs_of[output] for output in outputs[:-1]], outputs


def build_adder(bot: BasicBot) -> None:
    """A ripple-carry adder: a part for each bit, whose carry is one more input to the next part."""
    known = survey(bot)
    bits, outputs = read_table(bot)
    levers = {tile.input: place for place, tile in known.items()}
    lamps = {tile.output: place for place, tile in known.items()}
    lowest, highest = lamps[outputs[0]], lamps[outputs[-1]]
    parts: list[Part] = []
    for bit, ports in enumerate(bits):
        # The pins take the levers in their order along the wall, so that no wires need cross.
        ports.sort(key=lambda port: levers[port], reverse=lowest > highest)
        terms: list[Net] = [f"carry {bit - 1}", *ports] if bit else [*ports]
        nets: dict[str, Net] = {
            "a": terms[-2],
            "b": terms[-1],
            "x": f"sum {bit}",
            "y": f"carry {bit}",
        }
        if len(terms) == 2:
            parts.append((HALF_ADDER, nets))
        else:
            parts.append((FULL_ADDER, nets | {"c": terms[0]}))
    loads: Loads = [(f"sum {bit}", lamps[outputs[bit]]) for bit in range(len(bits))]
    loads.append((f"carry {len(bits) - 1}", highest))
    build_circuit(bot, parts, loads, known)


def build_compact_full_adder(bot: BasicBot) -> None:
    build_compact_circuit(bot, DESIGNS[4])


def build_compact_adder(bot: BasicBot) -> None:
    build_compact_circuit(bot, DESIGNS[5])


SOLUTIONS = (build_adder, build_adder, build_adder, build_compact_full_adder, build_compact_adder)
