"""Light every tile of a cave, with few torches.

1. A straight tunnel.
2. A winding one.
3. Half as many torches. New: measure how far a torch shines, and go that far into the dark first.
4. Tunnels that branch. New: map them, and light the farthest dead end from as far away as can be.
5. A cavern with pillars and loops. New: greedy rules often fail, so search for a set that covers.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area, beside
from voyager_lite.world.challenges.families._land import (
    distances,
    leave_when_open,
    limit_changes,
    nearest_first,
    places_of,
)
from voyager_lite.world.challenges.moves import exit_of, face, goal_of, neighbours, survey
from voyager_lite.world.challenges.shapes import corridor, maze

GROUP = "land"


def draw(room: Draft, level: int) -> None:
    rng, reach = room.rng, room.range("light")
    if level <= 2:
        length = rng.randint(*[(10, 20), (26, 36)][level - 1])
        corridor(room, length, bends=level == 2)
        torches = length // (reach + 1) + 1
    elif level == 3:
        torches = 45 // (2 * reach + 1)
        corridor(room, torches * (2 * reach + 1) - rng.randint(0, 2))
    else:
        torches = _draw_cave(room, level)
    room.kit["torch"] = torches
    room.require("dark", at_most=0)
    limit_changes(room, torches, "cave_floor")
    room.ticks = 30 + (3, 3, 3, 6, 4)[level - 1] * len(room.tiles)


def _draw_cave(room: Draft, level: int) -> int:
    """Places for the torches are chosen first, and all that they do not light is rock."""
    rng, reach, torches = room.rng, room.range("light"), 5
    while True:
        floor = set(maze(rng, 11, 11))
        if level == 5:
            floor.update(place for place in area(0, 0, 20, 20) if rng.random() < 0.5)
        sites = [rng.choice(sorted(floor))]
        while len(sites) < torches:
            steps = distances(sites, floor, 2 * reach + 1)
            sites.append(rng.choice(list(steps)[-3:]))
        cave = distances(sites, floor, reach)
        # The exit is in the rock, with just one tile of the cave beside it.
        rock = [other for place in cave for other in beside(place) if other not in cave]
        doors = [place for place in rock if rock.count(place) == 1]
        if doors and len(cave) > 2 * reach * torches:
            break
    room.put(list(cave))
    room.start(rng.choice(list(cave)))
    room.exit(rng.choice(doors))
    return torches


def follow_tunnel(bot: BasicBot) -> bool:
    """Face the next tile of the tunnel. False at its end."""
    if exit_of(bot) in neighbours(bot.position()):
        return False
    if not bot.look().free:
        bot.turn("left" if bot.look("left").free else "right")
    return True


def light_tunnel(bot: BasicBot) -> None:
    """Set a torch on each tile that is still dark."""
    while follow_tunnel(bot):
        if not bot.look().light:
            bot.place("torch")
        bot.step()
    leave_when_open(bot)


def measure_light(bot: BasicBot) -> int:
    """How far a torch shines. One is set down for a moment."""
    bot.turn(next(way for way in ("ahead", "left", "right", "back") if bot.look(way).free))
    bot.place("torch")
    reach = bot.look("ahead", 0).light
    bot.dig()
    return reach


def space_torches(bot: BasicBot) -> None:
    """A torch shines both ways, so the next belongs a whole reach beyond the first dark tile."""
    reach, dark = measure_light(bot), 1
    while follow_tunnel(bot):
        tile = bot.look()
        dark = 0 if tile.light else dark + 1
        if dark > reach or (dark and exit_of(bot) in neighbours((tile.x, tile.y))):
            bot.place("torch")
        bot.step()
    leave_when_open(bot)


def cover(dark: set[Place], lit_by: dict[Place, set[Place]], torches: int) -> list[Place] | None:
    """Depth-first search: one of the torches must light the tile that is hardest to light."""
    if not dark:
        return []
    if torches:
        hardest = next(place for place in lit_by if place in dark)
        gains = {site: lit_by[site] & dark for site in sorted(lit_by[hardest])}
        tried: list[set[Place]] = []
        for site in sorted(gains, key=lambda site: -len(gains[site])):
            # A site that lights only a part of what another did can do no better.
            if not any(gains[site] <= gain for gain in tried):
                tried.append(gains[site])
                if (rest := cover(dark - gains[site], lit_by, torches - 1)) is not None:
                    return [site, *rest]
    return None


def light_cave(bot: BasicBot) -> None:
    reach = measure_light(bot)
    known = survey(bot)
    floor = set(places_of(known, "cave_floor"))
    lit = {place: set(distances([place], floor, reach)) for place in floor}
    lit_by = {place: lit[place] for place in sorted(floor, key=lambda p: (len(lit[p]), p))}
    _, limit = goal_of(bot).conditions
    sites = cover(floor, lit_by, limit.count - (limit.at_least or 0))
    for place in nearest_first(bot, sites or []):
        face(bot, place, known)
        bot.place("torch")
    leave_when_open(bot, known)


SOLUTIONS = (light_tunnel, light_tunnel, space_torches, light_cave, light_cave)
