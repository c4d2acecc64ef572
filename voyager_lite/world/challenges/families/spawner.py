"""Break or light the spawners that make zombies, and defeat the zombies, with little harm.

1. One blocks a corridor.
2. Two block a winding corridor, and the second is at work while the first is broken.
3. They are set in the walls and cannot be broken, but light stops them.
4. Five in a hall, and a slow pickaxe: all must be lit before nightfall, and only then broken.
5. Six, and one torch. It must light those in the open, and those in the walls must be walled in.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, beside
from voyager_lite.world.challenges.families._fights import distance, next_target, side_with
from voyager_lite.world.challenges.moves import (
    Known,
    exit_of,
    goal_of,
    leave,
    look_around,
    neighbours,
    route,
    way_between,
)
from voyager_lite.world.challenges.shapes import corridor, hall

GROUP = "fights"
#: A zombie strikes as soon as it arrives, so no fight is free. This allows three blows.
MOST_HARM = 9


def draw(room: Draft, level: int) -> None:
    if level <= 3:
        _draw_corridor(room, level)
    else:
        _draw_hall(room, level)
    room.kit["iron_sword"] = 1
    room.require("creatures", "zombie", at_most=0)
    room.require("harm", at_most=MOST_HARM)


def _draw_corridor(room: Draft, level: int) -> None:
    rng = room.rng
    length = rng.randint(*[(6, 10), (11, 15), (14, 18)][level - 1])
    path = corridor(room, length, bends=level > 1, floor="flagstone")
    room.change(path[rng.randint(2, 3)], creature="zombie")
    room.ticks = 80 + 4 * length
    if level <= 2:
        halves = [path[4:]] if level == 1 else [path[4:7], path[8:]]
        room.put([rng.choice(half) for half in halves], "zombie_spawner")
        room.kit["iron_pickaxe"] = 1
        room.require("blocks", "zombie_spawner", at_most=0)
        return
    for stretch in (path[4:7], path[-5:-1]):
        sites = [(place, wall) for place in stretch for wall in beside(place)]
        sites = [
            (place, wall)
            for place, wall in sites
            if wall not in room.tiles and sum(other in room.tiles for other in beside(wall)) == 1
        ]
        place, wall = rng.choice(sites)
        room.put(wall, "zombie_spawner", fixed=True)
        # Light that reaches the tiles on both sides is strong enough to reach the spawner too.
        room.change([place, *(other for other in beside(place) if other in path)], mark=1)
    room.kit["torch"] = 2
    room.require("dark", mark=1, at_most=0)


def _draw_hall(room: Draft, level: int) -> None:
    rng = room.rng
    width, height = rng.randint(17, 20), 5
    floor = hall(room, width, height, "flagstone")
    if level == 4:
        spawners = [(x, rng.randint(1, height - 2)) for x in range(3, width - 1, 3)][:5]
        room.kit["torch"] = len(spawners)
    else:
        # A torch beside any of those in the open lights them all, however short its range.
        x, y = rng.randint(4, width - 6), height // 2
        spawners = rng.sample([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)], 3)
        xs = rng.randint(1, 3), rng.randint(7, width - 8), width - rng.randint(2, 4)
        spawners += [(x, rng.choice([-1, height])) for x in xs]
        room.kit.update(torch=1, cobblestone=3)
    room.put(spawners, "zombie_spawner")
    room.change(rng.choice([p for p in floor if p[0] > 4 and p not in spawners]), creature="zombie")
    room.kit["wooden_pickaxe"] = 1
    room.require("blocks", "zombie_spawner", at_most=0)
    room.ticks = 450
    room.night = 45, 2 * room.ticks


def defend(bot: BasicBot) -> bool:
    """Defeat any zombie that is next to the player, and face the same way again."""
    side, way = side_with(bot, "zombie"), bot.facing()
    if side is None:
        return False
    if side != "ahead":
        bot.turn(side)
    while bot.look().creature == "zombie":
        bot.attack()
    if bot.facing() != way:
        bot.turn(way)
    return True


def recover(bot: BasicBot) -> None:
    """Rest until the player could live through another such room. Health is the first meter."""
    health = next(iter(bot.observe().meters))
    while bot.count(health) <= MOST_HARM:
        bot.wait()


def clear_corridor(bot: BasicBot) -> None:
    while not goal_of(bot).is_open:
        ahead = bot.look()
        if defend(bot):
            continue
        if ahead.name == "zombie_spawner" and not ahead.fixed:
            bot.dig()
        elif ahead.mark and not ahead.light:
            bot.place("torch")
        elif ahead.free:
            bot.step()
        else:
            left = bot.look("left")
            bot.turn("right" if left.name == "bedrock" or left.fixed else "left")
    recover(bot)
    leave(bot)


def approach(bot: BasicBot, places: list[Place], known: Known) -> bool:
    """A move toward facing the nearest of some places, or a fight. Is the player facing one?"""
    if defend(bot):
        return False
    here, ahead = bot.position(), bot.look()
    if (ahead.x, ahead.y) in places:
        return True
    steps = route(here, [other for place in places for other in neighbours(place)], known)
    if steps:
        bot.step(way_between(here, steps[0]))
    elif steps is None:
        bot.wait()
    else:
        bot.turn(way_between(here, min(places, key=lambda place: distance(place, here))))
    return False


def open_sides(spawner: Place, known: Known) -> list[Place]:
    """Where a spawner could put a zombie."""
    sides = [place for place in neighbours(spawner) if place in known]
    return [place for place in sides if known[place].name in ("flagstone", "torch")]


def stop_spawners(bot: BasicBot, known: Known) -> None:
    """Wall in each that has only one open side, and light the others."""
    count, start = goal_of(bot).conditions[0].count, bot.position()
    ends = [exit_of(bot), start]
    while True:
        look_around(bot, known)
        seen = [place for place, tile in known.items() if tile.name == "zombie_spawner"]
        at_work = [place for place in seen if not known[place].light and open_sides(place, known)]
        if not at_work and len(seen) == count:
            return
        if not at_work:
            approach(bot, [next_target(bot, "zombie", ends)], known)
            continue
        sides = open_sides(min(at_work, key=lambda place: distance(place, start)), known)
        if approach(bot, sides, known):
            bot.place("cobblestone" if len(sides) == 1 else "torch")


def clear_hall(bot: BasicBot) -> None:
    """Stop every spawner first. Then defeat the zombies, and break the spawners at leisure."""
    known: Known = {}
    ends = [exit_of(bot), bot.position()]
    stop_spawners(bot, known)
    while not goal_of(bot).is_open:
        look_around(bot, known)
        todo = [p for p, tile in known.items() if tile.name in ("zombie_spawner", "cobblestone")]
        if bot.find("zombie") or not todo:
            approach(bot, [next_target(bot, "zombie", ends)], known)
        elif approach(bot, todo, known):
            is_wall = bot.look().name == "cobblestone"
            bot.dig()
            if is_wall:
                bot.step()  # nothing can spawn where the player stands
    recover(bot)
    leave(bot, known)


SOLUTIONS = (clear_corridor, clear_corridor, clear_corridor, clear_hall, clear_hall)
