"""Reap a field, and sow it again.

1. One row.
2. A longer row that winds, with gaps.
3. A rectangular field.
4. Beds of two crops: each tile must be sown with the crop that its mark asks for.
5. The same in a field of any shape, among rocks, with no seed to start with.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, area, beside
from voyager_lite.world.challenges.moves import face, goal_of, leave, survey
from voyager_lite.world.challenges.shapes import corridor, hall

GROUP = "land"
#: By ripe crop: what it is sown from, and what that first grows into.
CROPS = {
    "wheat": ("wheat_seeds", "young_wheat"),
    "beetroots": ("beetroot_seeds", "young_beetroots"),
}


def draw(room: Draft, level: int) -> None:
    rng = room.rng
    if level <= 2:
        path = corridor(room, rng.randint(*[(6, 12), (14, 26)][level - 1]), level == 2, "flagstone")
        field = [place for place in path[1:] if level == 1 or rng.random() < 0.7] or path[1:]
    else:
        width, height = rng.randint(level + 2, level + 6), rng.randint(level, level + 3)
        hall(room, width, height, "flagstone")
        field = area(1, 0, width - 1, height - 1)
    if level == 5:
        inner = [(x, y) for x, y in field if x % 2 and y % 2 and x < width - 1 and y < height - 1]
        rocks = rng.sample(inner, len(inner) // 2)
        room.wall(rocks)
        field = [
            p for p in field if p not in rocks and (rng.random() < 0.7 or rocks[0] in beside(p))
        ]
    crops = list(CROPS) if level >= 4 else ["wheat"]
    rng.shuffle(field)
    for mark, crop in enumerate(crops, 1):
        bed = field[mark - 1 :: len(crops)]
        for place in bed:
            room.put(place, crop, mark=mark)
        room.require("blocks", CROPS[crop][1], mark=mark, at_least=len(bed))
    if level >= 4:
        # The crops are rotated: what grows on a tile is not what it asks for.
        for place in field:
            room.change(place, block=crops[room.tiles[place]["mark"] % 2])
    if level == 4:
        room.kit.update({seed: len(field) // 2 + 1 for seed, _ in CROPS.values()})
    room.ticks = 60 + (14 if level == 5 else 8) * len(room.tiles)


def reap_and_sow(bot: BasicBot, seed: str = "wheat_seeds") -> None:
    if bot.look().name in CROPS:
        bot.dig()
    if bot.look().name == "farmland":
        bot.place(seed)


def work_row(bot: BasicBot) -> None:
    room = bot.room()
    while bot.room() == room:
        if not bot.look().free and bot.look().name != "shut_gate":
            bot.turn("right" if bot.look("left").name == "bedrock" else "left")
        reap_and_sow(bot)
        bot.step()


def work_field(bot: BasicBot) -> None:
    """Always go to the nearest tile that still needs work, and for which there is seed."""
    known = survey(bot)
    sown_from = {young: seed for seed, young in CROPS.values()}
    seeds = {c.mark: sown_from[c.names[0]] for c in goal_of(bot).conditions}
    todo = [place for place, tile in known.items() if tile.mark]
    while todo:
        x, y = bot.position()
        doable = [p for p in todo if known[p].name in CROPS or bot.count(seeds[known[p].mark])]
        place = min(doable, key=lambda p: abs(abs(p[0] - x) + abs(p[1] - y) - 1))
        face(bot, place, known)
        if bot.count(seeds[known[place].mark]) or len(seeds) == 1:
            reap_and_sow(bot, seeds[known[place].mark])
            todo.remove(place)
        else:
            bot.dig()
        known[place] = bot.look()
    leave(bot, known)


SOLUTIONS = (work_row, work_row, work_field, work_field, work_field)
