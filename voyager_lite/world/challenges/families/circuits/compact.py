"""Fitting a compact circuit into a cramped hall, for the reference solutions.

The circuit is one of some known designs, made of torches, wire and crossings. It is tried in every
place and orientation, with a lead of wire from each of its pins to a port. A model of the circuit
tells which ways of connecting it would pass the room's test.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import product

from voyager_lite.records.rooms import TestStep
from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Place
from voyager_lite.world.challenges.families.circuits.boards import (
    CROSSING,
    WIRE,
    Board,
    Drawing,
    bare_floor,
    build,
    measure_reach,
    stamp,
)
from voyager_lite.world.challenges.families.common.grid import distance
from voyager_lite.world.challenges.moves import COMPASS, Known, goal_of, leave, neighbours, survey

INPUT_PINS, OUTPUT_PINS = "abcde", "xyzw"
#: The place of each pin, by its letter.
Pins = dict[str, Place]
#: A torch is known by its place, and a pin by its letter.
Node = Place | str
#: For each torch and each output pin, the torches and input pins that give it power.
Netlist = dict[Node, set[Node]]
#: The torches that are lit.
State = frozenset[Node]


def pieces_of(design: Drawing, east: Place = (1, 0), south: Place = (0, 1)) -> tuple[Board, Pins]:
    """A design's pieces and pins, in the orientation that `stamp` gives it."""
    pieces, outputs, inputs = stamp(
        (design, {pin: pin for pin in INPUT_PINS + OUTPUT_PINS}), (0, 0), east, south
    )
    return pieces, {str(pin): place for pin, place in sorted([*inputs, *outputs.items()])}


def upstream(board: Board, place: Place, steps: Collection[Place]) -> dict[Place, int]:
    """The wire and torches whose power gets to a place from some of its sides, with distances."""
    found, queue = {place: 0}, [(place, step) for step in steps]
    for here, (dx, dy) in queue:
        there = (here[0] + dx, here[1] + dy)
        while board.get(there) == CROSSING:
            there = (there[0] + dx, there[1] + dy)
        if there in board and there not in found:
            facing = board[there][1]
            if facing is None:
                queue += [(there, step) for step in COMPASS.values()]
            # A torch gives no power to the tile behind it.
            if facing is None or COMPASS[facing] != (dx, dy):
                found[there] = found[here] + 1
    return found


def netlist_of(design: Drawing) -> Netlist:
    board, pins = pieces_of(design)
    torches = {place: COMPASS[facing] for place, (_, facing) in board.items() if facing}
    sources: dict[Place, Node] = {place: place for place in torches}
    sources.update({place: pin for pin, place in pins.items() if pin in INPUT_PINS})

    def feeding(place: Place, steps: Collection[Place]) -> set[Node]:
        return {sources[p] for p in upstream(board, place, steps) if p in sources and p != place}

    netlist: Netlist = {place: feeding(place, [(-dx, -dy)]) for place, (dx, dy) in torches.items()}
    netlist.update(
        {pin: feeding(pins[pin], COMPASS.values()) for pin in pins if pin in OUTPUT_PINS}
    )
    return netlist


def simulate(
    netlist: Netlist, lit: State, inputs: Collection[str], ticks: int
) -> tuple[State, set[str], int]:
    """Let time pass with some input pins on. Returns the torches that are then lit, the output pins
    that are on, and how often those changed."""
    outputs = [pin for pin in OUTPUT_PINS if pin in netlist]
    torches = [node for node in netlist if node not in outputs]
    shown: list[set[str]] = []
    for tick in range(ticks + 1):
        live = lit.union(inputs)
        on = {pin for pin in outputs if not netlist[pin].isdisjoint(live)}
        if not shown or on != shown[-1]:
            shown.append(on)
        after = frozenset(torch for torch in torches if netlist[torch].isdisjoint(live))
        if after == lit or tick == ticks:
            break
        lit = after
    return lit, on, len(shown) - 1


def would_pass(netlist: Netlist, ports: dict[str, int], test: Sequence[TestStep]) -> bool:
    """Whether a circuit passes a test, with each of its pins on a numbered port."""
    lit: State = frozenset()
    for step in test:
        inputs = [pin for pin in ports if pin in INPUT_PINS and ports[pin] in step.inputs]
        lit, outputs, changes = simulate(netlist, lit, inputs, step.ticks)
        on = {ports[pin] for pin in outputs}
        if not on.issuperset(step.on) or not on.isdisjoint(step.off):
            return False
        if step.changes and not step.changes[0] <= changes <= step.changes[1]:
            return False
    return True


def longest_leads(design: Drawing, reach: int) -> dict[str, int]:
    """How much wire can be added at each pin, for the power to get from end to end."""
    board, pins = pieces_of(design)
    longest = {}
    for pin, place in pins.items():
        net = upstream(board, place, COMPASS.values())
        longest[pin] = reach - 1 - max(steps for p, steps in net.items() if board[p] == WIRE)
    return longest


def leads(board: Board, floor: set[Place], start: Place, port: Place) -> Iterator[Board]:
    """Every wire from a piece to a port that makes no detour, and touches no other piece."""
    if distance(start, port) == 1:
        yield {}
    for place in neighbours(start):
        is_nearer = distance(place, port) < distance(start, port)
        is_clear = all(other == start or other not in board for other in neighbours(place))
        if is_nearer and is_clear and place in floor and place not in board:
            for rest in leads(board, floor, place, port):
                yield {place: WIRE, **rest}


def with_leads(board: Board, floor: set[Place], ends: list[tuple[Place, Place]]) -> Board | None:
    """A board with a lead from each of some pins to its port. None if they do not all fit."""
    if not ends:
        return board
    for lead in leads(board, floor, *ends[0]):
        if wired := with_leads(board | lead, floor, ends[1:]):
            return wired
    return None


def placements(design: Drawing, floor: set[Place]) -> Iterator[tuple[Board, Pins]]:
    """A design in every place and orientation in which it fits on some floor."""
    for east, south in product(COMPASS.values(), repeat=2):
        if east[0] * south[0] + east[1] * south[1] == 0:
            pieces, pins = pieces_of(design, east, south)
            first = min(pieces)
            for x, y in sorted(floor):
                dx, dy = x - first[0], y - first[1]
                if all((px + dx, py + dy) in floor for px, py in pieces):
                    yield (
                        {(px + dx, py + dy): piece for (px, py), piece in pieces.items()},
                        {pin: (px + dx, py + dy) for pin, (px, py) in pins.items()},
                    )


def working_boards(
    design: Drawing, known: Known, test: Sequence[TestStep], reach: int
) -> Iterator[Board]:
    """The ways to place and connect a design in a hall so that it passes the test."""
    floor, netlist, longest = bare_floor(known), netlist_of(design), longest_leads(design, reach)
    levers = {place: tile.input for place, tile in known.items() if tile.input}
    lamps = {place: tile.output for place, tile in known.items() if tile.output}
    numbers = levers | lamps
    if len(longest) != len(numbers):
        return
    for board, pins in placements(design, floor):
        choices = [
            [
                port
                for port in (levers if pin in INPUT_PINS else lamps)
                if distance(place, port) - 1 <= longest[pin]
                if with_leads(board, floor, [(place, port)])
            ]
            for pin, place in pins.items()
        ]
        for ports in product(*choices):
            numbered = {pin: numbers[port] for pin, port in zip(pins, ports, strict=True)}
            if len(set(ports)) == len(ports) and would_pass(netlist, numbered, test):
                ends = list(zip(pins.values(), ports, strict=True))
                if wired := with_leads(board, floor, ends):
                    yield wired


def parts_in(board: Board) -> Counter[str]:
    return Counter(item for item, _ in board.values())


def build_compact_circuit(bot: BasicBot, designs: Collection[Drawing]) -> None:
    """Pass a cramped hall's test with the smallest board that there are parts for."""
    known, test, held = survey(bot), goal_of(bot).test, Counter(bot.inventory())
    reach = measure_reach(bot, next(place for place in known if known[place].input), known)
    boards = [board for design in designs for board in working_boards(design, known, test, reach)]
    affordable = [board for board in boards if parts_in(board) <= held]
    if not affordable:
        raise ValueError("no design fits the hall, the kit and the test")
    build(bot, min(affordable, key=len), known)
    leave(bot, known)
