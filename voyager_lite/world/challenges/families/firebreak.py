"""Fell trees in the path of a fire, so that it goes out before it reaches the marked hay.

1. One row of trees.
2. Several rows, and only one tree of each may be felled.
3. A thick wood. New: cut a line right across it, between the fire and the hay.
4. Several fires at once. New: go first where the fire will arrive first, not to what is nearest.
5. The hay stands in groves, with no time to clear around it. New: find the one tree that joins
   each grove to its fire.
"""

import math

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area, beside
from voyager_lite.world.challenges.families._land import (
    distances,
    is_beside_mark,
    leave_when_open,
    places_of,
    sides_of_walkway,
    walkway,
    way_back,
)
from voyager_lite.world.challenges.moves import Known, look_around, neighbours, way_between

GROUP = "land"
#: The ticks that it takes to turn to a tree, and fell it by hand.
FELLING = 5


def draw(room: Draft, level: int) -> None:
    if level <= 2:
        _draw_rows(room, level)
    elif level == 3:
        _draw_wood(room)
    else:
        while not _draw_trails(room, level):
            room.tiles.clear()
    hay = sum("mark" in tile for tile in room.tiles.values())
    room.require("blocks", "hay_block", mark=1, at_least=hay)
    room.require("blocks", "fire", at_most=0)
    room.ticks = 2 * room.delay("burn_out") + (10, 16, 24, 20, 20)[level - 1] * room.delay("ignite")


def _head_start(room: Draft, ticks: int) -> int:
    """How far from a fire a tree must be, to be still standing after so many ticks."""
    return math.ceil((ticks + 1) / room.delay("ignite"))


def _put_hay(room: Draft, places: list[Place]) -> None:
    room.put(places, "hay_block", mark=1, fixed=True)


def _draw_rows(room: Draft, level: int) -> None:
    """Each row is as long as it must be for the player to get to the tree beside its hay."""
    rng, free_from, felled, x = room.rng, {-1: 1, 1: 1}, 0, 0
    while felled < (1 if level == 1 else 4):
        y = min(free_from, key=lambda y: free_from[y] + rng.random())
        first, way = free_from[y] + rng.randint(0, 2), rng.choice([-1, 1])
        # The trees of the other side may come first, so one more felling is allowed for.
        trees = _head_start(room, first + 8 + FELLING * (felled + 2)) + 2 * (level == 1)
        if first + trees + 1 > 20:
            break
        fire, *row, hay = area(first, y, first + trees + 1, y)[::way]
        room.put(fire, "fire", fixed=True)
        room.put(row, "oak_log")
        if level == 2:  # or felling at a remembered place would often hit the row
            room.change(row[-2::-2], fixed=True)
        _put_hay(room, [hay])
        free_from[y], felled, x = first + trees + 3, felled + 1, max(x, first + trees + 1)
    walkway(room, x + 2)
    if level == 2:
        room.require("gained", "oak_log", at_most=felled)


def _draw_wood(room: Draft) -> None:
    """The fire comes from the near end. The hay is scattered over the far end."""
    rng = room.rng
    depth, first = rng.randint(3, 5), rng.randint(1, 3)
    line = first + _head_start(room, first + 12 + depth * FELLING) + rng.randint(0, 2)
    last = line + rng.randint(4, 6)
    room.put(area(first, 1, last, depth), "oak_log")
    room.put((first, rng.randint(1, depth)), "fire", fixed=True)
    # Or the fire could be put out where it starts.
    room.change(area(first, 1, first + 1, depth), fixed=True)
    hay = rng.sample(area(line + 2, 1, last, depth), 4)
    _put_hay(room, [(line + 1, rng.randint(1, depth)), *hay])
    room.put(area(0, 0, last, 0), "flagstone", fixed=True)
    room.start((0, 0))
    room.exit((rng.randint(0, last), -1))


def _grow_trail(room: Draft, level: int, space: set[Place]) -> tuple[list[Place], list[Place]]:
    """A grove, and a line of trees that leads away from it. They are taken out of the space."""
    rng = room.rng
    width, height = (1, 1) if level == 4 else rng.choice([(2, 3), (3, 2)])
    corners = sorted(space)
    rng.shuffle(corners)
    groves = (area(x, y, x + width - 1, y + height - 1) for x, y in corners)
    if not (grove := next(filter(space.issuperset, groves), [])):
        return [], []
    trail, grown = [rng.choice(grove)], set(grove)
    for _ in range(rng.randint(4, 9)):
        ahead = [place for place in beside(trail[-1]) if place in space and place not in grown]
        if ahead := [p for p in ahead if sum(other in grown for other in beside(p)) == 1]:
            trail.append(rng.choice(ahead))
            grown.add(trail[-1])
    space -= {other for place in grown for other in [place, *beside(place)]}
    return grove, trail[1:]


def _draw_trails(room: Draft, level: int) -> bool:
    """All is in view from the start. Each fire is lit as near its hay as still leaves time.

    A trail that is too short for its turn is left unlit. Returns whether enough were lit, and in
    such a way that the order of the work matters.
    """
    rng, floor = room.rng, area(-5, -5, 5, 5)
    room.put(floor, "flagstone", fixed=True)
    space = set(floor) - {(0, 0), *beside((0, 0))}
    woods = [_grow_trail(room, level, space) for _ in range(6 if level == 4 else 4)]
    standing = {place for grove, trail in woods for place in grove + trail}
    ground = set(distances([(0, 0)], set(floor) - standing))
    # The latest tick at which the player is on each tile that the last felling could be done from.
    arrivals, lead, deadlines = {(0, 0): 0}, 0, {}
    for grove, trail in sorted(woods, key=lambda wood: len(wood[1])):
        hay = rng.sample(grove, min(len(grove), 2))
        room.put(grove + trail, "oak_log")
        _put_hay(room, hay)
        if not trail or not (tree := last_link(trail[-1], set(grove + trail), hay, ground)):
            continue
        after = _after_felling(arrivals, tree, ground)
        needed = max(lead + 1, _head_start(room, max(after.values())))
        steps = distances([tree], set(grove + trail))
        beyond = trail[trail.index(tree) :] if tree in trail else trail
        if fires := [place for place in beyond if steps[place] == needed]:
            room.put(fires[-1], "fire", fixed=True)
            arrivals, lead = after, needed
            # A tree that has caught can still be put out, in less time than felling it takes.
            deadlines[tree] = (needed + 1) * room.delay("ignite") + FELLING - 2
    doors = [(6, y) for y in range(-5, 6) if (5, y) in ground]
    room.start((0, 0))
    if doors:
        room.exit(rng.choice(doors))
    return bool(doors) and len(deadlines) >= 3 and _nearest_first_is_late(deadlines, ground)


def _nearest_first_is_late(deadlines: dict[Place, int], ground: set[Place]) -> bool:
    arrivals, left = {(0, 0): 0}, list(deadlines)
    while left:
        x, y = next(iter(arrivals))
        tree = min(left, key=lambda place: abs(place[0] - x) + abs(place[1] - y))
        left.remove(tree)
        arrivals = _after_felling(arrivals, tree, ground)
        if min(arrivals.values()) > deadlines[tree]:
            return True
    return False


def _after_felling(arrivals: dict[Place, int], tree: Place, ground: set[Place]) -> dict[Place, int]:
    after: dict[Place, int] = {}
    for here, tick in arrivals.items():
        steps = distances([here], ground)
        sides = {side: steps[side] for side in beside(tree) if side in steps}
        for side in sides:
            if sides[side] == min(sides.values()):
                after[side] = max(after.get(side, 0), tick + sides[side] + FELLING)
    return after


def cut_rows(bot: BasicBot) -> None:
    """Fell the tree beside each bale."""
    for side in sides_of_walkway(bot):
        if is_beside_mark(bot, side, "oak_log"):
            bot.turn(side)
            bot.dig()
    leave_when_open(bot)


def cut_across(bot: BasicBot) -> None:
    """Walk on until the next line of trees has hay in it, and fell the whole of this one."""
    while True:
        bot.step()
        side = "right" if bot.look("left").name in ("bedrock", "shut_gate") else "left"
        ahead, (x, y) = bot.look(), bot.position()
        line = [bot.look(side, distance) for distance in range(1, 6)]
        if any(bot.tile(tile.x + ahead.x - x, tile.y + ahead.y - y).mark for tile in line):
            break
    bot.turn(side)
    while bot.look().name == "oak_log":
        bot.dig()
        bot.step()
    while bot.position() != (x, y):
        bot.step_back()
    leave_when_open(bot)


def last_link(fire: Place, fuel: set[Place], hay: list[Place], ground: set[Place]) -> Place | None:
    """The last tree that a fire must cross to get to any hay, of those beside open ground."""
    for tree in list(distances([fire], fuel))[:0:-1]:
        if tree not in hay and not ground.isdisjoint(neighbours(tree)):
            burnt = distances([fire], fuel - {tree})
            if not any(place in burnt for place in hay):
                return tree
    return None


def cut_most_urgent(bot: BasicBot) -> None:
    """All fires spread at one pace, so the tree that is nearest to its fire is felled first."""
    known: Known = {}
    look_around(bot, known)
    hay, fuel = places_of(known, "hay_block"), set(places_of(known, "oak_log", "hay_block"))
    ground = set(distances([bot.position()], set(places_of(known, "flagstone"))))
    jobs = []
    for fire in places_of(known, "fire"):
        if tree := last_link(fire, fuel, hay, ground):
            jobs.append((distances([fire], fuel)[tree], tree))
    for _, tree in sorted(jobs):
        # There is no time to try for a short cut over tiles that have not been seen.
        steps = distances([bot.position()], ground)
        side = next(place for place in steps if place in neighbours(tree))
        for place in way_back(side, steps)[::-1]:
            bot.step(way_between(bot.position(), place))
        bot.turn(way_between(side, tree))
        bot.dig()
    leave_when_open(bot, known)


SOLUTIONS = (cut_rows, cut_rows, cut_across, cut_most_urgent, cut_most_urgent)
