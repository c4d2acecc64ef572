"""Reap a field, and sow it again.

1. One row.
2. A longer row that winds, with gaps.
3. A rectangular field.
4. A large field of two crops, and no seed to start with. Each tile must be sown with the crop that
   it did not grow, and all must be young at once. New: watered crops ripen, so do all else first,
   and then sow the watered tiles in one round, with hardly a wasted move.
5. The same, with no move to spare, unless this world's crops grow slowly.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area
from voyager_lite.world.challenges.families.common.grid import distance, distances
from voyager_lite.world.challenges.families.common.walking import nearest_first
from voyager_lite.world.challenges.families.puzzles.perfect_rounds import (
    Blocks,
    follow_round,
    plan_round,
    plant_round,
    planted,
)
from voyager_lite.world.challenges.moves import (
    exit_of,
    face,
    goal_of,
    leave,
    neighbours,
    survey,
    walk_to,
    way_between,
)
from voyager_lite.world.challenges.shapes import corridor, hall

GROUP = "land"
#: The field of the top levels.
FIELD = area(0, 0, 21, 21)
#: The search too often misses a longer round. So in a world where crops grow very slowly, the round
#: is cut to this length, and there is time to spare.
LONGEST_ROUND = 106
#: By ripe crop: what it is sown from, and what that first grows into.
CROPS = {
    "wheat": ("wheat_seeds", "young_wheat"),
    "beetroots": ("beetroot_seeds", "young_beetroots"),
}


def draw(room: Draft, level: int) -> None:
    field = _draw_field(room, level) if level <= 3 else _draw_watered_field(room, level)
    crops = ["wheat"] if level <= 3 else ["wheat", "beetroots"]
    room.rng.shuffle(field)
    # Equal shares, so that each crop is sure to give enough seed for the other's tiles.
    share = len(field) // len(crops)
    for mark, crop in enumerate(crops, 1):
        grown_before = crops[mark % len(crops)]
        room.put(field[(mark - 1) * share : mark * share], grown_before, mark=mark)
        room.require("blocks", CROPS[crop][1], mark=mark, at_least=share)
    room.ticks = 80 + 12 * len(field) if level <= 3 else 400 + 8 * len(field)


def _draw_field(room: Draft, level: int) -> list[Place]:
    rng = room.rng
    if level <= 2:
        path = corridor(room, rng.randint(*[(6, 12), (14, 26)][level - 1]), level == 2, "flagstone")
        return [place for place in path[1:] if level == 1 or rng.random() < 0.7] or path[1:]
    width, height = rng.randint(level + 2, level + 6), rng.randint(level, level + 3)
    left, top = rng.randint(1, 4), rng.randint(0, 2)
    hall(room, left + width + rng.randint(0, 2), top + height + rng.randint(0, 2), "flagstone")
    return area(left, top, left + width - 1, top + height - 1)


def _draw_watered_field(room: Draft, level: int) -> list[Place]:
    """As many watered tiles as a perfect round sows before the first ripens, and some dry ones."""
    rng, reach = room.rng, room.range("moisture")
    ponds: list[Place] = []
    watered = set[Place]()
    # Ponds lie apart, so they shut nothing in, and moisture from one never has to pass another.
    sites = [(x, y) for x, y in FIELD if x % 2 and y % 2 and max(x, y) < 21]
    ground = set(FIELD)
    for pond in rng.sample(sites, len(sites)):
        if len(watered) < 0.8 * len(FIELD):
            ponds.append(pond)
            ground.remove(pond)
            watered.update(distances([pond], ground, reach))

    def add_crop(blocks: Blocks, place: Place) -> Blocks:
        return {place: "crop"}

    count = min((room.delay("grow_wheat") + 1) // 2, LONGEST_ROUND) - (1 if level == 4 else 0)
    while True:
        # The round begins at a lone tile. With no sign of where it does, the search is far longer.
        x, y = rng.choice(ponds)
        lone, start = (x + 1, y), ((x, y + 1), (x - 1, y + 1))
        fertile = {place for place in watered & ground if distance(place, lone) > 3}
        if blocks := plant_round(rng, ground, fertile, start, count - 2, add_crop, ["crop"]):
            crops, (door,) = [lone, start[1], *planted(blocks, "crop")], planted(blocks, "exit")
            # The exit carries no moisture, and must not leave one of these dry.
            if set(crops) <= set(distances(ponds, ground - {door}, reach)):
                break
    room.put(FIELD, "farmland", fixed=True)
    room.put(ponds, "water", fixed=True)
    room.start(rng.choice(crops))
    room.exit(door)
    return crops + rng.sample(sorted(ground - watered - {door}), 8 + count % 2)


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


def work_field(bot: BasicBot) -> None:
    known = survey(bot)
    for place in nearest_first(bot, [place for place, tile in known.items() if tile.mark]):
        face(bot, place, known)
        reap_and_sow(bot)
    leave(bot, known)


def sow_before_ripening(bot: BasicBot) -> None:
    """Reap everything and sow the dry tiles, which never ripen. Then sow the rest in one round."""
    known, seeds, door = survey(bot), seeds_by_mark(bot), exit_of(bot)
    marked = [place for place, tile in known.items() if tile.mark]
    for place in nearest_first(bot, marked):
        face(bot, place, known)
        bot.dig()
    for place in nearest_first(bot, [place for place in marked if not known[place].level]):
        face(bot, place, known)
        bot.place(seeds[known[place].mark])
    watered = [place for place in marked if known[place].level]
    starts = [place for place, tile in known.items() if tile.free]
    plan = plan_round(known, watered, [], starts, door)
    walk_to(bot, [plan[0][0]], known)
    for place in follow_round(bot, plan):
        bot.place(seeds[known[place].mark])
    # If the round leaves some out, there may still be time for them.
    for place in nearest_first(bot, sorted(set(watered) - {job for _, job in plan})):
        face(bot, place, known)
        bot.place(seeds[known[place].mark])
    walk_to(bot, neighbours(door), known)
    bot.step(way_between(bot.position(), door))


SOLUTIONS = (work_row, work_row, work_field, sow_before_ripening, sow_before_ripening)
