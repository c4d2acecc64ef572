"""The top levels of `levers`: a passage of doors, each worked from afar by a plate or a lever.

Each signal runs down a line of repeaters and torches, and back up to its door. A plate opens its
door for a moment. A lever has two doors in a row, of which one is always shut: the player must
stand in the first, which holds it open, while they swap. All the switches must be worked first,
each at its own time, so that the doors open in turn. A late player is trapped between two.
"""

import random
from itertools import product

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area
from voyager_lite.world.challenges.families.common.grid import distance, distances
from voyager_lite.world.challenges.families.common.walking import walk_over
from voyager_lite.world.challenges.moves import (
    COMPASS,
    Known,
    exit_of,
    neighbours,
    survey,
    way_between,
)

PLATES = ("stone_pressure_plate", "pressed_plate")
LEVERS = ("lever", "lever_on")
REPEATERS = ("repeater", "lit_repeater")
TORCHES = ("redstone_torch", "unlit_redstone_torch")
DEEPEST = 21
#: Turning to a lever and switching it take this many ticks.
SWITCHING = 2
#: A line: its switch, the row where it turns back, and its number of torches.
Line = tuple[Place, int, int]
#: For each place where a switch is worked: the least and the most ticks from coming there to
#: stepping into the first door, and the ticks that must be spent there.
Windows = dict[Place, tuple[int, int, int]]


def draw_delay_lines(room: Draft, plates: int, levers: int) -> None:
    """The passage is row 0. It is entered at its west end, from the hall that the lines lie in."""
    rng, right = room.rng, 2 * plates + 3 * levers + 1
    is_lever, lines = [False] * plates + [True] * levers, None
    while lines is None:
        rng.shuffle(is_lever)
        lines = _choose_lines(rng, is_lever, room.delay("repeater_on"), room.delay("plate_up"))
    turns = [turn for _, turn, _ in lines]
    room.put(area(0, 0, right, max(turns)), "flagstone")
    room.put(area(1, 1, right, 1), "glass")
    for n, ((x, y), turn, torches) in enumerate(lines):
        room.put((x, y), rng.choice(LEVERS) if is_lever[n] else "stone_pressure_plate")
        room.put(down := area(x, y + 1, x, turn - 1), "repeater", facing="south")
        room.put(area(x - 1, turn, x, turn), "redstone_wire")
        room.put(up := area(x - 1, 2, x - 1, turn - 1), "repeater", facing="north")
        room.put((x - 1, 1), "walled_wire")
        room.put((x - 1, 0), "iron_door")
        if is_lever[n]:
            room.put((x, 0), "iron_door")
            room.put((x, 1), "redstone_torch", facing="east")
            room.put((x, 2), "glass")
        # A torch powers its sides too, so it must not be beside another line's wire.
        spots = [place for place in down[1:] + up if place[1] not in turns[max(n - 1, 0) : n + 2]]
        room.change(rng.sample(spots, torches), block="redstone_torch")
    room.start((0, 2))
    room.exit((right, 0))
    room.ticks, room.warm_up = 500, 300


def _choose_lines(
    rng: random.Random, is_lever: list[bool], repeat: int, hold: int
) -> list[Line] | None:
    """Plant a round of the switches, last first, and give each the shortest line that suits it."""
    columns = [3 + 2 * n + sum(is_lever[:n]) for n in range(len(is_lever))]
    lines: dict[int, Line] = {}
    # The first door is as far from the hall as this place would be with no glass in the way.
    here, lead = (-2, 0), 0
    while left := [n for n in range(len(columns)) if n not in lines]:
        # The last switch can be a far one, or slow repeaters would leave no line short enough.
        n = rng.choice(
            sorted(left, key=lambda n: abs(columns[n] - here[0]))[: 3 if lines else None]
        )
        x, width = columns[n], 1 if is_lever[n] else max(hold, repeat)
        others = [lines[other] for other in (n - 1, n + 1) if other in lines]
        taken = [row for (_, switch_row), turn, _ in others for row in (switch_row, turn)]
        # With an odd repeater delay, a line can be too short or too long by a tick in every row.
        for spare, y in product((0, 1), rng.sample(range(3, 10), 7)):
            stand, pause = ((x, y + 1), SWITCHING) if is_lever[n] else ((x, y), width - hold)
            when = lead + distance(stand, here) + pause + spare
            # Each pair of doors costs the runner a tick more than its length.
            needed = when + x - 3 + sum(is_lever[:n]) - 2 - width
            fitting = [
                (delay, rng.random(), turn, torches)
                for turn in range(y + 2, DEEPEST + 1)
                for torches in ((0, 1, 2, 3) if is_lever[n] else (0, 2, 4))
                if turn not in taken and (tiles := 2 * turn - 3 - y) >= 5 * torches
                if 0 <= (delay := repeat * (tiles - torches) + torches) - needed < width
            ]
            if fitting and all(turn != y for _, turn, _ in others):
                break
        else:
            return None
        here, lead = stand, when
        lines[n] = (x, y), *min(fitting)[2:]
    return [lines[n] for n in sorted(lines)]


def first_repeater(switch: Place, known: Known) -> Place:
    """The repeater that has a switch right behind it."""
    repeaters = [p for p in neighbours(switch) if p in known and known[p].name in REPEATERS]
    return next(place for place in repeaters if known[place].facing == way_between(switch, place))


def measure_delays(bot: BasicBot, plate: Place, known: Known, floor: set[Place]) -> tuple[int, int]:
    """How many ticks a repeater takes, and how many a plate stays down once it is left."""
    repeater, repeat, hold = first_repeater(plate, known), 0, 0
    walk_over(bot, repeater, floor)
    while bot.tile(*plate).name == "pressed_plate" or bot.tile(*repeater).name == "lit_repeater":
        bot.wait()
    bot.step(way_between(repeater, plate))
    bot.wait()
    while bot.tile(*repeater).name != "lit_repeater":
        bot.wait()
        repeat += 1
    bot.step_back()
    while bot.tile(*plate).name == "pressed_plate":
        bot.wait()
        hold += 1
    return repeat, hold


def follow_line(switch: Place, known: Known, repeat: int) -> tuple[Place, int, int]:
    """The door that a switch works, the ticks that its line takes, and the torches in the line."""
    place, delay, torches = first_repeater(switch, known), 0, 0
    dx, dy = COMPASS[known[place].facing]
    while (name := known[place].name) != "walled_wire":
        if name == "redstone_wire":  # two tiles of wire turn the line back
            (place,) = (p for p in neighbours(place) if p in known and known[p].name == name)
            dx, dy = -dx, -dy
        elif name in TORCHES:
            delay, torches = delay + 1, torches + 1
        else:
            delay += repeat
        place = place[0] + dx, place[1] + dy
    return (place[0] + dx, place[1] + dy), delay, torches


def plan_switching(
    windows: Windows, gaps: dict[Place, int], lead: int
) -> list[tuple[Place, int]] | None:
    """The stops in order, each with how many ticks before the first door to come there.

    This works backward from a place that is reached `lead` ticks before that door. `gaps` are the
    steps from each stop to that place.
    """
    if any(lead + gaps[stop] + pause > most for stop, (_, most, pause) in windows.items()):
        return None
    for stop, (least, _, pause) in sorted(windows.items(), key=lambda entry: entry[1]):
        rest = {other: window for other, window in windows.items() if other != stop}
        when = max(least, lead + gaps[stop] + pause)
        plan = plan_switching(rest, {other: distance(stop, other) for other in rest}, when)
        if plan is not None:
            return [*plan, (stop, when)]
    return None if windows else []


def switch_lever(bot: BasicBot, lever: Place) -> None:
    bot.turn(way_between(bot.position(), lever))
    bot.use()


def run_through_doors(bot: BasicBot) -> None:
    """Read every line's delay, work the switches so that the signals arrive in turn, and run."""
    known, gate = survey(bot), exit_of(bot)
    doors = {place for place, tile in known.items() if tile.name in ("iron_door", "open_iron_door")}
    floor = {place for place, tile in known.items() if tile.free} - {gate} | doors
    plates = [place for place in distances([bot.position()], floor) if known[place].name in PLATES]
    levers = {first_repeater(p, known): p for p, tile in known.items() if tile.name in LEVERS}
    repeat, hold = measure_delays(bot, plates[0], known, floor)
    lines = {
        stop: follow_line(levers.get(stop, stop), known, repeat) for stop in [*plates, *levers]
    }
    first = max(doors, key=lambda door: distance(door, gate))
    windows: Windows = {}
    for stop, (door, delay, torches) in lines.items():
        pairs = sum(distance(first, lines[other][0]) < distance(first, door) for other in levers)
        # The switch, the door and the step into it take three ticks between them.
        least = delay + 3 - distance(first, door) - pairs
        if stop in levers:
            windows[stop] = least, least, SWITCHING
            if known[levers[stop]].name != LEVERS[1 - torches % 2]:  # its first door is shut
                walk_over(bot, stop, floor)
                switch_lever(bot, levers[stop])
        else:
            width = max(hold, repeat)  # a repeater ignores a pulse that is shorter than its delay
            windows[stop] = least, least + width - 1, width - hold
    to_first = distances([first], floor)
    plan = plan_switching(windows, to_first, 0)
    assert plan
    # A lever that has just been set must stay so for long enough to get past a repeater.
    lead = plan[0][1] + distance(bot.position(), plan[0][0]) + 2 * repeat
    for stop, when in plan:
        bot.wait(lead - when - distance(bot.position(), stop))
        walk_over(bot, stop, floor)
        if stop in levers:
            switch_lever(bot, levers[stop])
        else:
            bot.wait(windows[stop][2])
        lead = when - windows[stop][2]
    bot.wait(lead - to_first[bot.position()])
    walk_over(bot, min(doors, key=lambda door: distance(door, gate)), floor)
    bot.step()
