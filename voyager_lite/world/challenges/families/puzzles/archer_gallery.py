"""The top levels of `archer`: with no weapon, have skeletons shoot zombies that are out of reach.

All of them stand on islands. A skeleton in range of the player shoots along whichever row or column
points more nearly at them, so a stand (a tile that the player waits on) aims several at once. There
is little more time than the fewest stands that cover every zombie take. No skeleton may be killed.
"""

import math
import random
from collections.abc import Collection
from itertools import pairwise, permutations

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area, beside
from voyager_lite.world.challenges.families.common.grid import distance, distances
from voyager_lite.world.challenges.moves import (
    COMPASS,
    Known,
    exit_of,
    goal_of,
    neighbours,
    way_between,
)

#: How far the hall reaches from its middle, and how far out in the chasm the zombies are.
HALL, RIM = 8, 10
#: A skeleton's range, how far the player sees, and how far from the player an arrow still flies.
RANGE, VIEW, FLIGHT = 5, 5, 16
#: How many skeletons are tried for each stand. There is seldom space for them all.
SKELETONS_PER_STAND = 4
#: The ticks to look around and to leave, and those to walk to a stand and see its zombies fall.
TICKS, TICKS_PER_STAND = 195, 93
#: The harm of one arrow. The crossfire can, rarely, leave no way out of a narrow place.
MOST_HARM = 3
#: How many ticks a dodge looks ahead.
FORESIGHT = 7
#: The ticks from a skeleton's shot until it can shoot again.
RELOAD = 12
#: Where an arrow is, and its step in each tick.
Arrow = tuple[Place, Place]
#: The floor that may be free, the tiles seen, and the ticks until each skeleton can shoot.
Memory = tuple[set[Place], Known, dict[Place, int]]


def aim(skeleton: Place, player: Place) -> Place:
    """The step of an arrow that is shot at the player."""
    dx, dy = player[0] - skeleton[0], player[1] - skeleton[1]
    return ((dx > 0) - (dx < 0), 0) if abs(dx) > abs(dy) else (0, (dy > 0) - (dy < 0))


def arrow_ends(stand: Place, skeletons: Collection[Place], middle: Place) -> list[Place] | None:
    """Where on the rim the arrows end while the player stands on a tile, or None if any would hit
    the player or a skeleton. Arrows that meet are lost, so all must fly along the same axis too."""
    ends, axes = [], set()
    for x, y in [each for each in skeletons if distance(each, stand) <= RANGE]:
        dx, dy = aim((x, y), stand)
        axes.add(abs(dx))
        while max(abs(x - middle[0]), abs(y - middle[1])) < RIM:
            x, y = x + dx, y + dy
            if (x, y) == stand or (x, y) in skeletons:
                return None
        ends.append((x, y))
    return ends if len(axes) <= 1 else None


def draw_gallery(room: Draft, count: int) -> None:
    """Plant so many stands, each with its own skeletons and a zombie in the line of each."""
    rng, door = room.rng, (HALL, HALL)
    stands = _spread_out(rng, count)
    floor = set(area(-HALL, -HALL, HALL, HALL)) - {door}
    skeletons: list[Place] = []
    zombies: list[Place] = []
    for stand in stands * SKELETONS_PER_STAND:
        sites = [p for p in area(1 - HALL, 1 - HALL, HALL - 1, HALL - 1) if _is_aimed(p, stand)]
        for site in rng.sample(sites, len(sites)):
            island, ends = {site, *beside(site)}, arrow_ends(stand, [site], (0, 0))
            if (
                ends
                and distance(ends[0], stand) <= FLIGHT
                and all(distance(ends[0], zombie) > 1 for zombie in zombies)
                and _has_one_partner_at_most(site, skeletons)
                and island.isdisjoint([(0, 0), *stands, *skeletons, *beside(door)])
                and all(distance(site, s) > RANGE or _is_aimed(site, s) for s in stands)
                and all(arrow_ends(s, [site, *skeletons], (0, 0)) is not None for s in stands)
                and len(distances([(0, 0)], floor - island)) == len(floor - island)
            ):
                floor -= island
                skeletons.append(site)
                zombies.append(ends[0])
                break
    room.put(area(-RIM, -RIM, RIM, RIM), "chasm", fixed=True)
    room.put(sorted(floor), "flagstone", fixed=True)
    room.put(skeletons, "flagstone", creature="skeleton")
    room.put(zombies, "flagstone", creature="zombie")
    room.start((0, 0))
    room.exit(door)
    room.require("creatures", "zombie", at_most=0)
    room.require("creatures", "skeleton", at_least=len(skeletons))
    room.require("harm", at_most=MOST_HARM)
    room.ticks = TICKS + TICKS_PER_STAND * count


def _spread_out(rng: random.Random, count: int) -> list[Place]:
    """Places in the hall, each as far from those before it as any of a few drawn at random."""
    places = area(2 - HALL, 2 - HALL, HALL - 2, HALL - 2)
    chosen = [rng.choice(places)]
    while len(chosen) < count:
        chosen.append(max(rng.sample(places, 8), key=lambda p: min(distance(p, c) for c in chosen)))
    return chosen


def _has_one_partner_at_most(site: Place, skeletons: list[Place]) -> bool:
    """Whether no skeleton would share its row and column with more than one other.

    Each then survives the stray arrows that are shot while the player walks past.
    """

    def in_line(place: Place) -> list[Place]:
        return [s for s in skeletons if s != place and (s[0] == place[0] or s[1] == place[1])]

    partners = in_line(site)
    return not partners or (len(partners) == 1 and not in_line(partners[0]))


def _is_aimed(skeleton: Place, stand: Place) -> bool:
    """Whether it shoots past a stand, and the same way however the room is turned."""
    dx, dy = abs(stand[0] - skeleton[0]), abs(stand[1] - skeleton[1])
    return dx + dy <= RANGE and 0 != dx != dy != 0


def fewest_stands(hits: dict[frozenset[Place], Place], zombies: frozenset[Place]) -> list[Place]:
    """An exact set cover. Each round branches on the zombie that the fewest stands can hit."""
    order = sorted(zombies, key=lambda zombie: (sum(zombie in hit for hit in hits), zombie))
    widest = [hit for hit in hits if not any(hit < other for other in hits)]
    covers: dict[frozenset[Place], list[Place]] = {zombies: []}
    while frozenset() not in covers:
        longer = {}
        for left, stands in covers.items():
            zombie = next(each for each in order if each in left)
            longer.update({left - hit: [*stands, hits[hit]] for hit in widest if zombie in hit})
        covers = longer
        assert covers, "some zombie is in no line of fire"
    return covers[frozenset()]


def can_dodge(here: Place, arrows: list[Arrow], floor: set[Place], tick: int) -> bool:
    """Whether the player, on a tile after so many moves, can keep out of the way of some arrows."""
    for (x, y), (dx, dy) in arrows:
        ahead = x + dx * tick, y + dy * tick
        if here in (ahead, (ahead[0] - dx, ahead[1] - dy)):
            return False
    steps = [step for step in [here, *neighbours(here)] if step in floor]
    return tick == FORESIGHT or any(can_dodge(step, arrows, floor, tick + 1) for step in steps)


def creatures_of(known: Known, name: str) -> set[Place]:
    return {place for place, tile in known.items() if tile.creature == name}


def watch(bot: BasicBot, memory: Memory) -> list[Arrow]:
    """Take in what can be seen, once in each tick. Returns the arrows."""
    hall, known, reloading = memory
    arrows = []
    for tile in bot.find():
        known[tile.x, tile.y] = tile
        if tile.creature == "arrow":
            arrows.append(((tile.x, tile.y), COMPASS[tile.facing]))
        if tile.creature == "skeleton":
            reloading.setdefault((tile.x, tile.y), 0)
        if tile.name != "flagstone" or tile.creature == "skeleton":
            hall.discard((tile.x, tile.y))
    just_shot = {(x - dx, y - dy) for (x, y), (dx, dy) in arrows}
    for skeleton, ticks in reloading.items():
        reloading[skeleton] = (RELOAD if skeleton in just_shot else ticks) - 1
    return arrows


def move_toward(bot: BasicBot, goals: list[Place], arrows: list[Arrow], memory: Memory) -> None:
    """A tick of walking to the nearest of some places, or of waiting there, without being hit."""
    (hall, _, reloading), here = memory, bot.position()
    steps = distances(hall.intersection(goals), hall)
    ready = [skeleton for skeleton, ticks in reloading.items() if ticks <= 0]

    def danger(step: Place) -> tuple[bool, bool, int]:
        # An arrow that is shot in this tick moves as if it had been on its skeleton's tile.
        fresh = [(each, aim(each, step)) for each in ready if distance(each, step) <= RANGE]
        is_safe = can_dodge(step, arrows + fresh, hall, 1)
        return not (is_safe or can_dodge(step, arrows, hall, 1)), not is_safe, steps.get(step, 99)

    step = min((each for each in [here, *neighbours(here)] if each in hall), key=danger)
    if step == here:
        bot.wait()
    else:
        bot.step(way_between(here, step))


def square(middle: Place, reach: int) -> list[Place]:
    offsets = range(-reach, reach + 1)
    return [(middle[0] + dx, middle[1] + dy) for dx in offsets for dy in offsets]


def wait_at_stand(bot: BasicBot, stand: Place, zombies: int, memory: Memory) -> None:
    """Stay at a stand until so many zombies are left. It is safe once older arrows have landed."""
    ticks_there = 0
    while goal_of(bot).conditions[0].count > zombies:
        if ticks_there > FLIGHT:
            bot.wait()
        else:
            move_toward(bot, [stand], watch(bot, memory), memory)
            ticks_there = ticks_there + 1 if bot.position() == stand else 0
    memory[2].update(dict.fromkeys(memory[2], 0))  # any of them may be ready by now


def aim_skeletons(bot: BasicBot) -> None:
    """Look all round the rim, choose the stands, and wait at each until its zombies have fallen."""
    middle, door = bot.position(), exit_of(bot)
    hall = set(square(middle, HALL))
    known: Known = {}
    memory: Memory = hall, known, {}
    rim = sorted(set(square(middle, RIM)) - set(square(middle, RIM - 1)))
    rim.sort(key=lambda place: math.atan2(place[1] - middle[1], place[0] - middle[0]))
    arrows = watch(bot, memory)
    for place in rim + square(middle, HALL):
        while place not in known:
            move_toward(bot, square(place, VIEW), arrows, memory)
            arrows = watch(bot, memory)
    zombies, skeletons = frozenset(creatures_of(known, "zombie")), creatures_of(known, "skeleton")
    hits = {}
    for stand in sorted(distances([bot.position()], hall)):
        ends = arrow_ends(stand, skeletons, middle) or []
        hits[stand] = zombies.intersection(e for e in ends if distance(e, stand) <= FLIGHT)
    stands = fewest_stands({hit: stand for stand, hit in hits.items()}, zombies)
    here = bot.position()
    for stand in min(permutations(stands), key=lambda order: path_length([here, *order, door])):
        zombies -= hits[stand]
        wait_at_stand(bot, stand, len(zombies), memory)
    while door not in neighbours(bot.position()):
        move_toward(bot, neighbours(door), watch(bot, memory), memory)
    bot.step(way_between(bot.position(), door))


def path_length(places: list[Place]) -> int:
    return sum(distance(one, other) for one, other in pairwise(places))
