"""Find the faults in a circuit that is already built, and mend them.

1. A repeater in a straight wire faces the wrong way.
2. A winding wire with several repeaters, of which only some are wrong.
3. The wire also has gaps, and blocks of redstone in the walls keep it on when it should be off.
4. Four wires, shorted to each other. The dust of the shorts is all there is to fill their gaps.
5. Repeaters link the wires too. The test's table shows which links belong, and which way round.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import STEPS, Draft, Place, area, beside
from voyager_lite.world.challenges.moves import (
    exit_of,
    face,
    goal_of,
    leave,
    neighbours,
    route,
    survey,
    way_between,
)
from voyager_lite.world.challenges.shapes import corridor, hall

GROUP = "machines"


def draw(room: Draft, level: int) -> None:
    if level <= 3:
        _draw_line(room, level)
    else:
        _draw_board(room, level)


def _draw_line(room: Draft, level: int) -> None:
    rng, length = room.rng, room.rng.randint(*[(6, 9), (16, 22), (22, 30)][level - 1])
    path = corridor(room, length, level > 1)
    walls = [(n, p) for n, place in enumerate(path) for p in beside(place) if p not in room.tiles]
    niches = {n: p for n, p in walls if sum(q in room.tiles for q in beside(p)) == 1}
    end = max(niches)
    room.put(path[1 : end + 1], "redstone_wire")
    room.put(path[0], "lever_on", input=1)
    room.put(niches[end], "redstone_lamp", output=1, fixed=True)
    ways = [way_between(path[n], path[n + 1]) for n in range(end)]
    straight = [n for n in range(2, end) if ways[n - 1] == ways[n]]
    repeaters = [rng.choice(straight)] if level == 1 else straight[rng.randrange(2) :: 3]
    wrong = rng.sample(repeaters, len(repeaters) // 2 + 1)
    for n in repeaters:
        facing = rng.choice([way for way in STEPS if way != ways[n]]) if n in wrong else ways[n]
        room.put(path[n], "repeater", facing=facing)
    if level == 3:
        dust = [n for n in range(1, end) if n not in repeaters]
        room.put([path[n] for n in rng.sample(dust, 2)])
        room.put(rng.sample([niches[n] for n in dust if n in niches], 2), "redstone_block")
        room.kit["redstone"] = 2
    settling = 4 + len(repeaters) * room.delay("repeater_on")
    room.require("blocks", "lit_redstone_lamp", at_least=1)
    room.test(settling, inputs=[1], on=[1])
    room.test(settling, inputs=[], off=[1])
    room.ticks = 40 + 6 * length + 4 * settling


def _draw_board(room: Draft, level: int) -> None:
    """Wire number n runs along row 2n - 2, from its lever to its lamp."""
    rng, ports = room.rng, [1, 2, 3, 4]
    width = rng.randint(room.range("power") - 6, room.range("power") - 2)
    hall(room, width, 7)
    room.wall(area(width, 0, width, 6))
    room.exit((width, rng.choice([1, 3, 5])))
    for port in ports:
        room.put((0, 2 * port - 2), "lever", input=port)
        room.put(area(1, 2 * port - 2, width - 2, 2 * port - 2), "redstone_wire")
        room.put((width - 1, 2 * port - 2), "redstone_lamp", output=port, fixed=True)
    links = []
    for port in ports[:-1]:
        link, *shorts = rng.sample(range(1, width - 1, 2), 3)
        room.put([(x, 2 * port - 1) for x in shorts], "redstone_wire")
        if level == 5:
            room.put((link, 2 * port - 1), "repeater", facing=rng.choice(["north", "south"]))
            links += rng.choice([[], [(port, port + 1)], [(port + 1, port)]])
    room.put(rng.sample([(x, y) for x, y in area(1, 0, width - 2, 6) if y % 2 == 0], 6))
    for port in ports:
        lit = [port]
        for lamp in lit:
            lit += [to for source, to in links if source == lamp]
        off = [lamp for lamp in ports if lamp not in lit]
        room.test(4 + 6 * room.delay("repeater_on"), inputs=[port], on=lit, off=off)
    room.ticks = 450


def mend_line(bot: BasicBot) -> None:
    known = survey(bot)
    lever = next(place for place, tile in known.items() if tile.input)
    path = [lever, *(route(lever, neighbours(exit_of(bot)), known) or [])]
    for n in range(len(path) - 1, 0, -1):
        way = way_between(path[n - 1], path[n])
        for place in [p for p in neighbours(path[n]) if known[p].name == "redstone_block"]:
            face(bot, place, known)
            bot.dig()
        if known[path[n]].name in ("repeater", "lit_repeater"):
            face(bot, path[n], known)
            while bot.look().facing != way:
                bot.rotate()
    for place in path:
        if known[place].name == "cave_floor" and bot.count("redstone"):
            face(bot, place, known)
            bot.place("redstone")
    face(bot, exit_of(bot), known)
    while not goal_of(bot).is_met:
        bot.wait(1)
    bot.step()


def mend_board(bot: BasicBot) -> None:
    """Clear or turn whatever lies between the wires, and then fill their gaps."""
    known = survey(bot)
    wires: dict[Place, int] = {}
    lamps = {tile.output: place for place, tile in known.items() if tile.output}
    for (x, y), port in [(place, tile.input) for place, tile in known.items() if tile.input]:
        (left, right), (top, bottom) = sorted([x, lamps[port][0]]), sorted([y, lamps[port][1]])
        wires |= {(i, j): port for i in range(left, right + 1) for j in range(top, bottom + 1)}
    lights = {step.inputs[0]: step.on for step in goal_of(bot).test}
    parts = [p for p in known if known[p].name in ("redstone_wire", "repeater") and p not in wires]
    for place in sorted(parts):
        one, other = [p for p in neighbours(place) if p in wires]
        fed = [b for a, b in ((one, other), (other, one)) if wires[b] in lights[wires[a]]]
        face(bot, place, known)
        if fed and known[place].name == "repeater":
            while bot.look().facing != way_between(place, fed[0]):
                bot.rotate()
        else:
            bot.dig()
    for place in sorted(p for p in wires if known[p].name == "cave_floor"):
        face(bot, place, known)
        bot.place("redstone")
    leave(bot, known)


SOLUTIONS = (mend_line, mend_line, mend_line, mend_board, mend_board)
