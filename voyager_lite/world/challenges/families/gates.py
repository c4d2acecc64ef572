"""Build the logic function that the test's table shows.

1. NOT: a torch in the wire.
2. NOR: several levers feed one wire, which is their OR, and a torch negates it.
3. AND, of inputs of which some are negated: the table says which levers need a torch.
4. An open hall, and a function of three inputs that takes two gates, which may be exclusive ORs.
5. One that takes three gates, so that an input has to go to two places, across other wires.
"""

from functools import cache
from itertools import combinations, product

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft
from voyager_lite.world.challenges.families._circuit_rooms import (
    corridor_to_lamp,
    hall_with_ports,
    numbers,
    settling_time,
    subsets,
)
from voyager_lite.world.challenges.families._circuits import (
    Drawing,
    Net,
    Part,
    build_circuit,
    or_gate,
    xor_gate,
)
from voyager_lite.world.challenges.families._wiring import (
    face_bare_floor,
    fill_niche,
    lay,
    niches_with_inputs,
)
from voyager_lite.world.challenges.moves import goal_of, leave

GROUP = "machines"
#: A function of three inputs is a truth table in a byte, with a bit for each pattern of inputs.
INPUT_TABLES = {1: 0b10101010, 2: 0b11001100, 3: 0b11110000}
ALWAYS = 0b11111111
#: The columns of parts that compute a function, and the net that has the result.
Circuit = tuple[list[list[Part]], Net]


def draw(room: Draft, level: int) -> None:
    rng = room.rng
    ports = numbers(rng, 1 if level == 1 else rng.randint(2, 3) if level <= 3 else 3)
    patterns = subsets(sorted(ports))
    if level <= 3:
        _draw_corridor(room, level, ports)
        lit = [rng.choice(patterns[1:])] if level == 3 else [[]]
    else:
        hall_with_ports(room, rng.randint(19, 20), rng.randint(15, 20), ports, [1])
        table = rng.choice(_tables(gates=level - 2))
        lit = [inputs for n, inputs in enumerate(patterns) if table >> n & 1]
        room.kit.update(redstone=160, redstone_torch=24, repeater=20, crossing=10)
    settling = settling_time(room, repeaters=0 if level <= 3 else 10, torches=8)
    # Each row comes twice, at uneven times, so that nothing but the function itself will do.
    for inputs in rng.sample(2 * patterns, 2 * len(patterns)):
        wanted = {"on" if inputs in lit else "off": [1]}
        room.test(settling + rng.randrange(8), inputs=inputs, **wanted)
    room.ticks = (60 if level <= 3 else 900) + 5 * len(patterns) * (settling + 4)


def _draw_corridor(room: Draft, level: int, ports: list[int]) -> None:
    length = room.rng.randint(5, 8) if level == 1 else room.rng.randint(9, room.range("power") + 1)
    depths = [2 if level == 3 else 1] * len(ports)
    _, niches = corridor_to_lamp(room, length, depths, bends=level > 1)
    for port, niche in zip(ports, niches, strict=True):
        room.put(niche[-1], "lever", input=port)
    room.kit.update(redstone=length + len(ports), redstone_torch=4 if level == 3 else 1)


@cache
def _tables(gates: int) -> list[int]:
    """The functions that depend on all three inputs, and take so many gates."""
    return [
        table
        for table, (columns, _) in sorted(small_circuits().items())
        if sum(map(len, columns)) == gates
        if all(
            (table & high) >> 2 ** (port - 1) != table & ~high
            for port, high in INPUT_TABLES.items()
        )
    ]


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


def gates_on(first: int, second: int) -> list[tuple[int, Drawing]]:
    """Every gate of two inputs, with the table that it makes of two tables."""
    masks = {"E": 0, ">": ALWAYS}
    ors = [
        (((first ^ masks[a]) | (second ^ masks[b])) ^ masks[x], or_gate(a, b, x))
        for a, b, x in product(masks, repeat=3)
    ]
    return ors + [(first ^ second ^ masks[x], xor_gate(x == ">")) for x in masks]


def small_circuits() -> dict[int, Circuit]:
    """The smallest circuit for each table that can be made with gates at most two deep."""
    circuits: dict[int, Circuit] = {table: ([[]], port) for port, table in INPUT_TABLES.items()}
    for _ in range(2):
        pairs = list(combinations(circuits.items(), 2))
        pairs.sort(key=lambda pair: sum(len(columns[0]) for _, (columns, _) in pair))
        for (first, (first_parts, a)), (second, (second_parts, b)) in pairs:
            earlier = first_parts[0] + second_parts[0]
            for table, drawing in gates_on(first, second):
                if table not in circuits:
                    net = f"table {table}"
                    gate: Part = (drawing, {"a": a, "b": b, "x": net})
                    circuits[table] = ([earlier, [gate]] if earlier else [[gate]], net)
    return circuits


def build_function(bot: BasicBot) -> None:
    rows = {sum(2 ** (port - 1) for port in step.inputs) for step in goal_of(bot).test if step.on}
    columns, result = small_circuits()[sum(2**row for row in rows)]
    build_circuit(bot, columns, {1: result})


SOLUTIONS = (build_nor, build_nor, build_and, build_function, build_function)
