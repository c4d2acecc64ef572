"""Last out a night unharmed: bar the zombies' way with a few blocks, or stop their spawners.

1. A corridor, with a spawner at its far end. One block bars it, and is dug up again at dawn.
2. There is a spawner at each end, so the corridor must be barred on both sides.
3. A hall, and one block: a niche must be found before dusk.
4. A cave with no refuge, where no zombie may appear at all. Three blocks wall in some spawners. The
   rest must each be lit for a moment before its timer runs out, on a round with the one torch.
5. Six blocks, and so many more choices of which spawners the round can leave out.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, beside
from voyager_lite.world.challenges.families.common.fights import SIDES
from voyager_lite.world.challenges.families.puzzles.patrols import draw_cave, patrol_and_wall_in
from voyager_lite.world.challenges.moves import goal_of, leave
from voyager_lite.world.challenges.shapes import corridor, hall

GROUP = "fights"


def draw(room: Draft, level: int) -> None:
    if level >= 4:
        draw_cave(room, planks=3 if level == 4 else 6)
        return
    dusk = _draw_corridor(room, level) if level <= 2 else _draw_hall(room)
    waves = (4, 4, 5)[level - 1]
    dawn = dusk + waves * room.delay("spawn_zombie") + room.rng.randint(0, 20)
    room.night = dusk, dawn
    room.kit["oak_planks"] = (1, 2, 1)[level - 1]
    room.require("ticks", at_least=dawn)
    room.require("harm", at_most=0)
    room.ticks = dawn + 60


def _draw_corridor(room: Draft, level: int) -> int:
    """Like the hall, this returns the tick of dusk."""
    rng = room.rng
    while True:
        room.tiles.clear()
        path = corridor(room, rng.randint(*[(5, 8), (12, 18)][level - 1]), level == 2, "flagstone")
        ends = [(path[-1], path[-2]), (path[0], path[1])][:level]
        if all(_add_spawner(room, *end) for end in ends):
            return 15


def _add_spawner(room: Draft, end: Place, before: Place) -> bool:
    """Widen the end of a corridor for a spawner, if there is space. The spawner gets two open
    sides, or the player could stop it by standing on the only one."""
    side = room.rng.choice([-1, 1])
    dx, dy = side * (end[1] - before[1]), side * (end[0] - before[0])
    floor, spawner = (end[0] + dx, end[1] + dy), (before[0] + dx, before[1] + dy)
    if room.tiles.keys() & {*beside(floor), *beside(spawner)} != {end, before}:
        return False
    room.put(floor, "flagstone")
    room.put(spawner, "zombie_spawner", fixed=True)
    return True


def _draw_hall(room: Draft) -> int:
    rng = room.rng
    width, height = rng.randint(7, 10), rng.randint(5, 7)
    hall(room, width, height, "flagstone")
    room.put((rng.randint(1, width - 2), rng.choice([-1, height])), "flagstone")
    spawners = [(x, rng.randint(1, height - 2)) for x in (2, width - 3)]
    room.put(spawners, "zombie_spawner", fixed=True)
    return 2 * (width + height) + 10


def hold_out(bot: BasicBot) -> None:
    """Wait for dawn, dig up the block ahead, and leave."""
    while not goal_of(bot).is_open:
        bot.wait()
    bot.dig()
    leave(bot)


def bar_ahead(bot: BasicBot) -> None:
    bot.place("oak_planks")
    hold_out(bot)


def face_open_side(bot: BasicBot) -> None:
    bot.turn(next(side for side in SIDES if bot.look(side).free))


def bar_both_sides(bot: BasicBot) -> None:
    """Get clear of the spawner beside the start first."""
    for _ in range(2):
        face_open_side(bot)
        bot.step()
    bot.turn("back")
    bot.place("oak_planks")
    face_open_side(bot)
    bar_ahead(bot)


def hide_in_niche(bot: BasicBot) -> None:
    """Keep the left hand on the wall, until there is only one way to go."""
    bot.turn("left")
    while sum(bot.look(side).free for side in SIDES) > 1:
        bot.step(next(side for side in ("left", "ahead", "right") if bot.look(side).free))
    face_open_side(bot)
    bar_ahead(bot)


SOLUTIONS = (bar_ahead, bar_both_sides, hide_in_niche, patrol_and_wall_in, patrol_and_wall_in)
