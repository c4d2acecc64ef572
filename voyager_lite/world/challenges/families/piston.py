"""Build a machine that pushes blocks onto their marks during the test, when the player cannot act.

1. One block, in a niche of a short corridor.
2. Two, along a winding corridor.
3. Some of the blocks must stay where they are.
4. A hall with few parts and no wire. A block must go three tiles straight on. New: a piston
   passes the signal on by pushing a torch. Each piston behind the block has to be pushed there, and
   then draw back to make way for the next.
5. A second block, the tiles beside which must be left bare.
"""

import random

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area, beside
from voyager_lite.world.challenges.families.circuits.rooms import (
    cut_niches,
    openings,
    settling_time,
)
from voyager_lite.world.challenges.families.circuits.wiring import face_bare_floor, fill_niche, lay
from voyager_lite.world.challenges.families.common.grid import distances
from voyager_lite.world.challenges.families.puzzles.piston_chains import (
    Hall,
    Parts,
    shifted,
    try_plan,
)
from voyager_lite.world.challenges.moves import (
    Known,
    exit_of,
    goal_of,
    leave,
    neighbours,
    survey,
    walk_to,
    way_between,
)
from voyager_lite.world.challenges.shapes import winding_path

GROUP = "machines"
#: The marks of where blocks must go, of where those start, of blocks that must stay, and of floor
#: that must be left bare.
TARGET, START, STAY, BARE = 1, 2, 3, 4
#: A hall's kit has the parts for the best plan of so many random tries.
TRIES = 4
MOST_TRIES = 4000
#: The tile before a hall's exit, which no part may block.
DOORSTEP = (0, 0)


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


def _choose_hall(rng: random.Random, level: int, width: int, height: int) -> Hall:
    """One block's target is three tiles straight on. Level 5 adds one that goes diagonally."""
    x, y = width - rng.randint(7, 8), height - rng.randint(6, 7)
    dx, dy = rng.choice([(3, 0), (3, 0), (0, 3), (0, -3)])
    blocks, bare = [((x, y), (x + dx, y + dy))], set[Place]()
    near = set(area(x - 4, y - 4, x + 4, y + 4))
    if level == 5:
        x, y = rng.randint(5, 7), rng.randint(3, 4)
        blocks.append(((x, y), (x + rng.choice([-1, 1]), y + rng.choice([-1, 1]))))
        bare.update(beside((x, y)))
        near.update(area(x - 2, y - 2, x + 2, y + 2))
    sites = [(x, y) for x, y in area(1, 1, width - 2, height - 2) if x % 2 and y % 2]
    pillars = rng.sample([place for place in sites if place not in near], 8)
    floor = set(area(0, 0, width - 1, height - 1)).difference(pillars, dict(blocks), [DOORSTEP])
    return floor, bare, ((-1, rng.randint(3, height - 4)), (1, 0)), blocks


def _draw_hall(room: Draft, level: int) -> tuple[int, int]:
    rng, plans = room.rng, list[Parts]()
    width, height = (19, 15) if level == 4 else (20, 20)
    while not plans:
        hall = _choose_hall(rng, level, width, height)
        plans = [plan for _ in range(TRIES) if (plan := try_plan(hall, rng))]
    floor, bare, (lever, _), blocks = hall
    room.put(sorted(floor))
    room.put(sorted(bare), mark=BARE)
    for start, target in blocks:
        room.put(start, "hay_block", mark=START)
        room.put(target, mark=TARGET)
    room.put(lever, "lever", input=1, locked=True)
    room.start((0, height // 2))
    # The exit is far from the blocks, or a chain could be set off by hand just before the test.
    room.exit((-1, 0))
    room.put(DOORSTEP, "flagstone", fixed=True)
    if bare:
        room.require("blocks", "cave_floor", mark=BARE, at_least=len(bare))
    plan = min(plans, key=len)
    room.kit.update(item for item, _ in plan.values())
    room.test(len(plan), inputs=[1])
    room.ticks = 300 + 10 * len(plan)
    return len(blocks), 0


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


def read_hall(known: Known) -> Hall:
    floor = {place for place, tile in known.items() if tile.name == "cave_floor"}
    lever = next(place for place, tile in known.items() if tile.input)
    x, y = next(place for place in neighbours(lever) if place in floor)
    marked = {mark: [p for p in known if known[p].mark == mark] for mark in (TARGET, START, BARE)}
    blocks = [
        (start, min(marked[TARGET], key=lambda p: (p[0] - start[0]) ** 2 + (p[1] - start[1]) ** 2))
        for start in marked[START]
    ]
    return floor, set(marked[BARE]), (lever, (x - lever[0], y - lever[1])), blocks


def set_down(bot: BasicBot, parts: Parts, item: str, known: Known) -> None:
    """Build the parts of one kind, nearest first, without walling in the player or a site."""
    todo = {place for place in parts if parts[place][0] == item}
    door, ground = exit_of(bot), {place for place in known if known[place].free}
    while todo:
        for place in distances([bot.position()], ground):
            if place in todo:
                outside = set(distances([door], ground - {place}))
                if todo - {place} <= outside:
                    break
        todo.remove(place)
        walk_to(bot, outside.intersection(neighbours(place)), known)
        bot.turn(way_between(bot.position(), place))
        bot.place(item, way_between(place, shifted(place, parts[place][1])))
        known[place] = bot.look()
        if not known[place].free:
            ground.remove(place)


def push_by_chain_reaction(bot: BasicBot) -> None:
    known, rng = survey(bot), random.Random(0)
    hall, most = read_hall(known), sum(dict(goal_of(bot).kit).values())
    plans = (try_plan(hall, rng) for _ in range(MOST_TRIES))
    parts = next(plan for plan in plans if plan and len(plan) <= most)
    # The torches go first, as one that is being turned would fire a piston beside it.
    set_down(bot, parts, "redstone_torch", known)
    set_down(bot, parts, "piston", known)
    leave(bot, known)


SOLUTIONS = (*[push_from_corridor] * 3, push_by_chain_reaction, push_by_chain_reaction)
