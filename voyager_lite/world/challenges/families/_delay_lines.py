"""The top levels of `levers`: a passage of doors, each opened for a moment by a far plate.

Each plate's pulse runs down a line of repeaters and torches, and back up to its door. The plates
must all be pressed first, each at its own time, so that the doors open in turn as the player runs
through. Whoever is late is shut in between two doors.
"""

import random

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area
from voyager_lite.world.challenges.families._routes import distance, flood, walk_over
from voyager_lite.world.challenges.moves import (
    COMPASS,
    Known,
    exit_of,
    neighbours,
    survey,
    way_between,
)

PLATES = ("stone_pressure_plate", "pressed_plate")
REPEATERS = ("repeater", "lit_repeater")
TORCHES = ("redstone_torch", "unlit_redstone_torch")
DEEPEST = 21
#: A line: its plate, the row where it turns back, and its number of torches.
Line = tuple[Place, int, int]
#: For each plate: the least and the most ticks from stepping on it to stepping into the first door.
Windows = dict[Place, tuple[int, int]]


def draw_delay_lines(room: Draft, count: int) -> None:
    """The passage is row 0. It is entered at its west end, from the hall that the lines lie in."""
    rng, right = room.rng, 2 * count + 1
    lines = None
    while lines is None:
        lines = _choose_lines(rng, count, room.delay("repeater_on"), room.delay("plate_up"))
    turns = [turn for _, turn, _ in lines]
    room.put(area(0, 0, right, max(turns)), "flagstone")
    room.put(area(1, 1, right, 1), "glass")
    for n, ((x, y), turn, torches) in enumerate(lines):
        room.put((x, y), "stone_pressure_plate")
        room.put(down := area(x, y + 1, x, turn - 1), "repeater", facing="south")
        room.put(area(x - 1, turn, x, turn), "redstone_wire")
        room.put(up := area(x - 1, 2, x - 1, turn - 1), "repeater", facing="north")
        room.put((x - 1, 1), "walled_wire")
        room.put((x - 1, 0), "iron_door")
        # A torch powers its sides too, so it must not be beside another line's wire.
        spots = [place for place in down[1:] + up if place[1] not in turns[max(n - 1, 0) : n + 2]]
        room.change(rng.sample(spots, torches), block="redstone_torch")
    room.start((0, 2))
    room.exit((right, 0))
    room.ticks, room.warm_up = 400, 300


def _choose_lines(rng: random.Random, count: int, repeat: int, hold: int) -> list[Line] | None:
    """Plant a round of the plates, last first, and give each the shortest line that suits it."""
    lines: dict[int, Line] = {}
    here, lead, width = (2, 0), 0, max(hold, repeat)
    while len(lines) < count:
        doors = sorted(set(range(count)) - set(lines), key=lambda n: abs(2 * n + 3 - here[0]))
        door = rng.choice(doors[:3])
        plate = 2 * door + 3, rng.randint(2, 9)
        # The way from the hall to the first door bends round the end of the glass.
        lead += (distance(plate, here) if lines else sum(plate) + 2) + width - hold
        here, needed = plate, lead + 2 * door - 2 - width
        others = [lines[n] for n in (door - 1, door + 1) if n in lines]
        if door + 1 in lines and lines[door + 1][1] == plate[1]:
            return None
        taken = [turn for _, turn, _ in others] + [y for (x, y), _, _ in others if x < plate[0]]
        fitting = [
            (delay, rng.random(), turn, torches)
            for turn in range(plate[1] + 2, DEEPEST + 1)
            for torches in (0, 2, 4)
            if turn not in taken and (tiles := 2 * turn - 3 - plate[1]) >= 4 * torches
            if 0 <= (delay := repeat * (tiles - torches) + torches) - needed < width
        ]
        if not fitting:
            return None
        lines[door] = plate, *min(fitting)[2:]
    return [lines[n] for n in range(count)]


def first_repeater(plate: Place, known: Known) -> Place:
    """The repeater that has a plate right behind it."""
    return next(
        place
        for place in neighbours(plate)
        if place in known
        and known[place].name in REPEATERS
        and known[place].facing == way_between(plate, place)
    )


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


def follow_line(plate: Place, known: Known, repeat: int) -> tuple[Place, int]:
    """The door that a plate opens, and the ticks that its line takes."""
    place, delay = first_repeater(plate, known), 0
    dx, dy = COMPASS[known[place].facing]
    while (tile := known[place]).name != "walled_wire":
        if tile.name == "redstone_wire":  # two tiles of wire turn the line back
            (turn,) = (p for p in neighbours(place) if p in known and known[p].name == tile.name)
            place, dx, dy = turn, -dx, -dy
        else:
            delay += 1 if tile.name in TORCHES else repeat
        place = place[0] + dx, place[1] + dy
    return (place[0] + dx, place[1] + dy), delay


def plan_round(
    windows: Windows, gaps: dict[Place, int], lead: int, pause: int
) -> list[tuple[Place, int]] | None:
    """The plates in order, each with how many ticks before the first door to step on it.

    This works backward from a place that is reached `lead` ticks before that door. `gaps` are the
    steps from each plate to that place, and the player stays on a plate for `pause` more ticks.
    """
    if any(lead + gaps[plate] + pause > most for plate, (_, most) in windows.items()):
        return None
    for plate, (least, _) in sorted(windows.items(), key=lambda entry: entry[1]):
        rest = {other: window for other, window in windows.items() if other != plate}
        when = max(least, lead + gaps[plate] + pause)
        plan = plan_round(rest, {other: distance(plate, other) for other in rest}, when, pause)
        if plan is not None:
            return [*plan, (plate, when)]
    return None if windows else []


def run_through_doors(bot: BasicBot) -> None:
    """Read every line's delay, press the plates so that the pulses arrive in turn, and run."""
    known, gate = survey(bot), exit_of(bot)
    doors = {place for place, tile in known.items() if tile.name in ("iron_door", "open_iron_door")}
    floor = {place for place, tile in known.items() if tile.free} - {gate} | doors
    plates = [place for place in flood(bot.position(), floor) if known[place].name in PLATES]
    repeat, hold = measure_delays(bot, plates[0], known, floor)
    # A repeater ignores a pulse that is shorter than its delay.
    width, first = max(hold, repeat), max(doors, key=lambda door: distance(door, gate))
    windows: Windows = {}
    for plate in plates:
        door, delay = follow_line(plate, known, repeat)
        # The plate, the door and the step into it each take a tick.
        opens = delay + 3 - distance(first, door)
        windows[plate] = opens, opens + width - 1
    plan = plan_round(windows, flood(first, floor), 0, width - hold)
    assert plan
    lead = plan[0][1] + distance(bot.position(), plan[0][0])
    for plate, when in plan:
        bot.wait(lead - when - distance(bot.position(), plate))
        walk_over(bot, plate, floor)
        bot.wait(width - hold)
        lead = when - (width - hold)
    bot.wait(lead - flood(first, floor)[bot.position()])
    walk_over(bot, min(doors, key=lambda door: distance(door, gate)), floor)
    bot.step()
