"""Clear trees from the path of a fire, so that it goes out before it reaches the marked hay.

1. One row of trees.
2. Several rows, and only one tree of each may be felled.
3. A thick wood. New: cut a line right across it, between the fire and the hay.
4. Several fires spread along lines of trees to six bales. The cuts must be made in an order that
   wastes hardly a step or a turn, and they open the way to one another.
   New: a tree is set alight and put out in half the time that it takes to fell it.
5. Seven bales.
"""

import math

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area
from voyager_lite.world.challenges.families.common.grid import distances, places_of, way_back
from voyager_lite.world.challenges.families.common.rooms import count_marked, walkway
from voyager_lite.world.challenges.families.common.walking import (
    is_beside_mark,
    leave_when_open,
    sides_of_walkway,
)
from voyager_lite.world.challenges.families.puzzles.firebreak_planner import (
    Pose,
    plan_cuts,
    threat_of,
    walk_up_to,
    with_flint,
)
from voyager_lite.world.challenges.families.puzzles.firebreak_rooms import draw_trails
from voyager_lite.world.challenges.moves import Known, goal_of, leave, look_around, way_between

GROUP = "land"
#: The ticks that it takes to turn to a tree, and fell it by hand.
FELLING = 5


def draw(room: Draft, level: int) -> None:
    if level <= 2:
        _draw_rows(room, level)
    elif level == 3:
        _draw_wood(room)
    else:
        draw_trails(room, level + 2)
    room.require("blocks", "hay_block", mark=1, at_least=count_marked(room, 1))
    room.require("blocks", "fire", at_most=0)
    room.ticks = 2 * room.delay("burn_out") + (10, 16, 24, 30, 30)[level - 1] * room.delay("ignite")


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


def cut_in_time(bot: BasicBot, cuts: list[Pose], ground: set[Place]) -> None:
    for side, tree in cuts:
        for place in walk_up_to((side, tree), distances([bot.position()], ground)):
            bot.step(way_between(bot.position(), place))
        if bot.facing() != way_between(side, tree):
            bot.turn(way_between(side, tree))
        if bot.look().name != "fire":
            bot.use("flint_and_steel")
        bot.dig()
        ground.add(tree)


def outrun_fires(bot: BasicBot) -> None:
    """There is no time to measure the fire's pace, so plan for the fastest that can be beaten."""
    known: Known = {}
    look_around(bot, known)
    logs, hay = places_of(known, "oak_log"), places_of(known, "hay_block")
    steps = distances(places_of(known, "fire"), {*logs, *hay})
    paths = [way_back(bale, steps)[::-1] for bale in hay]
    loose = {tree for tree in logs if not known[tree].fixed}
    ground = set(places_of(known, "flagstone"))
    start = (bot.position(), (bot.look().x, bot.look().y))
    for pace in range(4, 16):
        threats = [threat_of(path, loose, pace) for path in paths]
        if cuts := plan_cuts(start, ground, threats, pace, with_flint):
            cut_in_time(bot, cuts, ground)
            break
    while not goal_of(bot).is_open:
        bot.wait(4)
    leave(bot)


SOLUTIONS = (cut_rows, cut_rows, cut_across, outrun_fires, outrun_fires)
