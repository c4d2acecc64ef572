"""Defeat skeletons, which shoot along rows and columns, or put them to use; and dodge their arrows.

1. One, in a corridor with two lanes: change lanes when an arrow comes.
2. A narrow corridor: run ahead of each arrow to the nearest niche.
3. Five in a hall, who shoot from any side, and sometimes down two lanes at once.
4. No weapon, and zombies out of reach. Stand where several skeletons miss you and hit those, but
   not each other. Four places are enough, and time is short.
5. More skeletons and zombies, and five places to stand.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area
from voyager_lite.world.challenges.families.common.fights import SIDES, next_target
from voyager_lite.world.challenges.families.common.grid import distance
from voyager_lite.world.challenges.families.puzzles.archer_gallery import (
    aim,
    aim_skeletons,
    can_dodge,
    creatures_of,
    draw_gallery,
)
from voyager_lite.world.challenges.moves import (
    COMPASS,
    exit_of,
    goal_of,
    leave,
    neighbours,
    way_between,
)
from voyager_lite.world.challenges.shapes import corridor, hall

GROUP = "fights"
#: The places that arrows are flying toward, with the ticks until the first gets there.
Fire = dict[Place, int]


def draw(room: Draft, level: int) -> None:
    if level >= 4:
        draw_gallery(room, count=level)
        return
    rng = room.rng
    if level == 1:
        length = rng.randint(9, 14)
        hall(room, length, 2, "flagstone")
        posts = [(length - 1, rng.randrange(2))]
    elif level == 3:
        width, height = rng.randint(16, 20), rng.randint(5, 6)
        hall(room, width, height, "flagstone")
        posts = rng.sample(area(7, 0, width - 1, height - 1), 5)
    else:
        posts = _draw_narrow_way(room, rng.randint(18, 20))
    room.change(posts, creature="skeleton")
    room.kit["iron_sword"] = 1
    room.require("creatures", "skeleton", at_most=0)
    room.require("harm", at_most=0)
    room.ticks = 40 + 50 * len(posts)


def _draw_narrow_way(room: Draft, length: int) -> list[Place]:
    """Returns the places of the skeletons."""
    rng = room.rng
    xs = [0, *(x + rng.randint(0, 2) for x in range(3, length - 3, 4)), length - 1]
    room.put([(x, rng.choice([-1, 1])) for x in xs], "flagstone")
    path = corridor(room, length, False, "flagstone")
    return [path[rng.randint(7, 8)], path[rng.randint(12, 14)], path[-1]]


def is_over(bot: BasicBot) -> bool:
    return goal_of(bot).is_open and not bot.find("arrow")


def lines_of_fire(bot: BasicBot) -> Fire:
    """An arrow flies a tile in each tick, until it hits something."""
    fire: Fire = {}
    for arrow in bot.find("arrow"):
        dx, dy = COMPASS[arrow.facing]
        for ticks in range(1, 6):
            place = arrow.x + dx * ticks, arrow.y + dy * ticks
            if bot.tile(*place).creature == "skeleton":
                break
            fire[place] = min(ticks, fire.get(place, ticks))
    return fire


def dodge(bot: BasicBot, fire: Fire) -> bool:
    """If the player is in a line of fire, step out of it, toward a way out, or away."""
    here = bot.position()
    if here not in fire:
        return False

    def danger(step: Place) -> tuple[bool, bool, int]:
        ways_out = [p for p in neighbours(step) if p not in fire and bot.tile(*p).free]
        return step in fire, not ways_out, -fire.get(step, 0)

    steps = [step for step in neighbours(here) if bot.tile(*step).free and fire.get(step) != 1]
    if steps:
        bot.step(way_between(here, min(steps, key=danger)))
    return bool(steps)


def advance(bot: BasicBot, side: str, fire: Fire) -> None:
    """Strike what is on one side, or step there once that is out of the lines of fire."""
    tile = bot.look(side)
    if tile.creature == "skeleton" and tile == bot.look():
        bot.attack()
    elif (tile.x, tile.y) in fire:
        bot.wait()
    else:
        bot.step(side)


def side_toward(bot: BasicBot, place: Place) -> str:
    """The side that leads nearest to a place, of those that are free or are that place."""
    tiles = {side: bot.look(side) for side in SIDES}
    sides = [s for s, tile in tiles.items() if tile.free or (tile.x, tile.y) == place]
    return min(sides, key=lambda s: distance((tiles[s].x, tiles[s].y), place), default="ahead")


def close_in(bot: BasicBot, ends: list[Place], fire: Fire) -> None:
    """A tick of going for the nearest skeleton. One next to the player has no room to shoot."""
    advance(bot, side_toward(bot, next_target(bot, "skeleton", ends)), fire)


def dodge_and_charge(bot: BasicBot) -> None:
    ends = [exit_of(bot), bot.position()]
    while not is_over(bot):
        fire = lines_of_fire(bot)
        if not dodge(bot, fire):
            close_in(bot, ends, fire)
    leave(bot)


def safest_step(bot: BasicBot, wanted: list[Place]) -> Place:
    """The first of some places that leaves a way out of the arrows, and of any shot just now."""
    view = {(tile.x, tile.y): tile for tile in bot.find()}
    arrows = [(p, COMPASS[tile.facing]) for p, tile in view.items() if tile.creature == "arrow"]
    skeletons = creatures_of(view, "skeleton")
    floor = {place for place, tile in view.items() if tile.name == "flagstone"} - skeletons

    def danger(step: Place) -> tuple[bool, bool]:
        fresh = [(each, aim(each, step)) for each in skeletons if distance(each, step) > 1]
        return not can_dodge(step, arrows, floor, 1), not can_dodge(step, arrows + fresh, floor, 1)

    return min((place for place in wanted if place in floor), key=danger)


def charge_through_crossfire(bot: BasicBot) -> None:
    """Where arrows come from several sides, a dodge must look some ticks ahead."""
    ends = [exit_of(bot), bot.position()]
    while not is_over(bot):
        here, target = bot.position(), next_target(bot, "skeleton", ends)
        steps = sorted(neighbours(here), key=lambda step: distance(step, target))
        is_beside = bot.tile(*steps[0]).creature == "skeleton"
        step = safest_step(bot, [here, *steps] if is_beside else [*steps[:2], here, *steps[2:]])
        if step != here:
            bot.step(way_between(here, step))
        elif bot.look().creature == "skeleton":
            bot.attack()
        else:
            bot.turn(way_between(here, steps[0]))
    leave(bot)


SOLUTIONS = (
    dodge_and_charge,
    dodge_and_charge,
    charge_through_crossfire,
    aim_skeletons,
    aim_skeletons,
)
