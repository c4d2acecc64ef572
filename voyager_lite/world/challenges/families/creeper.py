"""Defeat monsters that blow up beside whoever stays near them, and take no harm.

1. One, in a corridor: strike, and step back to put its fuse out.
2. Several, one behind the other, so that a blow does not always drive one back.
3. One in a hall, where it can come from any side.
4. Three in a hall. Each has its own fuse, and can cut off the retreat from another.
5. Four, in a hall with pits, so the retreat must be planned before each blow.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area
from voyager_lite.world.challenges.families._fights import (
    SIDES,
    distance,
    next_target,
    places_of,
    side_with,
)
from voyager_lite.world.challenges.moves import (
    COMPASS,
    Known,
    exit_of,
    goal_of,
    leave,
    look_around,
    neighbours,
)
from voyager_lite.world.challenges.shapes import corridor, hall

GROUP = "fights"
#: A creeper lights its fuse beside the player, and stands still while that burns. It blows up in
#: the tick after the fuse has burned for FUSE ticks, unless the player is then out of its RANGE.
FUSE, RANGE = 3, 2
#: How many ticks the solution for a crowd looks ahead.
FORESIGHT = 5
#: How long each fuse has burned, by the place of its creeper. It is 0 for one that is not lit.
Fuses = dict[Place, int]
#: A way to step or to strike, with the place of the player and the fuses after that.
Choice = tuple[str, Place, Fuses]


def draw(room: Draft, level: int) -> None:
    rng, count = room.rng, (1, room.rng.randint(2, 3), 1, 3, 4)[level - 1]
    if level <= 2:
        path = corridor(room, rng.randint(11, 14) + 4 * (level - 1), False, "flagstone")
        lairs = path[6 + 5 * (level - 1) :]
    else:
        width, height = rng.randint(level + 6, level + 9), rng.randint(level + 3, level + 5)
        hall(room, width, height, "flagstone")
        lairs = area(6, 0, width - 1, height - 1)
    if level == 5:
        sites = [(x, y) for x in range(2, width - 2, 3) for y in range(2, height - 2, 3)]
        pits = rng.sample(sites, 2 * len(sites) // 3)
        room.put(pits, "chasm")
        lairs = [place for place in lairs if place not in pits]
    room.change(rng.sample(lairs, count), creature="creeper")
    room.kit["iron_sword"] = 1
    room.require("creatures", "creeper", at_most=0)
    room.require("harm", at_most=0)
    room.ticks = 40 + (40 if level <= 2 else 60) * count


def hit_and_run(bot: BasicBot) -> None:
    room = bot.room()
    while bot.room() == room:
        if bot.look().creature:
            bot.attack()
            if bot.look().creature:
                bot.step_back()
            bot.step_back()
        else:
            bot.step()


def duel(bot: BasicBot) -> None:
    """Turning costs a tick of the fuse. That leaves time only if the blow will drive it back."""
    ends = [exit_of(bot), bot.position()]
    while not goal_of(bot).is_open:
        side = side_with(bot, "creeper")
        if side is None:
            bot.step(bot.way_to(*next_target(bot, "creeper", ends)))
            continue
        if side != "ahead" and bot.look(side, 2).free:
            bot.turn(side)
        bot.attack()
        for creeper in places_of(bot, "creeper"):
            back_away(bot, creeper)
    leave(bot)


def back_away(bot: BasicBot, creeper: Place) -> None:
    """Get out of range by a way that is free for as far as it takes."""
    steps = RANGE + 1 - distance(bot.position(), creeper)
    for side in SIDES if steps > 0 else ():
        tiles = [bot.look(side, n) for n in range(1, steps + 1)]
        end = tiles[-1].x, tiles[-1].y
        if all(tile.free for tile in tiles) and distance(end, creeper) > RANGE:
            bot.step(side)
            for _ in tiles[1:]:
                bot.step()
            return


def burn(creepers: Fuses, player: Place) -> Fuses:
    """The fuses at the end of a tick, once the player and the creepers have moved."""
    return {
        place: fuse + 1 if distance(place, player) <= (RANGE if fuse else 1) else 0
        for place, fuse in creepers.items()
    }


def pursue(creepers: Fuses, player: Place, floor: set[Place], longer_axis: bool) -> Fuses:
    """Where the creepers would be after a step toward the player. Lit ones stand still."""
    moved = dict(creepers)
    for (x, y), fuse in creepers.items():
        if fuse and distance((x, y), player) <= RANGE:
            continue
        dx, dy = player[0] - x, player[1] - y
        sideways = not dy or (dx != 0 and (abs(dx) > abs(dy)) == longer_axis)
        step = (x + (1 if dx > 0 else -1), y) if sideways else (x, y + (1 if dy > 0 else -1))
        if step in floor and step not in moved and step != player:
            del moved[x, y]
            moved[step] = 0
    return moved


def can_last(creepers: Fuses, player: Place, floor: set[Place], ticks: int) -> bool:
    """Whether the player, who has just moved, can last some more ticks however they pursue."""
    for longer_axis in (True, False):
        after = burn(pursue(creepers, player, floor, longer_axis), player)
        if max(after.values(), default=0) > FUSE:
            return False
        steps = [step for step in neighbours(player) if step in floor and step not in after]
        if ticks and not any(can_last(after, step, floor, ticks - 1) for step in steps):
            return False
    return True


def options(bot: BasicBot, creepers: Fuses, floor: set[Place]) -> list[Choice]:
    """What the player could do. A way with a creeper on it is a blow, or a turn to face it."""
    here, steps = bot.position(), []
    blows: list[Choice] = []
    for way in COMPASS:
        near, far = bot.look(way), bot.look(way, 2)
        if near.creature and way == bot.facing():
            after, driven_to = dict(creepers), far if far.free else near
            after[driven_to.x, driven_to.y] = after.pop((near.x, near.y))
            blows.insert(0, (way, here, after))
        elif near.creature and far.free and creepers[near.x, near.y] == 1:
            blows.append((way, here, creepers))
        elif (near.x, near.y) in floor and not near.creature:
            steps.append((way, (near.x, near.y), creepers))
    return blows + steps


def first_safe(choices: list[Choice], floor: set[Place]) -> Choice:
    """The first of the choices after which the player can last longest."""
    for ticks in range(FORESIGHT, -1, -1):
        for way, player, creepers in choices:
            if can_last(creepers, player, floor, ticks):
                return way, player, creepers
    return choices[0]


def fight_crowd(bot: BasicBot) -> None:
    """Keep count of every fuse, and make the boldest move that leaves a retreat."""
    known: Known = {}
    creepers: Fuses = {}
    ends = [exit_of(bot), bot.position()]
    while not goal_of(bot).is_open:
        look_around(bot, known)
        here, floor = bot.position(), {p for p in known if known[p].name == "flagstone"}
        creepers = burn({p: creepers.get(p, 0) for p in places_of(bot, "creeper")}, here)
        target = next_target(bot, "creeper", ends)
        middle = sum(x for x, _ in floor) // len(floor), sum(y for _, y in floor) // len(floor)
        choices = options(bot, creepers, floor)
        aim = middle if any(creepers.values()) else target
        # Blows come first. While a fuse burns, the best step is away from the walls.
        choices.sort(key=lambda c: (c[1] != here, distance(c[1], aim), distance(c[1], middle)))
        way, _, creepers = first_safe(choices, floor)
        if way == bot.facing() and bot.look().creature:
            bot.attack()
        else:
            bot.step(way)
    leave(bot)


SOLUTIONS = (hit_and_run, hit_and_run, duel, fight_crowd, fight_crowd)
