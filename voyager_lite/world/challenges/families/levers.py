"""Open the doors on the way with the levers and plates that are wired to them.

1. One lever and one door, in a straight corridor.
2. Several, in a corridor that winds. A torch in a wire inverts it, so that its lever must be off.
3. Some levers are right already, and switching them shuts their doors. Some doors have plates.
4. Each lever works a row of doors, opening some and shutting others. The way out doubles back, so
   the levers must be switched in the right order: it takes a search over places and settings.
5. The same with more levers and more lanes, and most of the room out of view.
"""

import random
from collections.abc import Collection, Iterator
from itertools import pairwise

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import STEPS, Draft, Place, area, beside
from voyager_lite.world.challenges.families._routes import distance, step_along_wall
from voyager_lite.world.challenges.moves import (
    Known,
    exit_of,
    look_around,
    neighbours,
    way_between,
)
from voyager_lite.world.challenges.shapes import corridor

GROUP = "routes"
LEVERS = ("lever", "lever_on")
DOORS = ("iron_door", "open_iron_door")
WIRES = ("redstone_wire", "walled_wire")
TORCHES = ("redstone_torch", "unlit_redstone_torch")
#: For each door: its lever, and whether that must be on for the door to be open.
Wiring = dict[Place, tuple[Place, bool]]
#: Where the player stands, and the levers that are on.
State = tuple[Place, frozenset[Place]]


def draw(room: Draft, level: int) -> None:
    if level <= 3:
        _draw_corridor(room, level)
    else:
        _draw_lanes(room, levers=level, lanes=level - 1)
    # Nothing can be dug up or set down, so no door can be powered in any other way.
    room.change(list(room.tiles), fixed=True)
    room.warm_up = 8


def _draw_corridor(room: Draft, level: int) -> None:
    rng = room.rng
    kinds = [["wrong"], ["wrong"] * 3, ["wrong", "wrong", "right", "right", "plate"]][level - 1]
    rng.shuffle(kinds)
    # A stretch is some bare floor, then a lever, its wire and its door.
    stretches = [(rng.randint(1, 3), 0 if kind == "plate" else rng.randint(2, 4)) for kind in kinds]
    length = sum(gap + wire + 2 for gap, wire in stretches) + 1
    path, at = corridor(room, length, bends=level > 1, floor="flagstone"), 0
    for kind, (gap, wire) in zip(kinds, stretches, strict=True):
        switch, *line, door = path[at + gap : at + gap + wire + 2]
        at += gap + wire + 2
        if kind == "plate":
            room.put(switch, "stone_pressure_plate")
            room.put(door, "iron_door")
            continue
        inverted = level > 1 and rng.random() < 0.5
        room.put(switch, "lever_on" if inverted != (kind == "right") else "lever")
        room.put(line, "redstone_wire")
        room.put(door, "iron_door", mark=1)
        if inverted:
            facing = list(STEPS)[beside(line[-2]).index(line[-1])]
            room.put(line[-1], "redstone_torch", facing=facing)
    room.require("blocks", "iron_door", mark=1, at_most=0)
    room.ticks = 4 * length


def _draw_lanes(room: Draft, levers: int, lanes: int) -> None:
    """Lanes run east, with glass between them. Each lever's wire runs across all the lanes."""
    rng, right, bottom = room.rng, 4 * levers, 2 * lanes - 2
    start, floor, wiring, switches, last = _choose_lanes(rng, levers, lanes)
    on = {lever for lever in switches if rng.random() < 0.5}
    room.put(area(0, 0, right, bottom), "glass")
    for x, _ in switches:
        room.put(area(x, 0, x, bottom), "walled_wire")
    for place in floor:
        room.put(place, "redstone_wire" if place[0] % 4 == 1 else "flagstone")
    for lever in switches:
        room.put(lever, "lever_on" if lever in on else "lever")
    for (x, y), (lever, needs_switching) in wiring.items():
        room.put((x, y), "iron_door")
        if needs_switching == (lever in on):
            room.put((x - 1, y), "redstone_torch", facing="east")
        else:
            room.put((x - 1, y), "redstone_wire")
    room.start(start)
    room.exit((right + 1, last[1]))
    room.ticks = 80 * levers


def _choose_lanes(
    rng: random.Random, levers: int, lanes: int
) -> tuple[Place, set[Place], Wiring, list[Place], Place]:
    """The start, floor, wiring, levers and last tile of a room whose way out is far from straight.

    The wiring is for levers that all start off.
    """
    rows, right = range(0, 2 * lanes, 2), 4 * levers
    while True:
        start = (0, rng.choice(rows))
        floor = {(x, y) for x in range(right + 1) for y in rows}
        floor |= {(x, y + 1) for x in range(0, right, 4) for y in rows[:-1] if rng.random() < 0.55}
        switches = [(x, rng.choice(rows)) for x in range(1, right, 4)]
        wiring = {(x + 2, y): ((x, at), rng.random() < 0.75) for x, at in switches for y in rows}
        walks: dict[Place, list[State]] = {}
        for walk in explore((start, frozenset()), floor, wiring, switches):
            walks.setdefault(walk[-1][0], walk)
        for last, walk in walks.items():
            switched = sum(one[1] != other[1] for one, other in pairwise(walk))
            if last[0] == right and switched >= levers - 1 and len(walk) >= right + 20:
                return start, floor, wiring, switches, last


def switch(bot: BasicBot) -> None:
    """Switch the lever ahead, and give its doors time to move."""
    bot.use()
    bot.wait(2)


def switch_every_lever(bot: BasicBot) -> None:
    room = bot.room()
    while bot.room() == room:
        if not bot.look().free:
            bot.turn("left" if bot.look("left").free else "right")
        if bot.look().name in LEVERS:
            switch(bot)
        bot.step()


def switch_when_stopped(bot: BasicBot) -> None:
    """At a shut door, wait if on a plate. Otherwise go back along the wire to its lever."""
    room = bot.room()
    while bot.room() == room:
        if not any(bot.look(way).name == "iron_door" for way in ("ahead", "left", "right")):
            step_along_wall(bot)
        elif bot.look("ahead", 0).name in ("stone_pressure_plate", "pressed_plate"):
            bot.wait()
        else:
            while bot.look("ahead", 0).name not in LEVERS:
                step_along_wall(bot)
            bot.step("back")
            bot.turn("back")
            switch(bot)
            bot.turn("back")


def read_wiring(known: Known) -> Wiring:
    """Follow the wire from each lever that has been seen to the doors that it works."""
    wiring: Wiring = {}
    for lever in [place for place, tile in known.items() if tile.name in LEVERS]:
        line = [lever]
        for place in line:
            for other in neighbours(place):
                name = known[other].name if other in known else "unseen"
                if name in DOORS:
                    wiring[other] = lever, known[place].name not in TORCHES
                elif name in WIRES + TORCHES and other not in line:
                    line.append(other)
    return wiring


def explore(
    start: State, floor: Collection[Place], wiring: Wiring, levers: Collection[Place]
) -> Iterator[list[State]]:
    """Breadth-first search: the shortest way to each state that can be reached, nearest first."""
    walks, seen = [[start]], {start}
    for walk in walks:
        yield walk
        place, on = walk[-1]
        for other in neighbours(place):
            is_shut = other in wiring and (wiring[other][0] in on) != wiring[other][1]
            states = [(other, on)] if other in floor and not is_shut else []
            if other in levers:
                states.append((place, on ^ {other}))
            for state in states:
                if state not in seen:
                    seen.add(state)
                    walks.append([*walk, state])


def plan_walk(bot: BasicBot, known: Known, visited: set[Place]) -> list[State]:
    """A way to get nearer to the exit than ever before or, failing that, to anywhere new."""
    door, wiring = exit_of(bot), read_wiring(known)
    floor = {place for place, tile in known.items() if tile.free or place in wiring}
    levers = {place for place in floor if known[place].name in LEVERS}
    on = frozenset(place for place in levers if known[place].name == "lever_on")
    walks = list(explore((bot.position(), on), floor, wiring, levers))
    new = [walk for walk in walks if walk[-1][0] not in visited]
    record = min(distance(place, door) for place in visited)
    nearer = [walk for walk in new if distance(walk[-1][0], door) < record]
    return min(nearer, key=lambda walk: distance(walk[-1][0], door)) if nearer else new[0]


def switch_in_order(bot: BasicBot) -> None:
    """Plan with the wiring that has been seen, follow the plan, and plan again."""
    known: Known = {}
    room, visited = bot.room(), {bot.position()}
    look_around(bot, known)
    while bot.room() == room:
        for (here, on), (there, then_on) in pairwise(plan_walk(bot, known, visited)):
            if here == there:
                bot.turn(way_between(here, min(on ^ then_on)))
                switch(bot)
            elif not bot.step(way_between(here, there)) or bot.room() != room:
                break
            visited.add(there)
            look_around(bot, known)


SOLUTIONS = (
    switch_every_lever,
    switch_every_lever,
    switch_when_stopped,
    switch_in_order,
    switch_in_order,
)
