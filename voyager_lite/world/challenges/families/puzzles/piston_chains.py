"""Planning a chain reaction of pistons, for `piston`.

A link is a piston with a redstone torch ahead of it. It pushes the torch one tile on, where that
powers the next pistons a tick later. So a signal needs no wire, and goes three tiles for each link.
"""

import heapq
import random

from voyager_lite.world.challenges.draft import Place

#: A place, and a direction as a step.
Pose = tuple[Place, Place]
#: The item to set down on each tile, and the direction that it faces.
Parts = dict[Place, tuple[str, Place]]
#: A piston to fire, and the least ticks by which it must follow the one before.
Trigger = tuple[Place, int]
#: The floor, its tiles that must be left bare, the lever, and each block's start and target.
Hall = tuple[set[Place], set[Place], Pose, list[tuple[Place, Place]]]

#: A search for one chain gives up after so many steps, as a new try is then quicker.
MOST_STEPS = 120
#: The parts that push a block at (0, 0) three tiles along the x axis. A piston has to be right
#: behind the block, so each of the first two gets only a pulse: a torch is pushed in beside it, and
#: at once pushed aside. When it has drawn back, the next is pushed into the block's old place.
STRAIGHT_PUSH = (
    (-4, 0, "piston", "ahead"),
    (-3, 0, "redstone_torch", "ahead"),
    (-2, 1, "piston", "back"),
    (-1, 0, "piston", "ahead"),
    (0, -2, "piston", "across"),
    (0, -1, "piston", "ahead"),
    (0, 3, "piston", "back"),
    (0, 2, "redstone_torch", "back"),
    (-1, 1, "piston", "ahead"),
    (1, -2, "piston", "across"),
    (1, -1, "piston", "ahead"),
)
#: The tiles that those torches pass over, by the way that they face.
PULSES = {"ahead": ((-3, 0), (-2, 0), (-2, -1)), "back": ((0, 2), (0, 1), (1, 1))}
#: The pistons that chains must fire, each at least so many ticks after the one before.
TRIGGERS = ((0, -2, 0), (-4, 0, 0), (1, -2, 2), (0, 3, 2))


def shifted(place: Place, way: Place, steps: int = 1) -> Place:
    return place[0] + steps * way[0], place[1] + steps * way[1]


def onward(way: Place) -> list[Place]:
    """Every direction but the opposite one."""
    return [way, (way[1], way[0]), (-way[1], -way[0])]


def powered_by(torch: Pose) -> list[Place]:
    (x, y), (dx, dy) = torch
    return [(x + dx, y + dy), (x + dy, y + dx), (x - dy, y - dx)]


def staircase(start: Place, target: Place, rng: random.Random) -> list[Pose]:
    """Where a block is before each push, and which way it goes.

    A piston has to be right behind the block, so two pushes in a row cannot go the same way.
    """
    dx, dy = target[0] - start[0], target[1] - start[1]
    ways = [(dx // abs(dx), 0), (0, dy // abs(dy))]
    if abs(dy) + rng.random() - 0.5 > abs(dx):
        ways.reverse()
    pushes = []
    for number in range(abs(dx) + abs(dy)):
        pushes.append((start, ways[number % 2]))
        start = shifted(*pushes[-1])
    return pushes


def add_delivery(
    pusher: Pose,
    parts: Parts,
    free: set[Place],
    live: set[Place],
    pistons: set[Place],
    rng: random.Random,
) -> Place | None:
    """Have a piston pushed onto a tile that must be left bare, where a torch then fires it.

    Returns the place of the piston that pushes it there.
    """
    site, facing = pusher
    choices = [(way, other) for way in onward(facing) for other in onward(facing) if way != other]
    for way, other in rng.sample(choices, len(choices)):
        waiting = shifted(site, way, -1)
        carrier = shifted(site, way, -2)
        torch = shifted(site, other, -1)
        tiles, powered = {waiting, carrier, torch}, powered_by((torch, other))
        if tiles <= free and live.isdisjoint(tiles) and pistons.isdisjoint(powered[1:]):
            parts[waiting], parts[carrier] = ("piston", facing), ("piston", way)
            parts[torch] = "redstone_torch", other
            free -= tiles
            live.update(powered)
            pistons.update(tiles)  # the torch too, as power from behind would put it out
            return carrier
    return None


def add_straight_push(
    start: Place,
    target: Place,
    parts: Parts,
    free: set[Place],
    live: set[Place],
    pistons: set[Place],
    rng: random.Random,
) -> list[Trigger]:
    """Push a block three tiles in a straight line. Returns no triggers if there is no space."""
    way = (target[0] - start[0]) // 3, (target[1] - start[1]) // 3
    side = rng.choice(onward(way)[1:])
    ways = {"ahead": way, "across": side, "back": (-side[0], -side[1])}

    def at(along: int, across: int) -> Place:
        return shifted(shifted(start, way, along), side, across)

    added = {at(x, y): (item, ways[facing]) for x, y, item, facing in STRAIGHT_PUSH}
    torches = [(at(x, y), ways[facing]) for facing in PULSES for x, y in PULSES[facing]]
    tiles = {*added, *(place for place, _ in torches), at(1, 0), at(2, 0)}
    powered = {place for torch in torches for place in powered_by(torch)}
    if not (tiles <= free and live.isdisjoint(tiles) and pistons.isdisjoint(powered)):
        return []
    parts.update(added)
    free -= tiles | {target}
    live.update(powered)
    pistons.update(added)
    return [(at(x, y), wait) for x, y, wait in TRIGGERS]


def find_chain(
    goal: Place,
    earliest: int,
    sources: dict[Pose, int],
    free: set[Place],
    live: set[Place],
    pistons: set[Place],
    rng: random.Random,
) -> tuple[list[Pose], int] | None:
    """A* for the fewest links that fire one piston, no sooner than some tick, and no other.

    `sources` has the tick at which each torch that is planned so far arrives. `live` has the tiles
    that any torch ever powers. Returns the links, and the tick at which their last torch arrives.
    """

    def rank(torch: Pose, tick: int, links: int) -> float:
        steps = abs(torch[0][0] - goal[0]) + abs(torch[0][1] - goal[1])
        return 0.6 * links + max((steps + 1) // 3, earliest - 1 - tick) + 0.5 * rng.random()

    queue: list[tuple[float, Pose, int, list[Pose]]]
    queue = [(rank(torch, tick, 0), torch, tick, []) for torch, tick in sources.items()]
    heapq.heapify(queue)
    seen = set()
    for _ in range(MOST_STEPS):
        if not queue:
            break
        _, torch, tick, chain = heapq.heappop(queue)
        if goal in powered_by(torch):
            return chain, tick
        own = {shifted(place, way, steps) for place, way in chain for steps in range(3)}
        own_pistons = {place for place, _ in chain}
        own_live = {p for place, way in chain for p in powered_by((shifted(place, way), way))}
        own_live.update(
            p for place, way in chain[:-1] for p in powered_by((shifted(place, way, 2), way))
        )
        for side in onward(torch[1]):
            piston = shifted(torch[0], side)
            if (
                piston not in free
                or piston in own
                or piston in own_live
                or (chain and piston in live)
            ):
                continue
            for way in onward(side):
                first, last = shifted(piston, way), shifted(piston, way, 2)
                if first not in free or last not in free or first in own or last in own:
                    continue
                powered = {*powered_by((first, way)), *powered_by((last, way))}
                fired = powered & pistons
                if (fired and (fired != {goal} or tick + 2 < earliest)) or powered & own_pistons:
                    continue
                if goal not in powered_by((first, way)) and (last, way, tick) not in seen:
                    seen.add((last, way, tick))
                    order = rank((last, way), tick + 1, len(chain) + 1)
                    heapq.heappush(queue, (order, (last, way), tick + 1, [*chain, (piston, way)]))
    return None


def try_plan(hall: Hall, rng: random.Random) -> Parts | None:
    """One random try: first the pistons that push the blocks, then a chain to each in turn."""
    floor, bare, lever, blocks = hall
    straight = [(start, end) for start, end in blocks if start[0] == end[0] or start[1] == end[1]]
    stairs = [staircase(*block, rng) for block in blocks if block not in straight]
    pushers = [[(shifted(place, way, -1), way) for place, way in pushes] for pushes in stairs]
    sites = {site for row in pushers for site, _ in row}
    free = floor - bare - sites - {shifted(*push) for pushes in stairs for push in pushes}
    parts: Parts = {
        site: ("piston", way) for row in pushers for site, way in row if site not in bare
    }
    live, pistons = set(powered_by(lever)), set(sites)
    rows = [
        add_straight_push(block[0], block[1], parts, free, live, pistons, rng) for block in straight
    ]
    for row in pushers:
        rows.append([])
        lag = 0
        for site, way in row:
            # A piston that has to be pushed into place fires a tick after the one that pushes it.
            goal = (
                add_delivery((site, way), parts, free, live, pistons, rng) if site in bare else site
            )
            if goal is None:
                return None
            rows[-1].append((goal, 1 + lag - int(site in bare)))
            lag = int(site in bare)
    if not all(rows):
        return None
    sources = {lever: 0}
    for triggers in rng.sample(rows, len(rows)):
        fired = 0
        for goal, wait in triggers:
            found = find_chain(goal, fired + wait, sources, free, live, pistons, rng)
            if not found:
                return None
            chain, tick = found
            for arrival, (piston, way) in enumerate(chain, tick + 1 - len(chain)):
                first, last = shifted(piston, way), shifted(piston, way, 2)
                parts[piston], parts[first] = ("piston", way), ("redstone_torch", way)
                free -= {piston, first, last}
                # A tile that is powered a second time can no longer take a piston.
                powered = [*powered_by((first, way)), *powered_by((last, way))]
                free -= live.intersection(powered)
                live.update(powered)
                pistons.add(piston)
                sources[last, way] = arrival
            fired = tick + 1
    return parts
