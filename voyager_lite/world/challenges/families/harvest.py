"""Reap a field, and sow it again.

1. One row.
2. A longer row that winds, with gaps.
3. A rectangular field.
4. Two crops among rocks, and no seed to start with. Each tile must be sown with the crop that it
   did not grow. New: reap one crop for the seed that the other's tiles need.
5. A dry, empty field, and one ripe plant of each crop in a watered bed. New: grow more seed there
   first, since what is sown in the field never ripens and cannot be taken up.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area
from voyager_lite.world.challenges.families._land import nearest_first
from voyager_lite.world.challenges.moves import Known, face, goal_of, leave, survey
from voyager_lite.world.challenges.shapes import corridor, hall

GROUP = "land"
#: By ripe crop: what it is sown from, and what that first grows into.
CROPS = {
    "wheat": ("wheat_seeds", "young_wheat"),
    "beetroots": ("beetroot_seeds", "young_beetroots"),
    "carrots": ("carrot", "young_carrots"),
    "potatoes": ("potato", "young_potatoes"),
}


def draw(room: Draft, level: int) -> None:
    field = _draw_seed_bed(room) if level == 5 else _draw_field(room, level)
    crops = {4: ["wheat", "beetroots"], 5: ["carrots", "potatoes"]}.get(level, ["wheat"])
    room.rng.shuffle(field)
    # Equal shares, so that each crop is sure to give enough seed for the other's tiles.
    share = len(field) // len(crops)
    for mark, crop in enumerate(crops, 1):
        grown_before = "farmland" if level == 5 else crops[mark % len(crops)]
        room.put(field[(mark - 1) * share : mark * share], grown_before, mark=mark)
        room.require("blocks", CROPS[crop][1], mark=mark, at_least=share)
    room.ticks = 400 + 4 * room.delay("grow_carrots") if level == 5 else 80 + 12 * len(field)


def _draw_field(room: Draft, level: int) -> list[Place]:
    rng = room.rng
    if level <= 2:
        path = corridor(room, rng.randint(*[(6, 12), (14, 26)][level - 1]), level == 2, "flagstone")
        return [place for place in path[1:] if level == 1 or rng.random() < 0.7] or path[1:]
    width, height = rng.randint(level + 2, level + 6), rng.randint(level, level + 3)
    if level == 3:
        left, top = rng.randint(1, 4), rng.randint(0, 2)
        hall(room, left + width + rng.randint(0, 2), top + height + rng.randint(0, 2), "flagstone")
        return area(left, top, left + width - 1, top + height - 1)
    hall(room, width, height, "flagstone")
    field = area(1, 0, width - 1, height - 1)
    inner = [(x, y) for x, y in field if x % 2 and y % 2 and x < width - 1 and y < height - 1]
    rocks = rng.sample(inner, len(inner) // 2)
    room.wall(rocks)
    field = [place for place in field if place not in rocks]
    return rng.sample(field, 3 * len(field) // 4)


def _draw_seed_bed(room: Draft) -> list[Place]:
    """Six watered tiles along one wall. Returns the places of the field, which lies apart."""
    rng = room.rng
    width, height = rng.randint(8, 10), rng.randint(6, 7)
    hall(room, width, height, "flagstone")
    left = rng.randint(1, width - 7)
    bed = area(left, 0, left + 5, 0)
    room.put(bed, "farmland")
    room.put(area(left + 2, -1, left + 3, -1), "water", fixed=True)
    for place, crop in zip(rng.sample(bed, 2), ("carrots", "potatoes"), strict=True):
        room.put(place, crop)
    return rng.sample(area(1, 2, width - 1, height - 1), 2 * rng.randint(8, 10))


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


def seeds_by_mark(bot: BasicBot) -> dict[int, str]:
    sown_from = {young: seed for seed, young in CROPS.values()}
    return {each.mark: sown_from[each.names[0]] for each in goal_of(bot).conditions}


def sow_marked(bot: BasicBot, known: Known) -> None:
    """Always go to the nearest tile that can be reaped, or for which there is seed."""
    seeds = seeds_by_mark(bot)
    todo = [place for place, tile in known.items() if tile.mark]
    while todo:
        held = [mark for mark, seed in seeds.items() if bot.count(seed)]
        doable = [p for p in todo if known[p].name in CROPS or known[p].mark in held]
        place = next(nearest_first(bot, doable))
        face(bot, place, known)
        if known[place].mark in held or len(seeds) == 1:
            reap_and_sow(bot, seeds[known[place].mark])
            todo.remove(place)
        else:
            bot.dig()
        known[place] = bot.look()
    leave(bot, known)


def work_field(bot: BasicBot) -> None:
    sow_marked(bot, survey(bot))


def multiply_seed(bot: BasicBot) -> None:
    """Grow crop after crop in the watered bed, half of it for each kind, until there is enough."""
    known, seeds = survey(bot), seeds_by_mark(bot)
    bed = sorted(place for place, tile in known.items() if tile.level and tile.name != "water")
    brought = {seed: bot.count(seed) for seed in seeds.values()}
    needed = {seeds[each.mark]: each.at_least or 0 for each in goal_of(bot).conditions}
    while True:
        for place in bed:
            face(bot, place, known)
            while bot.look().name not in CROPS and bot.look().name != "farmland":
                bot.wait(5)
            if bot.look().name in CROPS:
                bot.dig()
        short = [seed for seed in needed if bot.count(seed) - brought[seed] < needed[seed]]
        if not short:
            break
        for number, place in enumerate(bed):
            seed = short[number % len(short)]
            if bot.count(seed) > brought[seed]:
                face(bot, place, known)
                bot.place(seed)
    sow_marked(bot, known)


SOLUTIONS = (work_row, work_row, work_field, work_field, multiply_seed)
