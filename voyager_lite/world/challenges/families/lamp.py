"""Carry power from a lever to a distant lamp.

1. A short straight corridor.
2. A winding one, within the range of the power.
3. Beyond that range, with few repeaters.
4. Across a hall, where only some of the floor can be built on.
5. Two lamps from two levers, whose wires must cross.
"""

from collections import deque

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area, beside
from voyager_lite.world.challenges.moves import Known, face, leave, neighbours, survey, way_between
from voyager_lite.world.challenges.shapes import winding_path

GROUP = "machines"


def draw(room: Draft, level: int) -> None:
    if level <= 3:
        wires = [_draw_corridor(room, level)]
    else:
        wires = _draw_hall(room) if level == 4 else _draw_crossing(room)
    repeaters = sum(wire // (room.range("power") - 2) for wire in wires) if level >= 3 else 0
    room.kit.update(redstone=sum(wires), repeater=repeaters)
    settling = 4 + (repeaters + 1) * max(room.delay("repeater_on"), room.delay("repeater_off"))
    ports = range(1, len(wires) + 1)
    for pattern in range(2 ** len(wires) - 1, -1, -1):
        on = [port for port in ports if pattern >> (port - 1) & 1]
        room.test(settling, inputs=on, on=on, off=[port for port in ports if port not in on])
    room.require("blocks", "lit_redstone_lamp", at_least=len(wires))
    room.ticks = 100 + 6 * sum(wires) + 2 ** len(wires) * settling + len(room.tiles)


def _draw_corridor(room: Draft, level: int) -> int:
    """The lever is under the player, and the lamp beside the exit. Returns the wire's length."""
    reach, rng = room.range("power"), room.rng
    length = rng.randint(*[(3, 6), (7, reach), (reach + 3, reach + 22)][level - 1])
    while True:
        *path, lamp = winding_path(rng, length + 2, bends=level > 1)
        doors = [door for door in beside(path[-1]) if door != lamp and door not in path]
        doors = [door for door in doors if sum(other in path for other in beside(door)) == 1]
        xs, ys = zip(*path, lamp, strict=True)
        if doors and max(max(xs) - min(xs), max(ys) - min(ys)) < 20:
            break
    room.put(path)
    room.put(path[0], "lever_on", input=1)
    room.put(lamp, "redstone_lamp", output=1)
    room.start(path[0])
    room.exit(rng.choice(doors))
    return length


def _draw_hall(room: Draft) -> list[int]:
    rng = room.rng
    while True:
        width, height = rng.randint(16, 20), rng.randint(7, 10)
        floor = area(0, 0, width - 1, height - 1)
        lever, lamp = (0, rng.randrange(height)), (width - 1, rng.randrange(1, height - 1))
        free = {place for place in floor if rng.random() < 0.68} - {lever, lamp}
        if wire := shortest_wire(lever, lamp, free):
            break
    room.put(floor, "flagstone", fixed=True)
    room.put(sorted(free))
    room.put(lever, "lever_on", input=1)
    room.put(lamp, "redstone_lamp", output=1)
    room.start(lever)
    room.exit((width - 2, rng.choice([-1, height])))
    return [len(wire)]


def _draw_crossing(room: Draft) -> list[int]:
    """One wire runs along a row and the other down a column, from wall to wall."""
    rng = room.rng
    width, height = rng.randint(14, 21), rng.randint(10, 21)
    x, y = rng.randint(3, width - 4), rng.randint(3, height - 4)
    room.put(area(0, 0, width - 1, height - 1))
    for port, lever, lamp in ((1, (0, y), (width - 1, y)), (2, (x, 0), (x, height - 1))):
        room.put(lever, "lever_on", input=port)
        room.put(lamp, "redstone_lamp", output=port)
    room.start((0, y))
    room.exit((width, rng.choice([0, height - 1])))
    room.kit["crossing"] = 1
    return [width - 2, height - 2]


def lay_wire(bot: BasicBot) -> None:
    """Follow the corridor. When the power is about to run out, put in a repeater."""
    while bot.look().name != "lit_redstone_lamp":
        ways = [way for way in ("ahead", "left", "right") if bot.look(way).name == "cave_floor"]
        if not ways:
            break
        bot.turn(ways[0])
        goes_straight = bot.look("ahead", 2).name in ("cave_floor", "redstone_lamp")
        lay(bot, bot.look("ahead", 0).level, goes_straight)
        bot.step()
    leave(bot)


def lay(bot: BasicBot, level: int, goes_straight: bool, facing: str = "ahead") -> None:
    """Lay the next piece of a wire whose last piece has some level."""
    if level <= 2 and goes_straight and bot.count("repeater"):
        bot.place("repeater", facing)
        while bot.look().name == "repeater":
            bot.wait()
    else:
        bot.place("redstone")


def shortest_wire(lever: Place, lamp: Place, free: set[Place]) -> list[Place]:
    """The places between a lever and a lamp. It goes straight wherever that is as short."""
    queue, seen = deque([[lever]]), {lever}
    while queue:
        wire = queue.popleft()
        if lamp in neighbours(wire[-1]):
            return wire[1:]
        for other in neighbours(wire[-1]):
            if other in free and other not in seen:
                seen.add(other)
                queue.append([*wire, other])
    return []


def lay_route(bot: BasicBot, route: list[Place], known: Known, crossings: set[Place]) -> None:
    """Lay a wire between the ends of a route. Repeaters go on the last straight tile in range."""
    straight = [
        n
        for n in range(1, len(route) - 1)
        if way_between(route[n - 1], route[n]) == way_between(route[n], route[n + 1])
        if crossings.isdisjoint(neighbours(route[n]))
    ]
    powered_to = known[route[0]].level - 1
    for n in range(1, len(route) - 1):
        face(bot, route[n], known)
        later = [m for m in straight if n < m <= powered_to + 1 and route[m] not in crossings]
        if route[n] in crossings:
            bot.place("crossing")
        elif n in straight and not later and powered_to < len(route) - 2:
            lay(bot, 0, True, way_between(route[n], route[n + 1]))
            powered_to = n + known[route[0]].level - 1
        else:
            lay(bot, 0, False)


def wire_hall(bot: BasicBot) -> None:
    known = survey(bot)
    free = {place for place, tile in known.items() if tile.free and not tile.fixed}
    levers = {tile.input: place for place, tile in known.items() if tile.input}
    lamps = {tile.output: place for place, tile in known.items() if tile.output}
    wires = [shortest_wire(levers[port], lamps[port], free) for port in levers]
    crossings = set(wires[0]) & set(wires[-1]) if len(wires) > 1 else set()
    for port, wire in zip(levers, wires, strict=True):
        lay_route(bot, [levers[port], *wire, lamps[port]], known, crossings)
    bot.wait(2)
    leave(bot, known)


SOLUTIONS = (lay_wire, lay_wire, lay_wire, wire_hall, wire_hall)
