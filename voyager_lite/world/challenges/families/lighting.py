"""Light a tunnel, or the marked tiles of a cave, with few torches.

1. A straight tunnel.
2. A winding one.
3. Half as many torches. New: measure how far a torch shines, and go that far into the dark first.
4. A cave in which some marked tiles must be lit, and others stay dark. New: a few blocks can cast
   shadows, so search for the places of torches and blocks together, and do not wall yourself in.
5. A more open cave, in which a block shades less.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, area
from voyager_lite.world.challenges.families.common.grid import distances, places_of
from voyager_lite.world.challenges.families.common.rooms import count_marked, limit_changes
from voyager_lite.world.challenges.families.common.walking import (
    leave_when_open,
    measure_light,
    nearest_first,
)
from voyager_lite.world.challenges.families.puzzles.shields import plan_shields, plant_marks
from voyager_lite.world.challenges.moves import exit_of, face, goal_of, neighbours, survey, walk_to
from voyager_lite.world.challenges.shapes import corridor, maze

GROUP = "land"


def draw(room: Draft, level: int) -> None:
    if level >= 4:
        _draw_cave(room, level)
        return
    rng, reach = room.rng, room.range("light")
    if level <= 2:
        length = rng.randint(*[(10, 20), (26, 36)][level - 1])
        corridor(room, length, bends=level == 2)
        torches = length // (reach + 1) + 1
    else:
        torches = 45 // (2 * reach + 1)
        corridor(room, torches * (2 * reach + 1) - rng.randint(0, 2))
    room.kit["torch"] = torches
    room.require("dark", at_most=0)
    limit_changes(room, torches, "cave_floor")
    room.ticks = 30 + 3 * len(room.tiles)


def _draw_cave(room: Draft, level: int) -> None:
    rng, openness = room.rng, 0.3 if level == 4 else 0.45
    floor = set(maze(rng, 11, 11))
    floor.update(place for place in area(0, 0, 20, 20) if rng.random() < openness)
    cave = list(distances([(0, 0)], floor))
    room.put(cave)
    room.start(rng.choice(cave))
    # The doorstep is outside the cave, so that no block has to go on it.
    y = 2 * rng.randrange(11)
    room.put((21, y), "flagstone", fixed=True)
    room.exit((22, y))
    torches, blocks = plant_marks(room, cave, cave, room.range("light"), 11 if level == 4 else 14)
    room.kit.update(torch=torches, cobblestone=blocks)
    room.require("dark", mark=1, at_most=0)
    room.require("dark", mark=2, at_least=count_marked(room, 2))
    room.require("blocks", "torch", at_most=torches)
    limit_changes(room, torches + blocks, "cave_floor")
    room.ticks = 1500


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


def light_cave(bot: BasicBot) -> None:
    """Blocks go in from the far end, so the way to the exit stays open."""
    known = survey(bot)
    floor = places_of(known, "cave_floor")
    face(bot, next(nearest_first(bot, [place for place in floor if not known[place].fixed])), known)
    reach = measure_light(bot)
    _, _, lights, changes = goal_of(bot).conditions
    torches = lights.at_most or 0
    blocks = changes.count - (changes.at_least or 0) - torches
    sites, shields = plan_shields(known, floor, floor, reach, torches, blocks)
    steps = distances(places_of(known, "flagstone"), set(floor))
    for place in sorted(sites + shields, key=lambda place: -steps[place]):
        nearer = [other for other in neighbours(place) if steps.get(other) == steps[place] - 1]
        walk_to(bot, nearer, known)
        face(bot, place, known)
        bot.place("torch" if place in sites else "cobblestone")
        known[place] = bot.look()
    leave_when_open(bot, known)


SOLUTIONS = (light_tunnel, light_tunnel, space_torches, light_cave, light_cave)
