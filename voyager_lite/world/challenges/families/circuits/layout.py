"""Laying out a circuit in a hall and building it, for the reference solutions.

A circuit is made of parts, whose pins are joined by nets. The parts are placed in a column between
the inputs and the outputs, and each net is then routed as a wire, with crossings and repeaters
where it needs them. If that fails, another placement is tried.
"""

import heapq
import random
from collections.abc import Sequence

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Place
from voyager_lite.world.challenges.families.circuits.boards import (
    BUILT,
    CROSSING,
    WIRE,
    Board,
    Loads,
    Net,
    Part,
    Placed,
    bare_floor,
    build,
    measure_reach,
    stamp,
)
from voyager_lite.world.challenges.families.common.grid import beyond, distance
from voyager_lite.world.challenges.moves import (
    COMPASS,
    Known,
    exit_of,
    leave,
    neighbours,
    way_between,
)

#: The tiles of a net that power can be taken from, with the level that each has when it is on.
Taps = dict[Place, int]
#: The places that can be built on, with what a route pays for each.
Costs = dict[Place, int]

#: No part loses more power than this on the way to an output pin, or needs more at an input pin.
PIN_LOSS, PIN_NEED = 3, 2
#: What a route pays for each tile, and in addition for a bend, for a crossing, and for a tile that
#: may be in the way of a pin that has yet to be wired.
TILE_COST, BEND_COST, CROSSING_COST, CROWDING_COST = 4, 1, 12, 16
#: Each round of the layout compares so many random placements, and tries to wire the best quarter.
ROUNDS, PLACEMENTS = 20, 60


def can_cross(board: Board, here: Place, wire: Place) -> bool:
    """Whether a wire runs straight across the way, with space behind it."""
    along = here, beyond(here, wire)
    return all((place in board) == (place not in along) for place in neighbours(wire))


def find_route(
    board: Board, costs: Costs, wires: set[Place], taps: list[Place], load: Place
) -> list[Place] | None:
    """The cheapest route from a tap to a load, by A* search. It keeps to the tiles that have
    `costs`, and touches nothing else on the board, except for the `wires` that it crosses."""
    queue, seen = sorted((TILE_COST * distance(tap, load), 0, [tap]) for tap in taps), set()
    while queue:
        _, cost, route = heapq.heappop(queue)
        here, before = route[-1], route[-2] if len(route) > 1 else route[-1]
        if here == load:
            return route
        touches_itself = not set(neighbours(here)).isdisjoint(route[:-2])
        if (before, here) in seen or touches_itself:
            continue
        seen.add((before, here))
        ahead = beyond(before, here)
        options = [place for place in neighbours(here) if place != before]
        touched = [place for place in options if place in board]
        if here != before and here in board:
            options = [ahead]
        elif here != before and touched:
            options = touched if len(touched) == 1 else []
        for there in options:
            total = cost + costs.get(there, TILE_COST) + (BEND_COST if there != ahead else 0)
            if there in wires and can_cross(board, here, there):
                total += CROSSING_COST
            elif there != load and (there in board or there not in costs):
                continue
            estimate = total + TILE_COST * distance(there, load)
            heapq.heappush(queue, (estimate, total, [*route, there]))
    return None


def add_wire(board: Board, route: list[Place], taps: Taps, reach: int) -> bool:
    """Put a route on the board, and add its tiles to its net's taps. Each repeater goes on the last
    straight tile that the power gets to. False if there is no such tile."""
    ways = [way_between(route[n], route[n + 1]) for n in range(len(route) - 1)]
    straight = [n for n in range(1, len(ways)) if ways[n - 1] == ways[n] and route[n] not in board]
    level = taps[route[0]]
    for n in range(1, len(ways)):
        falls_short = level - (len(route) - n) < PIN_NEED
        if falls_short and n in straight and not any(n < m < n + level for m in straight):
            board[route[n]] = ("repeater", ways[n])
            level = reach + 1
        elif level <= 1:
            return False
        else:
            level -= 1
            board[route[n]] = CROSSING if route[n] in board else WIRE
            taps[route[n]] = level
    return level > PIN_NEED


def route_nets(
    board: Board, floor: Costs, sources: dict[Net, Taps], loads: Loads, reach: int
) -> bool:
    """Wire each load to its net. False if one of them cannot be reached."""
    parts = set(board)
    for n, (net, load) in enumerate(loads):
        costs = dict(floor)
        for later_net, later_load in loads[n + 1 :]:
            for pin in (later_load, next(iter(sources[later_net]))):
                near = {other for place in neighbours(pin) for other in neighbours(place)}
                costs.update(
                    {place: floor[place] + CROWDING_COST for place in near if place in floor}
                )
        wires = {place for place in board if place not in parts and board[place] == WIRE}
        taps = sources[net]
        strong = [place for place in taps if taps[place] > PIN_NEED and board[place] != CROSSING]
        route = find_route(board, costs, wires, strong, load)
        if route is None or not add_wire(board, route, taps, reach):
            return False
    return True


def space_evenly(sizes: list[int], span: list[int], margin: float, rng: random.Random) -> list[int]:
    """Where things of some sizes start, when spaced about evenly over a span. The space at each end
    is `margin` times that between two of them."""
    low, high = min(span), max(span) + 1
    gap = (high - low - sum(sizes)) / (len(sizes) - 1 + 2 * margin)
    starts = [low + gap * (n + margin) + sum(sizes[:n]) for n in range(len(sizes))]
    return [round(start + rng.uniform(-gap, gap) / 3) for start in starts]


def place_parts(
    parts: Sequence[Part], floor: set[Place], east: Place, rng: random.Random
) -> list[Placed]:
    """A random column of parts on a rectangular floor. It, and each part, may be mirrored."""
    south = rng.choice([(east[1], -east[0]), (-east[1], east[0])])
    corners = [min(floor), max(floor)]
    across = [x * east[0] + y * east[1] for x, y in corners]
    down = [x * south[0] + y * south[1] for x, y in corners]
    width = max(len(row) for drawing, _ in parts for row in drawing)
    (left,) = space_evenly([width], across, 1, rng)
    tops = space_evenly([len(drawing) for drawing, _ in parts], down, 0.5, rng)
    placed = []
    for part, top in zip(parts, tops, strict=True):
        flip = rng.choice([1, -1])
        first = top if flip == 1 else top + len(part[0]) - 1
        corner = (left * east[0] + first * south[0], left * east[1] + first * south[1])
        placed.append(stamp(part, corner, east, (flip * south[0], flip * south[1])))
    return placed


def connect(
    placed: list[Placed], floor: Costs, levers: dict[Net, Place], outputs: Loads, reach: int
) -> Board | None:
    """The parts with all their wires. None if the parts touch, or if the wires do not fit."""
    board: Board = dict.fromkeys([*levers.values(), *(place for _, place in outputs)], BUILT)
    sources = {net: {place: reach + 1} for net, place in levers.items()}
    loads: Loads = []
    for pieces, pins_out, pins_in in placed:
        around = {other for place in pieces for other in neighbours(place)}
        if not pieces.keys() <= floor.keys() or not around.isdisjoint(board):
            return None
        board.update(pieces)
        sources.update({net: {place: reach - PIN_LOSS} for net, place in pins_out.items()})
        loads += pins_in
    return board if route_nets(board, floor, sources, loads + outputs, reach) else None


def lay_out(
    parts: Sequence[Part],
    floor: set[Place],
    east: Place,
    levers: dict[Net, Place],
    outputs: Loads,
    reach: int,
) -> Board:
    """Try random placements, those with the shortest nets first, until one can be connected."""

    def length(placed: list[Placed]) -> int:
        starts = levers | {net: place for _, pins, _ in placed for net, place in pins.items()}
        loads = outputs + [load for _, _, pins in placed for load in pins]
        return sum(distance(starts[net], place) for net, place in loads)

    rng = random.Random(0)
    for failed_rounds in range(ROUNDS):
        placements = [place_parts(parts, floor, east, rng) for _ in range(PLACEMENTS)]
        for placed in sorted(placements, key=length)[: PLACEMENTS // 4]:
            # Each wire is in the way of later ones, so vary their order, and then their routes too.
            rng.shuffle(placed)
            costs = {place: TILE_COST + rng.randint(0, failed_rounds) for place in sorted(floor)}
            if board := connect(placed, costs, levers, rng.sample(outputs, len(outputs)), reach):
                return board
    raise ValueError("the circuit does not fit")


def build_circuit(bot: BasicBot, parts: Sequence[Part], outputs: Loads, known: Known) -> None:
    """Build a circuit from a hall's levers to `outputs`, and leave by the exit at the far end."""
    door = exit_of(bot)
    inside = next(place for place in neighbours(door) if place in known and known[place].free)
    east = COMPASS[way_between(inside, door)]
    levers: dict[Net, Place] = {tile.input: place for place, tile in known.items() if tile.input}
    reach = measure_reach(bot, levers[1], known)
    build(bot, lay_out(parts, bare_floor(known), east, levers, outputs, reach), known)
    leave(bot, known)


def lamp_loads(known: Known, nets: dict[int, Net]) -> Loads:
    """The lamps of a hall, given the net that each numbered output is to show."""
    return [(nets[tile.output], place) for place, tile in known.items() if tile.output]
