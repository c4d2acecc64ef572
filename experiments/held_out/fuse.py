"""Burn all the hay, which cannot be dug or lit by hand, and take no harm.

1. A bale blocks a straight corridor: light the log before it, and wait for the fire to go out.
2. Several stacks block a winding one, and the fire takes its time to eat through each.
3. There is no flint. Lay a fuse of planks across the hall, from the hay to the lava.
4. Several bales and few planks, so they must share a fuse that branches.
5. Wool stands among them and must not burn, so the fuse has to keep clear of it.
"""

from itertools import permutations

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area, beside
from voyager_lite.world.challenges.moves import face, goal_of, leave, neighbours, survey, walk_to
from voyager_lite.world.challenges.shapes import corridor, hall

GROUP = "land"


def draw(room: Draft, level: int) -> None:
    room.require("blocks", "hay_block", at_most=0)
    room.require("harm", at_most=0)
    if level >= 3:
        _draw_hall(room, level)
        return
    rng = room.rng
    path = corridor(room, rng.randint(*[(5, 10), (17, 24)][level - 1]), level > 1, "flagstone")
    for at in rng.sample(range(1, len(path) - 1, 5), 1 if level == 1 else 3):
        room.put(path[at], "oak_log")
        room.put(path[at + 1 : at + 1 + rng.randint(1, 2 * level - 1)], "hay_block", fixed=True)
    room.kit["flint_and_steel"] = 1
    room.ticks = 3 * len(path) + 120 * level * level


def _draw_hall(room: Draft, level: int) -> None:
    rng = room.rng
    width, height = rng.randint(2 * level + 2, 2 * level + 4), rng.randint(level + 1, level + 4)
    floor, x = hall(room, width, height, "flagstone"), rng.randint(2, width - 3)
    room.put((x, -1), "lava", fixed=True)
    # The fuse cannot take these tiles, so there is somewhere to stand while lighting it.
    hearth = [(x - 1, 0), (x + 1, 0)]
    room.change(hearth, fixed=True)
    spots = [p for p in area(1, 2, width - 2, height - 2) if (p[0] + p[1]) % 2]
    fuse: list[Place] = []
    while not fuse:
        hay = [(x, height)] if level == 3 else rng.sample(spots, 3)
        wool = rng.sample([p for p in spots if p not in hay], 4) if level == 5 else []
        barred = {*hearth, *hay, *wool, *(p for place in wool for p in beside(place))}
        fuse = shortest_fuse((x, 0), hay, set(floor) - barred)
    room.put(hay, "hay_block", fixed=True)
    if wool:
        room.put(wool, "white_wool", fixed=True)
        room.require("blocks", "white_wool", at_least=len(wool))
    room.kit["oak_planks"] = len(fuse) + 2
    room.ticks = 200 + (12 + room.delay("ignite")) * len(fuse)


def branch(fuse: list[Place], bale: Place, ground: set[Place]) -> list[Place] | None:
    """The fewest places that extend a fuse until it touches a bale."""
    paths: dict[Place, list[Place]] = {place: [] for place in fuse}
    queue = list(fuse)
    for place in queue:
        if bale in neighbours(place):
            return paths[place]
        for other in neighbours(place):
            if other in ground and other not in paths:
                paths[other] = [*paths[place], other]
                queue.append(other)
    return None


def shortest_fuse(root: Place, hay: list[Place], ground: set[Place]) -> list[Place]:
    """Join the bales up in every order. Each place is listed after the one that lights it."""
    fuses = []
    for order in permutations(hay):
        fuse = [root]
        for bale in order:
            extension = branch(fuse, bale, ground)
            if extension is None:
                return []
            fuse += extension
        fuses.append(fuse)
    return min(fuses, key=len)


def burn_through(bot: BasicBot) -> None:
    room = bot.room()
    while bot.room() == room:
        if bot.look().name == "bedrock":
            bot.turn("right" if bot.look("left").name == "bedrock" else "left")
        if bot.look().name == "oak_log":
            bot.use("flint_and_steel")
        while bot.look().name == "fire":
            bot.wait(1)
        bot.step()


def lay_fuse(bot: BasicBot) -> None:
    """Lay it from its far ends, so that it catches only when it is whole."""
    known = survey(bot)
    hay = [place for place, tile in known.items() if tile.name == "hay_block"]
    wool = [place for place, tile in known.items() if tile.name == "white_wool"]
    lava = next(place for place, tile in known.items() if tile.name == "lava")
    ground = {place for place, tile in known.items() if tile.free and not tile.fixed}
    ground -= {p for place in wool for p in neighbours(place)}
    fuse = shortest_fuse(next(p for p in neighbours(lava) if p in ground), hay, ground)
    while fuse:
        place = fuse.pop()
        if fuse:
            # Work from the part that is still to be laid, or the planks could shut the player in.
            walk_to(bot, [p for p in fuse if p in neighbours(place)], known)
        face(bot, place, known)
        bot.place("oak_planks")
        known[place] = bot.look()
    while not goal_of(bot).is_open or bot.find("fire"):
        bot.wait(5)
    bot.wait(20)
    leave(bot)


SOLUTIONS = (burn_through, burn_through, lay_fuse, lay_fuse, lay_fuse)
