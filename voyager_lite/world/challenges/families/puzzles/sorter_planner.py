"""Planning and building a row of sorters, for `smelter` and `factory`.

A sorter is three hoppers in a row. The feeder passes an item to the middle one, which offers it to
a machine at its side. If the machine refuses it, the drain draws it off. That works only if the
three act in this order, and a hopper's timer starts at the tick when it is set down.

The products and the waste must share one tile on the way to their chests. The same three hoppers
keep them apart there: the middle one passes on a product, and only then draws waste from behind.
"""

import random
from itertools import pairwise

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Place
from voyager_lite.world.challenges.families.common.grid import beyond, distance
from voyager_lite.world.challenges.families.common.hopper_lines import Outlet
from voyager_lite.world.challenges.families.common.walking import nearest_first
from voyager_lite.world.challenges.moves import (
    COMPASS,
    Known,
    face,
    goal_of,
    leave,
    neighbours,
    walk_to,
    way_between,
)

#: The tile that each hopper faces.
Hoppers = dict[Place, Place]
#: The places of a sorter's feeder, its middle hopper and its machine.
Sorter = tuple[Place, Place, Place]
Plan = tuple[list[Sorter], Hoppers]
#: The floor, the outlets that join the line before each sorter, and the chests for the products
#: and for the waste.
Hall = tuple[set[Place], list[list[Outlet]], Place, Place]

#: A multiple of a hopper's period in every variant, so that the period need not be measured.
CYCLE = 12
MOST_TRIES = 8000


def add_line(
    source: Place,
    ends: set[Place],
    hoppers: Hoppers,
    free: set[Place],
    containers: set[Place],
    rng: random.Random,
) -> bool:
    """Plan the shortest line from a hopper or a machine to one of `ends`, and add it to those.

    A hopper draws from the tile behind it. So the first one after a machine must have its back to
    the machine, and none may have its back to a container that is not a part of its line.
    """
    is_pushed = source in hoppers
    firsts = [hoppers[source]] if is_pushed else [p for p in neighbours(source) if p in free]
    lines, seen = [[source, first] for first in rng.sample(firsts, len(firsts))], set(firsts)
    ways = rng.sample(list(COMPASS.values()), 4)
    for line in lines:
        x, y = line[-1]
        for dx, dy in ways:
            ahead, behind = (x + dx, y + dy), (x - dx, y - dy)
            if behind != line[-2] and (behind in containers or (len(line) == 2 and not is_pushed)):
                continue
            if ahead in ends:
                for place, after in pairwise([*line[1:], ahead]):
                    hoppers[place] = after
                    free.difference_update([place, beyond(after, place)])
                ends.update(line[1:])
                containers.update(line)
                return True
            if ahead in free and ahead not in seen:
                seen.add(ahead)
                lines.append([*line, ahead])
    return False


def tiles_of(sorter: Sorter) -> list[Place]:
    """The sorter's own tiles and the one that its drain faces; then two that others must avoid."""
    feeder, middle, machine = sorter
    drain = beyond(feeder, middle)
    behind = [beyond(machine, middle), beyond(middle, feeder)]
    return [feeder, middle, machine, drain, beyond(middle, drain), *behind]


def choose_sorter(
    near: Place, hall: Hall, free: set[Place], containers: set[Place], rng: random.Random
) -> Sorter | None:
    """A site near a place. Its drain points to the waste, and its machine away from the outlets."""
    _, feeds, _, waste = hall
    outlet, front = feeds[0][0]
    dx, dy = front[0] - outlet[0], front[1] - outlet[1]
    for _ in range(40):
        x, y = middle = near[0] + rng.randint(-2, 2), near[1] + rng.randint(-2, 2)
        feeder = max((x + dy, y + dx), (x - dy, y - dx), key=lambda p: distance(p, waste))
        sorter = feeder, middle, (x + dx, y + dy)
        tiles = tiles_of(sorter)
        # Beside the wall, an outlet's lever would stop a hopper, and so restart its timer.
        is_off_wall = (x - front[0]) * dx + (y - front[1]) * dy > 0
        if is_off_wall and free.issuperset(tiles[:5]) and containers.isdisjoint(tiles[5:]):
            return sorter
    return None


def plan_junction(hall: Hall) -> tuple[Sorter, Place, Hoppers]:
    """The hoppers of the shared tile, as a sorter; the one that holds the waste; and all four."""
    floor, _, target, waste = hall
    (drain,) = floor.intersection(neighbours(waste))
    middle = beyond(waste, drain)
    feeder, holder = beyond(drain, middle), beyond(target, middle)
    # The holder faces a wall, so that waste leaves it only when it is drawn.
    wall = holder[0] + drain[0] - middle[0], holder[1] + drain[1] - middle[1]
    return (
        (feeder, middle, target),
        holder,
        {feeder: middle, middle: target, drain: waste, holder: wall},
    )


def try_plan(hall: Hall, rng: random.Random) -> Plan | None:
    """One random try. Each sorter drains into the next, and the last into the junction."""
    floor, feeds, target, waste = hall
    outlets = dict(outlet for feed in feeds for outlet in feed)
    junction, holder, hoppers = plan_junction(hall)
    hoppers.update(outlets)
    containers = {target, waste, *hoppers, *outlets.values()}
    free, sorters = floor - containers, []
    upstream: list[Place] = []
    for number, feed in enumerate(feeds):
        sources = upstream + [outlet for outlet, _ in reversed(feed)]
        x, y = feed[-1][1] if feed else hoppers[upstream[0]]
        # A sorter with no outlet of its own goes a part of the way to the waste chest.
        share = 0 if feed else 1 / (len(feeds) - number + 2)
        near = x + round((waste[0] - x) * share), y + round((waste[1] - y) * share)
        sorter = choose_sorter(near, hall, free, containers, rng)
        if sorter is None:
            return None
        feeder, middle, machine, drain, onward, gap, intake = tiles_of(sorter)
        hoppers.update({feeder: middle, middle: machine, drain: onward})
        containers.update([feeder, middle, machine, drain, onward])
        free.difference_update([feeder, middle, machine, drain, onward, gap])
        ends = {feeder}
        if not all(add_line(source, ends, hoppers, free, containers, rng) for source in sources):
            return None
        free.discard(intake)
        sorters.append(sorter)
        upstream = [drain]
    ends = {junction[0]}
    jobs = [(upstream[0], {holder}), *((machine, ends) for _, _, machine in reversed(sorters))]
    if not all(add_line(source, goals, hoppers, free, containers, rng) for source, goals in jobs):
        return None
    return sorters, {place: ahead for place, ahead in hoppers.items() if place not in outlets}


def plan_within(hall: Hall, most_hoppers: int) -> Plan:
    rng = random.Random(0)
    for _ in range(MOST_TRIES):
        plan = try_plan(hall, rng)
        if plan and len(plan[1]) <= most_hoppers:
            return plan
    raise ValueError("no plan was found for so few hoppers")


def build_sorter(bot: BasicBot, sorter: Sorter, known: Known) -> None:
    """Set the three hoppers down at ticks that make them act in order."""
    feeder, middle, machine = sorter
    along = way_between(feeder, middle)
    # Within one tick, hoppers act from south to north, and from east to west.
    lag = 0 if along in ("north", "west") else 1
    walk_to(bot, [middle], known)
    bot.turn(way_between(middle, feeder))
    bot.place("hopper", along)  # at tick 0, and then two quarter turns
    bot.turn(along)
    bot.wait(CYCLE + 2 * lag - 4)
    bot.place("hopper")  # the drain, at tick CYCLE + 2 * lag
    bot.step_back()
    bot.wait(CYCLE - lag - 2)
    bot.place("hopper", way_between(middle, machine))  # at tick 2 * CYCLE + lag


def build_sorters(bot: BasicBot, hall: Hall, machine: str, known: Known, shown: list[str]) -> None:
    """Plan and build it all, show each machine its product if there are any, and start the test."""
    sorters, hoppers = plan_within(hall, dict(goal_of(bot).kit)["hopper"])
    for sorter in [*sorters, plan_junction(hall)[0]]:
        build_sorter(bot, sorter, known)
        for place in tiles_of(sorter)[:4]:
            hoppers.pop(place, None)
    for place in nearest_first(bot, hoppers):
        face(bot, place, known)
        bot.place("hopper", way_between(place, hoppers[place]))
    for number, (_, _, place) in enumerate(sorters):
        face(bot, place, known)
        bot.place(machine)
        if shown:
            bot.put(shown[number])
        known[place] = bot.look()
    leave(bot, known)
