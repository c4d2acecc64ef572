"""The rooms of levels 4 and 5 of the circuit families: a cramped hall, and no part to spare.

A hall is drawn around one of the designs in `designs.py`, so a circuit is sure to fit. The test
judges only what the lamps do, and any other circuit that the kit can make will pass as well.
"""

from collections.abc import Iterable
from itertools import combinations

from voyager_lite.world.challenges.draft import Draft, Place, area, beside
from voyager_lite.world.challenges.families.circuits.boards import Board, Drawing
from voyager_lite.world.challenges.families.circuits.compact import (
    INPUT_PINS,
    OUTPUT_PINS,
    Pins,
    State,
    leads,
    longest_leads,
    netlist_of,
    parts_in,
    pieces_of,
    simulate,
)
from voyager_lite.world.challenges.families.circuits.rooms import numbers
from voyager_lite.world.challenges.families.common.grid import distance

#: The widest margin between the design and a wall, and the share of it that cannot be built on.
WIDEST_MARGIN, ROUGH_SHARE = 2, 0.3
#: The most wire between a pin and its port, and the wire in the kit that the design does not need.
LONGEST_LEAD, SPARE_WIRE = 3, 1
#: The number of the port that each pin is meant for.
Ports = dict[str, int]


def cramped_hall(room: Draft, design: Drawing) -> Ports:
    """Draw a hall with levers and lamps on all sides. Set its kit, and the ticks for building."""
    rng = room.rng
    pieces, pins = pieces_of(design)
    width, height = max(map(len, design)), len(design)
    left, top, right, bottom = (rng.randint(1, WIDEST_MARGIN) for _ in range(4))
    floor = area(-left, -top, width - 1 + right, height - 1 + bottom)
    walls = sorted({other for place in floor for other in beside(place)} - set(floor))
    longest = longest_leads(design, room.range("power"))
    while not (wired := _wire_to_walls(room, pieces, pins, longest, set(floor), walls)):
        pass
    board, places = wired
    room.put(floor)
    margin = sorted(set(floor) - set(area(0, 0, width - 1, height - 1)) - set(board))
    room.put(rng.sample(margin, round(ROUGH_SHARE * len(margin))), "flagstone", fixed=True)
    ports: Ports = {}
    for letters, block, role in (
        (INPUT_PINS, "lever", "input"),
        (OUTPUT_PINS, "redstone_lamp", "output"),
    ):
        used = [pin for pin in pins if pin in letters]
        for pin, number in zip(used, numbers(rng, len(used)), strict=True):
            room.put(places[pin], block, **{role: number})
            ports[pin] = number
    room.start(rng.choice([place for place in floor if place[0] == -left]))
    room.exit(rng.choice([p for p in walls if p[0] == width + right and p not in room.tiles]))
    room.kit.update(parts_in(board), redstone=SPARE_WIRE)
    room.ticks = 200 + 6 * len(board)
    return ports


def _wire_to_walls(
    room: Draft,
    board: Board,
    pins: Pins,
    longest: dict[str, int],
    floor: set[Place],
    walls: list[Place],
) -> tuple[Board, Pins] | None:
    """Add a random lead at each pin, and tell where each ends. None if they shut a pin in."""
    ends = {}
    for pin in room.rng.sample(list(pins), len(pins)):
        most = min(longest[pin], LONGEST_LEAD)
        near = [wall for wall in walls if distance(pins[pin], wall) - 1 <= most]
        room.rng.shuffle(near)
        for wall in near:
            if options := list(leads(board, floor, pins[pin], wall)):
                board, ends[pin] = board | room.rng.choice(options), wall
                break
        else:
            return None
    return board, ends


def settling_ticks(room: Draft) -> int:
    """Time for a change to get through every torch of the kit in turn, and to a lamp."""
    return 6 + room.kit["redstone_torch"] * room.delay("torch_off")


def add_step(room: Draft, ticks: int, **step: object) -> None:
    """Add a step to the test, and the time that it takes."""
    room.test(ticks, **step)
    room.ticks += ticks + 1


def add_steps_like(
    room: Draft, design: Drawing, ports: Ports, patterns: Iterable[Iterable[str]], unread: int = 0
) -> None:
    """Test that the lamps do what a design's outputs do, for patterns of input pins that are on.

    The lamps are not read in the first `unread` steps, which put a memory in a known state.
    """
    netlist, lit = netlist_of(design), State()
    for n, pattern in enumerate(patterns):
        ticks = settling_ticks(room) + room.rng.randrange(3)
        lit, shown, _ = simulate(netlist, lit, set(pattern), ticks)
        read = [pin for pin in OUTPUT_PINS if pin in ports and n >= unread]
        add_step(
            room,
            ticks,
            inputs=sorted(ports[pin] for pin in pattern),
            on=sorted(ports[pin] for pin in read if pin in shown),
            off=sorted(ports[pin] for pin in read if pin not in shown),
        )


def draw_truth_table(room: Draft, designs: tuple[Drawing, ...]) -> None:
    """A hall for one of some designs that have no memory. The test has every pattern of inputs."""
    design = room.rng.choice(designs)
    ports = cramped_hall(room, design)
    inputs = [pin for pin in INPUT_PINS if pin in ports]
    patterns = [on for count in range(len(inputs) + 1) for on in combinations(inputs, count)]
    add_steps_like(room, design, ports, room.rng.sample(patterns, len(patterns)))
