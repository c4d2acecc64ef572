"""Build a memory, whose output depends on what its inputs were earlier.

1. A lamp that stays on once its lever has been on: a ring of wire with a repeater in it.
2. Set and reset: a ring with two torches, each of which holds the other.
3. The same in an open hall, with a second output that is the opposite of the first.
4. One of several kinds of flip-flop, in a cramped hall and with only the parts for a very compact
   circuit. The test is all that shows which kind it is.
5. The same with two stored bits: a shift register, or a memory with an address.
"""

from collections import Counter

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft
from voyager_lite.world.challenges.families.circuits.boards import Drawing, Part
from voyager_lite.world.challenges.families.circuits.compact import (
    INPUT_PINS,
    State,
    build_compact_circuit,
    netlist_of,
    simulate,
)
from voyager_lite.world.challenges.families.circuits.cramped_halls import (
    add_steps_like,
    cramped_hall,
    settling_ticks,
)
from voyager_lite.world.challenges.families.circuits.designs import (
    DUAL_EDGE_FLIP_FLOP,
    FLIP_FLOP_WITH_ENABLE,
    JK_FLIP_FLOP,
    SHIFT_REGISTER,
    TOGGLE_WITH_RESET,
    TWO_BIT_MEMORY,
)
from voyager_lite.world.challenges.families.circuits.layout import build_circuit, lamp_loads
from voyager_lite.world.challenges.families.circuits.rooms import (
    cut_niches,
    hall_with_ports,
    numbers,
    ring,
    settling_time,
)
from voyager_lite.world.challenges.families.circuits.wiring import face_bare_floor, lay
from voyager_lite.world.challenges.moves import COMPASS, goal_of, leave, survey

GROUP = "machines"
#: Two torches that hold each other. a sets x, b resets it, and y is its opposite.
SET_RESET = (
    "aE##x",
    "  v^",
    "bE##y",
)
#: Each design has the input pins that are on in the first steps of its test. Whatever state it was
#: built in, these leave it in one that is known.
DESIGNS: dict[int, dict[Drawing, tuple[str, ...]]] = {
    4: {
        TOGGLE_WITH_RESET: ("b",),
        DUAL_EDGE_FLIP_FLOP: ("", "a"),
        FLIP_FLOP_WITH_ENABLE: ("", "c", "ac"),
        JK_FLIP_FLOP: ("", "c", "ac"),
    },
    5: {SHIFT_REGISTER: ("", "a", "", "a"), TWO_BIT_MEMORY: ("a", "ac")},
}
#: How many steps their test has.
TEST_STEPS = 44


def draw(room: Draft, level: int) -> None:
    if level in DESIGNS:
        _draw_memory(room, level)
        return
    rng = room.rng
    inputs = numbers(rng, 1 if level == 1 else 2)
    outputs = numbers(rng, 2 if level == 3 else 1)
    if level <= 2:
        _draw_ring(room, inputs)
    else:
        width = rng.randint(11, 16)
        on_walls = rng.sample(inputs, len(inputs)), rng.sample(outputs, len(outputs))
        hall_with_ports(room, width, rng.randint(10, 16), *on_walls)
        room.kit.update(redstone=128, redstone_torch=12, repeater=18, crossing=8)
    settling = settling_time(room, repeaters=1 if level <= 2 else 10, torches=6)
    _test_set_and_reset(room, inputs, outputs, settling)
    room.ticks = [350, 1200, 2400][level - 1]


def _draw_ring(room: Draft, inputs: list[int]) -> None:
    """With two levers, each has half of the ring, and the lamp is on the first one's half."""
    rng, reach, niches = room.rng, room.range("power"), None
    while not niches:
        if len(inputs) == 1:
            path, filled = ring(rng, 8, reach + 1)
            openings = [path[2:], path[2:]]
        else:
            path, filled = ring(rng, 12, 2 * reach)
            half = len(path) // 2
            first = rng.randrange(1, half) + rng.choice([0, half])
            own_half = [path[first - n] for n in range(1, half - 1)]
            openings = [own_half, [path[first]], [path[first - half]]]
        niches = cut_niches(rng, filled, [(places, 1) for places in [*openings, path]])
    lamp, *levers, door = (niche[-1] for niche in niches)
    room.put(path)
    room.put(lamp, "redstone_lamp", output=1)
    for port, lever in zip(inputs, levers, strict=True):
        room.put(lever, "lever", input=port)
    room.start(path[0])
    room.exit(door)
    room.kit["redstone"] = len(path)
    room.kit.update({"repeater": 1} if len(inputs) == 1 else {"redstone_torch": 2})


def _test_set_and_reset(room: Draft, inputs: list[int], outputs: list[int], settling: int) -> None:
    """The first input sets the first output. A second input resets it."""
    rng = room.rng
    if len(inputs) == 1:
        room.test(settling + rng.randrange(20), off=outputs)
        presses = inputs
    else:
        presses = [*inputs, *rng.sample(2 * inputs, 4)]
    for port in presses:
        on, off = (outputs[:1], outputs[1:]) if port == inputs[0] else (outputs[1:], outputs[:1])
        room.test(settling, inputs=[port], on=on, off=off)
        room.test(settling + rng.randint(20, 50), on=on, off=off, changes=(0, 0))


def _draw_memory(room: Draft, level: int) -> None:
    """Each step of the test switches one input: the one tried least often in the present state."""
    design, opening = room.rng.choice(list(DESIGNS[level].items()))
    ports = cramped_hall(room, design)
    inputs = [pin for pin in INPUT_PINS if pin in ports]
    netlist, lit = netlist_of(design), State()
    patterns = [set(pattern) for pattern in opening]
    tried = Counter[tuple[State, str]]()
    for n in range(TEST_STEPS - 1):
        lit, _, _ = simulate(netlist, lit, patterns[n], settling_ticks(room))
        if n + 1 == len(patterns):
            _, _, pin = min((tried[lit, pin], room.rng.random(), pin) for pin in inputs)
            tried[lit, pin] += 1
            patterns.append(patterns[n] ^ {pin})
    add_steps_like(room, design, ports, patterns, unread=len(opening) - 1)


def build_holding_ring(bot: BasicBot) -> None:
    """The repeater's output comes round to its own input."""
    lay(bot, "repeater")
    while face_bare_floor(bot):
        lay(bot, "redstone")
    leave(bot)


def build_torch_ring(bot: BasicBot) -> None:
    """A torch comes just after each lever."""
    while face_bare_floor(bot):
        at_lever = any(bot.look(way).input for way in COMPASS)
        lay(bot, "redstone_torch" if at_lever else "redstone")
    leave(bot)


def build_set_reset(bot: BasicBot) -> None:
    first, _, second = goal_of(bot).test[:3]
    sets, resets = first.inputs[0], second.inputs[0]
    memory: Part = (SET_RESET, {"a": sets, "b": resets, "x": "stored", "y": "opposite"})
    known = survey(bot)
    outputs = lamp_loads(known, {first.on[0]: "stored", first.off[0]: "opposite"})
    build_circuit(bot, [memory], outputs, known)


def build_flip_flop(bot: BasicBot) -> None:
    build_compact_circuit(bot, DESIGNS[4])


def build_two_bit_memory(bot: BasicBot) -> None:
    build_compact_circuit(bot, DESIGNS[5])


SOLUTIONS = (
    build_holding_ring,
    build_torch_ring,
    build_set_reset,
    build_flip_flop,
    build_two_bit_memory,
)
