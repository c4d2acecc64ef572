"""The top levels of `spawner` and `siege`: more spawners than the kit can stop at once.

A spawner's timer starts again whenever it is lit, if only for a tick. So one torch is carried on a
patrol: set down and dug up again at a few places, in a round that is no longer than the timer. The
spawners that it misses are lit by torches that are left standing, or are walled in with planks.
"""

import functools
import heapq
import random
from collections.abc import Callable, Collection

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area, beside
from voyager_lite.world.challenges.families.common.grid import distances, places_of, way_back
from voyager_lite.world.challenges.families.common.walking import measure_light
from voyager_lite.world.challenges.moves import (
    COMPASS,
    Known,
    exit_of,
    goal_of,
    neighbours,
    survey,
    walk_to,
    way_between,
)

#: The cave reaches this far from its middle, and this share of it is rock.
RADIUS, ROCK = 9, 0.36
#: The day leaves ample time to explore. The night lasts this many of the spawners' delays.
DUSK, WAVES = 800, 8
#: The ticks of a flash, in which a torch is set down and dug up again.
FLASH = 2
#: Of this many random rounds, the one that lights the most is planted.
PATROLS_TRIED = 16
MOST_SPAWNERS = 48
#: Something to do, the way that the player faces after it, and the tile that it uses.
Move = tuple[str, str, Place]
#: Given the spawners that a round lights and the tiles that it uses: where to set items down so as
#: to stop the other spawners, or None if there are too few.
StopRest = Callable[[int, set[Place]], list[Place] | None]


def draw_cave(room: Draft, standing: int = 0, planks: int = 0) -> None:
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
    planks = _draw_alcoves(room, edge, door, planks)
    edge -= room.tiles.keys()
    room.put(rng.sample(sorted(edge), min(len(edge), MOST_SPAWNERS)), "zombie_spawner", fixed=True)
    room.start(home)
    room.exit(door)
    room.kit.update(torch=standing + 1, oak_planks=planks)
    room.require("ticks", at_least=DUSK + WAVES * delay)
    room.require("creatures", "zombie", at_most=0)
    room.require("harm", at_most=0)
    room.ticks = DUSK + (WAVES + 2) * delay
    room.night = DUSK, 20_000  # no dawn comes to clear the zombies away, even in a dungeon


def _draw_alcoves(room: Draft, edge: set[Place], door: Place, most: int) -> int:
    """Open some tiles of the edge, with spawners behind each that a plank there would wall in.
    Returns how many were opened."""
    opened = 0
    barred = {door, *beside(door)}
    for mouth in room.rng.sample(sorted(edge), len(edge)) if most else ():
        behind = [
            place
            for place in beside(mouth)
            if place not in barred and max(map(abs, place)) <= RADIUS + 1
            if room.tiles.keys().isdisjoint([place, *beside(place)])
        ]
        if behind and opened < most and mouth not in barred:
            room.put(mouth, "flagstone")
            room.put(behind, "zombie_spawner", fixed=True)
            barred.update(other for place in behind for other in [place, *beside(place)])
            opened += 1
    return opened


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
    """Where some torches could stand, by the spawners lit. Dominated choices are left out."""
    choices: dict[int, list[Place]] = {0: []}
    sites = undominated({lit: [place] for place, lit in lights.items()})
    for _ in range(torches):
        choices = undominated({a | b: choices[a] + sites[b] for a in choices for b in sites})
    return choices


def undominated(choices: dict[int, list[Place]]) -> dict[int, list[Place]]:
    """The choices whose lit spawners are not a subset of another choice's."""
    kept: dict[int, list[Place]] = {}
    for lit in sorted(choices, reverse=True):
        if not any(lit | other == other for other in kept):
            kept[lit] = choices[lit]
    return kept


def shortest_patrol(
    home: Place, lights: dict[Place, int], stop_rest: StopRest
) -> tuple[list[Move], list[Place]]:
    """The quickest round for whose lit spawners `stop_rest` finds sites, and those sites.

    This is A* over the player's place and facing and the spawners lit so far. A state is dropped
    if the same place and facing were reached as soon with at least those spawners lit.
    """
    to_home = distances([home], lights)
    reached: dict[tuple[Place, str], list[int]] = {}
    queue: list[tuple[int, int, Place, str, list[Move]]] = [(0, 0, home, "", [])]
    while True:
        estimate, minus_lit, here, facing, moves = heapq.heappop(queue)
        lit, ticks = -minus_lit, estimate - to_home[here]
        earlier = reached.get((here, facing), [])
        if any(other & lit == lit for other in reversed(earlier)):
            continue
        reached[here, facing] = [other for other in earlier if other & lit != other] + [lit]
        if here == home:
            sites = stop_rest(lit, {home, *(tile for _, _, tile in moves)})
            if sites is not None:
                return moves, sites
        for way, there in zip(COMPASS, neighbours(here), strict=True):
            if there not in to_home:
                continue
            onward = [(1, lit, there, ("step", way, there))]
            if facing and COMPASS[facing] == (here[0] - there[0], here[1] - there[1]):
                onward.append((1, lit, there, ("step_back", facing, there)))
            if lights[there] & ~lit:
                flash = "flash", way, there
                onward.append((FLASH + (way != facing), lit | lights[there], here, flash))
            for cost, now_lit, place, move in onward:
                total = ticks + cost + to_home[place]
                heapq.heappush(queue, (total, -now_lit, place, move[1], [*moves, move]))


def walk_round(bot: BasicBot, moves: list[Move]) -> None:
    for move, way, _ in moves:
        if move == "step":
            bot.step(way)
        elif move == "step_back":
            bot.step_back()
        else:
            if bot.facing() != way:
                bot.turn(way)
            bot.place("torch")
            bot.dig()


def guard_cave(
    bot: BasicBot,
    known: Known,
    lights: dict[Place, int],
    item: str,
    stop_rest: StopRest,
) -> None:
    """Set down the items that stay, farthest first, and walk the round until the exit opens."""
    home = next(place for place in neighbours(exit_of(bot)) if place in lights)
    moves, sites = shortest_patrol(home, lights, stop_rest)
    steps = distances([home], lights)
    for site in sorted(sites, key=lambda place: -steps[place]):
        walk_to(bot, [min(neighbours(site), key=lambda place: steps.get(place, 999))], known)
        bot.turn(way_between(bot.position(), site))
        bot.place(item)
        known[site] = bot.look()
    walk_to(bot, [home], known)
    while not goal_of(bot).conditions[0].met:
        walk_round(bot, moves)
        bot.wait(0 if moves else 1)  # the round is empty if the standing items are enough
    bot.step(bot.toward("exit"))


def patrol_and_light(bot: BasicBot, torches: int = 1) -> None:
    """Leave so many torches standing, to light what the patrol does not."""
    reach, known = measure_light(bot), survey(bot)
    lights = spawners_lit(known, reach)
    choices = standing_choices(lights, torches)
    everything = functools.reduce(lambda a, b: a | b, lights.values())

    def light_rest(lit: int, used: set[Place]) -> list[Place] | None:
        return next((choices[more] for more in choices if lit | more == everything), None)

    guard_cave(bot, known, lights, "torch", light_rest)


def patrol_and_light_with_two(bot: BasicBot) -> None:
    patrol_and_light(bot, 2)


def patrol_and_wall_in(bot: BasicBot) -> None:
    """Put a plank on every open side of the spawners that the patrol does not light."""
    reach, known = measure_light(bot), survey(bot)
    lights, planks = spawners_lit(known, reach), bot.count("oak_planks")
    sides = [lights.keys() & neighbours(each) for each in places_of(known, "zombie_spawner")]

    def wall_in_rest(lit: int, used: set[Place]) -> list[Place] | None:
        sites = {
            side for number, each in enumerate(sides) if not lit >> number & 1 for side in each
        }
        return sorted(sites) if len(sites) <= planks and sites.isdisjoint(used) else None

    guard_cave(bot, known, lights, "oak_planks", wall_in_rest)
