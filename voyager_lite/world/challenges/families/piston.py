"""Build a machine that pushes blocks onto their marks during the test, when the player cannot act.

1. One block, in a niche of a short corridor.
2. Two, along a winding corridor.
3. Some of the blocks must stay where they are.
4. An open hall. One block needs several pushes, and the test switches on a lever for each in turn.
5. More pushes from one lever, so repeaters have to fire the pistons in the right order.
"""

from itertools import pairwise, product

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place
from voyager_lite.world.challenges.families._circuit_rooms import (
    cut_niches,
    hall_with_ports,
    numbers,
    openings,
    settling_time,
)
from voyager_lite.world.challenges.families._circuits import (
    Board,
    Net,
    Part,
    bare_floor,
    build,
    wire_up,
)
from voyager_lite.world.challenges.families._wiring import (
    face_bare_floor,
    fill_niche,
    lay,
)
from voyager_lite.world.challenges.moves import COMPASS, Known, leave, survey
from voyager_lite.world.challenges.shapes import winding_path

GROUP = "machines"
#: The marks of where blocks must go, of where those start, and of blocks that must stay.
TARGET, START, STAY = 1, 2, 3
#: Slower than any wire across the hall. The space after it keeps it away from the pistons.
DELAY = ("aEEEEx      ",)


def draw(room: Draft, level: int) -> None:
    moved, kept = _draw_corridor(room, level) if level <= 3 else _draw_hall(room, level)
    # Until the test starts, the blocks must be where they were, and there must be no others.
    room.require("blocks", "hay_block", mark=START, at_least=moved)
    room.require("blocks", "hay_block", at_most=moved + kept)
    room.require("blocks", "hay_block", mark=TARGET, at_least=moved, after_test=True)
    if kept:
        room.require("blocks", "hay_block", mark=STAY, at_least=kept)
        room.require("blocks", "hay_block", mark=STAY, at_least=kept, after_test=True)


def _draw_corridor(room: Draft, level: int) -> tuple[int, int]:
    """Each niche has space for a piston, then a block, then space behind it. Like `_draw_hall`,
    this returns how many blocks must move, and how many must stay."""
    rng, reach, niches = room.rng, room.range("power"), None
    moved, kept = (1, 0) if level == 1 else (2, rng.randint(1, 2) if level == 3 else 0)
    while not niches:
        length = rng.randint(5, 8) if level == 1 else rng.randint(9, reach + 1)
        *path, door = winding_path(rng, length + 1, bends=level > 1)
        floor = [*path, door]
        niches = cut_niches(rng, floor, [(openings(floor), 3)] * (moved + kept))
    room.put(path)
    for n, (_, space, block, behind) in enumerate(niches):
        room.put(space)
        room.put(block, "hay_block", mark=START if n < moved else STAY)
        room.put(behind, mark=TARGET if n < moved else 0)
    room.put(path[0], "lever", input=1)
    room.start(path[0])
    room.exit(door)
    room.kit.update(redstone=length + kept, piston=moved + kept)
    room.test(settling_time(room, 0), inputs=[1])
    room.ticks = 40 + 7 * length
    return moved, kept


def _draw_hall(room: Draft, level: int) -> tuple[int, int]:
    """The target is some steps up a staircase from the block."""
    rng = room.rng
    pushes = rng.randint(2, 3) if level == 4 else rng.randint(3, 4)
    width, height = rng.randint(19, 20), rng.randint(13, 17)
    ports = numbers(rng, pushes if level == 4 else 1)
    hall_with_ports(room, width, height, ports, [])
    steps = rng.sample([pushes // 2, pushes - pushes // 2], 2)
    x, y = rng.randint(width - 5, width - 4) - steps[0], rng.randint(4, height - 5 - steps[1])
    ends = [(x, y), (x + steps[0], y + steps[1])]
    rng.shuffle(ends)
    room.put(ends[0], "hay_block", mark=START)
    room.put(ends[1], mark=TARGET)
    room.kit.update(redstone=128, piston=pushes, repeater=10 if level == 4 else 28, crossing=12)
    for count in range(1, len(ports) + 1):
        room.test(settling_time(room, room.kit["repeater"]), inputs=list(range(1, count + 1)))
    room.ticks = 1000 if level == 4 else 1400
    return 1, 0


def fit_pistons(bot: BasicBot) -> None:
    """Put a piston in each niche beside the player whose block has to move, and wire in others."""
    for way in ("left", "right"):
        if bot.look(way).name == "cave_floor" and bot.look(way, 2).name == "hay_block":
            wanted = bot.look(way, 2).mark == START
            fill_niche(bot, way, "piston" if wanted else "redstone", "ahead")


def push_from_corridor(bot: BasicBot) -> None:
    while face_bare_floor(bot):
        lay(bot, "redstone")
        fit_pistons(bot)
    leave(bot)


def plan_pushes(start: Place, target: Place) -> tuple[Board, list[Place]]:
    """The pistons in the order that they fire, and the tiles that the block passes over.

    A piston has to be right behind the block, so two pushes in a row cannot go the same way.
    """
    count = abs(target[0] - start[0]) + abs(target[1] - start[1])
    for ways in product(COMPASS, repeat=count):
        pistons: Board = {}
        track = [start]
        for way in ways:
            (x, y), (dx, dy) = track[-1], COMPASS[way]
            pistons[x - dx, y - dy] = ("piston", way)
            track.append((x + dx, y + dy))
        if track[-1] == target and pistons.keys().isdisjoint(track):
            return pistons, track
    raise ValueError("no staircase leads to the target")


def set_up_pistons(bot: BasicBot, known: Known) -> tuple[list[Place], set[Place]]:
    """Returns the pistons in the order that they fire, and the floor that is left for wires."""
    marks = {tile.mark: place for place, tile in known.items()}
    pistons, track = plan_pushes(marks[START], marks[TARGET])
    floor = bare_floor(known) - {*pistons, *track}
    build(bot, pistons, known)
    return list(pistons), floor


def push_by_levers(bot: BasicBot) -> None:
    known = survey(bot)
    pistons, floor = set_up_pistons(bot, known)
    wire_up(bot, [], list(enumerate(pistons, 1)), floor, known)
    leave(bot, known)


def push_by_delays(bot: BasicBot) -> None:
    """A chain of delays starts at the lever, and each piston takes its power from the next link."""
    known = survey(bot)
    pistons, floor = set_up_pistons(bot, known)
    links: list[Net] = [1, *(f"delay {n}" for n in range(1, len(pistons)))]
    delays: list[Part] = [(DELAY, {"a": a, "x": x}) for a, x in pairwise(links)]
    wire_up(bot, [delays], list(zip(links, pistons, strict=True)), floor, known)
    leave(bot, known)


SOLUTIONS = (
    push_from_corridor,
    push_from_corridor,
    push_from_corridor,
    push_by_levers,
    push_by_delays,
)
