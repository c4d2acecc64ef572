"""The top levels of `spawner`: a cave with more spawners than the torches can light at once.

A spawner's timer starts again whenever it is lit, if only for a tick. So most torches are left
standing, and the last is carried on a patrol: set down and dug up again at a few places, in a
round that is no longer than the timer.
"""

import heapq
import random
from collections.abc import Collection

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area, beside
from voyager_lite.world.challenges.families._land import distances, places_of, way_back
from voyager_lite.world.challenges.moves import (
    COMPASS,
    Known,
    exit_of,
    face,
    goal_of,
    neighbours,
    survey,
    walk_to,
)

#: The cave reaches this far from its middle, and this share of it is rock.
RADIUS, ROCK = 9, 0.36
#: The day leaves ample time to explore. The night lasts this many of the spawners' delays.
DUSK, WAVES = 800, 8
#: The ticks that it takes to set a torch down and to dig it up.
FLASH = 2
#: Of this many random rounds, the one that lights the most is planted.
PATROLS_TRIED = 16
MOST_SPAWNERS = 30
#: Something to do, and the way that the player faces after it.
Move = tuple[str, str]


def draw_cave(room: Draft, standing: int) -> None:
    """`standing` torches stay in one place, and one more is carried."""
    rng, reach, delay = room.rng, room.range("light"), room.delay("spawn_zombie")
    cave = dig_cave(rng)
    home, door = next(
        (place, wall)
        for place in cave
        for wall in beside(place)
        if wall not in cave and sum(other in cave for other in beside(wall)) == 1
    )
    patrols = [random_patrol(rng, home, cave, delay) for _ in range(PATROLS_TRIED)]
    sites, trail = max(patrols, key=lambda patrol: len(distances(patrol[0], cave, reach)))
    for _ in range(standing):
        sites.append(list(distances(sites, cave, 2 * reach - 1))[-1])
    # The cave ends where the light does, and spawners that it only just reaches line that edge.
    steps = distances(sites, cave, reach - 1)
    floor = {*steps, *trail, home}
    edge = {p for place in steps if steps[place] == reach - 1 for p in beside(place)}
    edge -= {*floor, door, *beside(door)}
    room.put(sorted(floor), "flagstone")
    room.put(rng.sample(sorted(edge), min(len(edge), MOST_SPAWNERS)), "zombie_spawner", fixed=True)
    room.start(home)
    room.exit(door)
    room.kit["torch"] = standing + 1
    room.require("ticks", at_least=DUSK + WAVES * delay)
    room.require("creatures", "zombie", at_most=0)
    room.require("harm", at_most=0)
    room.ticks = DUSK + (WAVES + 2) * delay
    room.night = DUSK, 20_000  # no dawn comes to clear the zombies away, even in a dungeon


def dig_cave(rng: random.Random) -> dict[Place, int]:
    """A floor that is all of one piece, with the steps to each tile from its middle."""
    while True:
        ground = {p for p in area(-RADIUS, -RADIUS, RADIUS, RADIUS) if rng.random() > ROCK}
        if len(cave := distances([(0, 0)], ground)) >= 2 * RADIUS**2:
            return cave


def random_patrol(
    rng: random.Random, home: Place, floor: Collection[Place], ticks: int
) -> tuple[list[Place], list[Place]]:
    """A round from `home` of at most so many ticks: the sites of its flashes, and its tiles."""
    to_home, here = distances([home], floor, ticks // 2), home
    sites: list[Place] = []
    trail: list[Place] = []
    while True:
        steps = distances([here], floor, 7)
        choices = [place for place in steps if steps[place] >= 3]
        for site in rng.sample(choices, min(len(choices), 12)):
            _, stand, before = way_back(site, steps)[:3]
            must_turn = abs(site[0] - before[0]) == 1
            cost = steps[site] - 1 + must_turn + FLASH
            if cost + to_home.get(stand, ticks) <= ticks:
                sites.append(site)
                trail += way_back(site, steps)
                here, ticks = stand, ticks - cost
                break
        else:
            return sites, trail + way_back(here, to_home)


def spawners_lit(known: Known, reach: int) -> dict[Place, int]:
    """For each tile of the floor, the spawners that a torch there would light, as bits."""
    lights = {place: 0 for place, tile in known.items() if tile.free}
    for number, spawner in enumerate(places_of(known, "zombie_spawner")):
        for place in distances([spawner], lights, reach):
            if place != spawner:
                lights[place] |= 1 << number
    return lights


def standing_choices(lights: dict[Place, int], torches: int) -> dict[int, list[Place]]:
    """Where some torches could stand, by the spawners lit. No choice is a part of another."""
    choices: dict[int, list[Place]] = {0: []}
    sites = widest({lit: [place] for place, lit in lights.items()})
    for _ in range(torches):
        choices = widest({a | b: choices[a] + sites[b] for a in choices for b in sites})
    return choices


def widest(choices: dict[int, list[Place]]) -> dict[int, list[Place]]:
    kept: dict[int, list[Place]] = {}
    for lit in sorted(choices, reverse=True):
        if not any(lit | other == other for other in kept):
            kept[lit] = choices[lit]
    return kept


def shortest_patrol(
    home: Place, lights: dict[Place, int], choices: dict[int, list[Place]]
) -> tuple[list[Move], list[Place]]:
    """The quickest round that lights all that one of the `choices` leaves dark, and that choice.

    This is A* over the player's place and facing and the spawners lit so far. A state is dropped
    if the same place and facing were reached as soon with at least those spawners lit.
    """
    everything, to_home = 0, distances([home], lights)
    for lit in lights.values():
        everything |= lit
    reached: dict[tuple[Place, str], list[int]] = {}
    queue: list[tuple[int, int, Place, str, list[Move]]] = [(0, 0, home, "", [])]
    while True:
        estimate, minus_lit, here, facing, moves = heapq.heappop(queue)
        lit, ticks = -minus_lit, estimate - to_home[here]
        earlier = reached.setdefault((here, facing), [])
        if lit in [other & lit for other in earlier]:
            continue
        earlier.append(lit)
        for standing, sites in choices.items() if here == home else ():
            if lit | standing == everything:
                return moves, sites
        for way, there in zip(COMPASS, neighbours(here), strict=True):
            if there not in to_home:
                continue
            onward = [(1, lit, there, ("step", way))]
            if facing and COMPASS[facing] == (here[0] - there[0], here[1] - there[1]):
                onward.append((1, lit, there, ("step_back", facing)))
            if lights[there] & ~lit:
                onward.append((FLASH + (way != facing), lit | lights[there], here, ("flash", way)))
            for cost, now_lit, place, move in onward:
                total = ticks + cost + to_home[place]
                heapq.heappush(queue, (total, -now_lit, place, move[1], [*moves, move]))


def measure_light(bot: BasicBot) -> int:
    """How many tiles a torch lights."""
    bot.turn(next(way for way in COMPASS if bot.look(way).name == "flagstone"))
    bot.place("torch")
    reach = bot.look(distance=0).light
    bot.dig()
    return reach


def walk_round(bot: BasicBot, moves: list[Move]) -> None:
    for move, way in moves:
        if move == "step":
            bot.step(way)
        elif move == "step_back":
            bot.step_back()
        else:
            if bot.facing() != way:
                bot.turn(way)
            bot.place("torch")
            bot.dig()


def patrol(bot: BasicBot, standing: int = 1) -> None:
    """Explore, put up the torches that stay, and walk the round until the exit opens beside it."""
    reach, known = measure_light(bot), survey(bot)
    lights = spawners_lit(known, reach)
    home = next(place for place in neighbours(exit_of(bot)) if place in lights)
    moves, sites = shortest_patrol(home, lights, standing_choices(lights, standing))
    for site in sites:
        face(bot, site, known)
        bot.place("torch")
    walk_to(bot, [home], known)
    while not goal_of(bot).conditions[0].met:
        walk_round(bot, moves or [("flash", bot.facing())])
    bot.step(bot.toward("exit"))


def patrol_with_two_standing(bot: BasicBot) -> None:
    patrol(bot, 2)
