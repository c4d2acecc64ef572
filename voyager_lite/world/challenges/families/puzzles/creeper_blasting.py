"""The top levels of `creeper`: vaults of obsidian, which only a creeper's blast can wreck.

There is one creeper for each vault, and it must blow up on the tile in the vault's very middle. It
can be led through a vault that has two openings. Into one with a single opening it must be driven
by two blows, which takes every tick of its fuse.
"""

import heapq
import random

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area, beside
from voyager_lite.world.challenges.families.common.fights import places_in_view
from voyager_lite.world.challenges.families.common.grid import distance, distances
from voyager_lite.world.challenges.moves import (
    COMPASS,
    Known,
    face,
    leave,
    look_around,
    neighbours,
    survey,
    way_between,
)
from voyager_lite.world.challenges.shapes import hall

#: A creeper lights its fuse beside the player, and stands still while that burns. It blows up in
#: the tick after the fuse has burned for FUSE ticks, unless the player is then out of its RANGE.
FUSE, RANGE = 3, 2
#: From the middle of one vault to the middle of the next. That leaves streets two tiles wide.
PITCH = 5
ARMOUR = ("diamond_helmet", "diamond_chestplate", "diamond_leggings", "diamond_boots")
TICKS_PER_VAULT = 175
#: A creeper seldom steps along the shorter axis. Relying on that costs about this many ticks.
UNLIKELY_STEP_COST = 12
#: The place of the player, that of the creeper, and how long its fuse has burned.
State = tuple[Place, Place, int]
#: By where the player stands: the way to the vault's middle, and the blows that it takes.
Stands = dict[Place, tuple[str, int]]


def draw_obsidian_vaults(room: Draft, columns: int, dead_ends: int) -> None:
    """Two rows of vaults, and in the wall by each a cell with a creeper, shut with hay."""
    rng, width, height = room.rng, columns * PITCH + 2, 2 * PITCH + 2
    hall(room, width, height, "flagstone")
    middles = [(3 + x * PITCH, 3 + y * PITCH) for x, y in area(0, 0, columns - 1, 1)]
    for number, (x, y) in enumerate(rng.sample(middles, len(middles))):
        openings = rng.sample(beside((x, y)), 1 if number < dead_ends else 2)
        room.put(area(x - 1, y - 1, x + 1, y + 1), "obsidian")
        room.put([(x, y), *openings], "flagstone")
        cell_x = x + rng.randint(-1, 1)
        wall_y, cell_y = (-1, -2) if y < PITCH else (height, height + 1)
        room.put((cell_x, wall_y), "hay_block")
        room.put((cell_x, cell_y), "flagstone", creature="creeper")
    room.kit.update(ARMOUR)
    room.require("blocks", "obsidian", at_most=0)
    room.require("creatures", "creeper", at_most=0)
    room.ticks = TICKS_PER_VAULT * (len(middles) + 1)


def stands_at(middle: Place, floor: set[Place]) -> Stands:
    """Just inside each opening of a vault that has two; or across the street from its only one."""
    x, y = middle
    openings = [(dx, dy) for dx, dy in COMPASS.values() if (x + dx, y + dy) in floor]
    blows = 2 if len(openings) == 1 else 0
    return {
        (x + dx * (blows + 1), y + dy * (blows + 1)): (way_between((x + dx, y + dy), middle), blows)
        for dx, dy in openings
    }


def chasing_steps(creeper: Place, player: Place) -> list[tuple[Place, int]]:
    """Where a creeper steps toward the player, with the cost of counting on each step."""
    (x, y), dx, dy = creeper, player[0] - creeper[0], player[1] - creeper[1]
    sideways, upright = (x + (dx > 0) - (dx < 0), y), (x, y + (dy > 0) - (dy < 0))
    likely, other = (sideways, upright) if abs(dx) > abs(dy) else (upright, sideways)
    return [(likely, 1), (other, UNLIKELY_STEP_COST)] if dx and dy else [(likely, 1)]


def outcomes(state: State, step: Place, floor: set[Place]) -> list[tuple[State, int]]:
    """What can follow when the player goes to a place, other than a blast, and at what cost."""
    _, creeper, fuse = state
    if fuse and distance(step, creeper) <= RANGE:
        return [((step, creeper, fuse + 1), 1)] if fuse < FUSE else []
    found = []
    for place, cost in chasing_steps(creeper, step):
        place = place if place in floor and place != step else creeper
        found.append(((step, place, int(distance(step, place) == 1)), cost))
    return found


def plan_lure(stands: Stands, floor: set[Place], streets: set[Place]) -> dict[State, Place]:
    """The player's next place in each state that has the creeper near.

    This is Dijkstra's search, backward from the states in which the player waits at a stand and the
    creeper steps onto the tile ahead. The player keeps to the `streets`, which have no dead end.
    """
    near = [
        (dx, dy, fuse)
        for dx in range(-3, 4)
        for dy in range(-3, 4)
        for fuse in {1: (1, 2, 3), 2: (0, 2, 3), 3: (0,)}.get(abs(dx) + abs(dy), ())
    ]
    sources: dict[State, list[tuple[int, State, Place]]] = {}
    for x, y in streets:
        steps = [step for step in [(x, y), *neighbours((x, y))] if step in streets]
        for state in [((x, y), (x + dx, y + dy), fuse) for dx, dy, fuse in near]:
            for step in steps if state[1] in floor else ():
                for after, cost in outcomes(state, step, floor) if step != state[1] else ():
                    sources.setdefault(after, []).append((cost, state, step))
    queue = []
    for (x, y), (way, _) in stands.items():
        ahead = x + COMPASS[way][0], y + COMPASS[way][1]
        queue += [each for each in sources.get(((x, y), ahead, 1), []) if each[1][0] == (x, y)]
    heapq.heapify(queue)
    plan: dict[State, Place] = {}
    while queue:
        total, state, step = heapq.heappop(queue)
        if state not in plan:
            plan[state] = step
            for cost, before, move in sources.get(state, []):
                if before not in plan:
                    heapq.heappush(queue, (total + cost, before, move))
    return plan


def lure(bot: BasicBot, middle: Place, creeper: Place, known: Known) -> None:
    """Have the one creeper that is loose blow up on a tile."""
    floor = {place for place, tile in known.items() if tile.free} | {creeper}
    streets = {(x, y) for x, y in floor if max(abs(x - middle[0]), abs(y - middle[1])) < PITCH - 1}
    for _ in range(2):
        streets = {p for p in streets if len(streets.intersection(neighbours(p))) > 1}
    stands, rng, fuse = stands_at(middle, floor), random.Random(0), 0
    plan = plan_lure(stands, floor, streets)
    while True:
        here, seen = bot.position(), [p for p in places_in_view(bot, "creeper") if p in floor]
        if fuse and distance(here, creeper) <= RANGE:
            fuse, seen = fuse + 1, [creeper]
        else:
            fuse = int(bool(seen) and distance(here, seen[0]) == 1)
        if seen:
            creeper = seen[0]
        elif approach(here, creeper, streets) == here:
            creeper = rng.choice(sorted(streets - {here}))  # it is lost, so search anywhere
        way, blows = stands.get(here, ("", 0))
        if fuse == 1 and way == bot.facing() and bot.look().creature:
            return set_off(bot, blows)
        step = plan.get((here, creeper, fuse)) if seen else None
        step = step or approach(here, creeper, streets)
        if step == here:
            bot.turn(way or "ahead")
        else:
            bot.step(way_between(here, step))


def approach(here: Place, creeper: Place, streets: set[Place]) -> Place:
    """The first step on the way to the place in the streets that is nearest to a creeper."""
    steps = distances([min(sorted(streets), key=lambda p: distance(p, creeper))], streets)
    return min([here, *neighbours(here)], key=lambda place: steps.get(place, 999))


def set_off(bot: BasicBot, blows: int) -> None:
    """Stay in range of a creeper that has just lit its fuse. Each blow drives it back a tile."""
    if blows:
        bot.attack()
        bot.step()
        bot.attack()
    else:
        bot.wait(FUSE)


def blast_vaults(bot: BasicBot) -> None:
    """Put on the armour. Then let out one creeper at a time, and lure it to the nearest vault."""
    for piece in ARMOUR:
        bot.equip(piece)
    known = survey(bot)
    walls = {place for place, tile in known.items() if tile.name == "obsidian"}
    corners = [(dx, dy) for dx in (-1, 1) for dy in (-1, 1)]
    middles = [(x, y) for x, y in known if all((x + dx, y + dy) in walls for dx, dy in corners)]
    bales = [place for place, tile in known.items() if tile.name == "hay_block"]
    while bales:
        bale = min(bales, key=lambda place: distance(place, bot.position()))
        middle = min(middles, key=lambda place: distance(place, bale))
        bales.remove(bale)
        middles.remove(middle)
        face(bot, bale, known)
        known[bale], cell = bot.look(distance=0), bot.look(distance=2)
        bot.dig()
        lure(bot, middle, (cell.x, cell.y), known)
        look_around(bot, known)
    leave(bot, known)
