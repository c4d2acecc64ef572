"""Build a memory, whose output depends on what its inputs were earlier.

1. A lamp that stays on once its lever has been on: a ring of wire with a repeater in it.
2. Set and reset: a ring with two torches, each of which holds the other.
3. The same in an open hall, with a second output that is the opposite of the first.
4. A gated latch: the output follows one input while the other is on, and holds while it is off.
5. A toggle: the output changes once for each pulse of its input, however long that lasts.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft
from voyager_lite.world.challenges.families._circuit_rooms import (
    cut_niches,
    hall_with_ports,
    numbers,
    ring,
    settling_time,
)
from voyager_lite.world.challenges.families._circuits import (
    NOT,
    TOGGLE,
    Part,
    build_circuit,
    or_gate,
)
from voyager_lite.world.challenges.families._wiring import face_bare_floor, lay
from voyager_lite.world.challenges.moves import COMPASS, goal_of, leave

GROUP = "machines"
#: Two torches that hold each other. a sets x, b resets it, and y is its opposite.
SET_RESET = (
    "aE##x",
    "  v^",
    "bE##y",
)
#: The (gate, data) inputs in level 4. Only one changes at a time, and every such change is there.
GATED_STEPS = "10 00 01 00 10 11 01 00 01 11 10 00 01 11 01 00 10 11 10"


def draw(room: Draft, level: int) -> None:
    rng = room.rng
    inputs = numbers(rng, 1 if level in (1, 5) else 2)
    outputs = numbers(rng, 2 if level == 3 else 1)
    if level <= 2:
        _draw_ring(room, inputs)
    else:
        width = rng.randint(11, 16) if level == 3 else rng.randint(18, 20)
        on_walls = rng.sample(inputs, len(inputs)), rng.sample(outputs, len(outputs))
        hall_with_ports(room, width, rng.randint(10, 16), *on_walls)
        room.kit.update(redstone=128, redstone_torch=12, repeater=18, crossing=8)
    settling = settling_time(room, repeaters=1 if level <= 2 else 10, torches=6)
    if level <= 3:
        _test_set_and_reset(room, inputs, outputs, settling)
    elif level == 4:
        _test_gate(room, inputs, settling)
    else:
        _test_toggle(room, settling)
    room.ticks = [350, 1200, 2400, 3000, 3000][level - 1]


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


def _test_gate(room: Draft, inputs: list[int], settling: int) -> None:
    lights_for, stored = room.rng.choice("01"), ""
    for gate, data in map(tuple, GATED_STEPS.split()):
        stored = data if gate == "1" else stored
        on = sorted(port for port, bit in zip(inputs, (gate, data), strict=True) if bit == "1")
        wanted = {"on" if stored == lights_for else "off": [1]}
        room.test(settling + room.rng.randrange(20), inputs=on, **wanted)


def _test_toggle(room: Draft, settling: int) -> None:
    """It may start in either state, so the test counts changes, after two pulses to settle it."""
    toggles_when_on = room.rng.random() < 0.5
    for inputs in ([1], [], [1], []):
        room.test(settling, inputs=inputs)
    for inputs in 5 * [[1], []]:
        changes = int(bool(inputs) == toggles_when_on)
        room.test(settling + room.rng.randrange(50), inputs=inputs, changes=(changes, changes))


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
    build_circuit(bot, [[memory]], {first.on[0]: "stored", first.off[0]: "opposite"})


def build_gated_latch(bot: BasicBot) -> None:
    """Set is gate AND data, and reset is gate AND NOT data."""
    gate_only = goal_of(bot).test[0]
    gate = gate_only.inputs[0]
    data = 3 - gate
    gates: list[Part] = [
        (or_gate(">", ">", ">"), {"a": gate, "b": data, "x": "set"}),
        (or_gate(">", "E", ">"), {"a": gate, "b": data, "x": "reset"}),
    ]
    memory: Part = (SET_RESET, {"a": "set", "b": "reset", "x": "stored", "y": "opposite"})
    build_circuit(bot, [gates, [memory]], {1: "opposite" if gate_only.on else "stored"})


def build_toggle(bot: BasicBot) -> None:
    if any(step.inputs and step.changes == (1, 1) for step in goal_of(bot).test):
        build_circuit(bot, [[(TOGGLE, {"a": 1, "x": "stored"})]], {1: "stored"})
    else:
        toggle: Part = (TOGGLE, {"a": "negated", "x": "stored"})
        build_circuit(bot, [[(NOT, {"a": 1, "x": "negated"})], [toggle]], {1: "stored"})


SOLUTIONS = (build_holding_ring, build_torch_ring, build_set_reset, build_gated_latch, build_toggle)
