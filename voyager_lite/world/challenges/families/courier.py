"""Move goods from chest to chest, until each marked chest holds what the goal asks of it.

1. One load, along a straight corridor.
2. Several kinds, along a corridor that winds. The goal says which chest wants which.
3. A chest may come before its goods, and one stack must be shared between two chests.
4. The chests are locked, and joined by one-way hoppers that levers hold still. A hopper lets go of
   one item only by drawing the next, so the order of every move must be planned.
5. A larger yard, with more goods.
"""

from voyager_lite.records.rooms import Tile
from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, beside
from voyager_lite.world.challenges.families.common.walking import step_along_wall
from voyager_lite.world.challenges.families.puzzles.sorting_yard import draw_yard, sort_goods
from voyager_lite.world.challenges.moves import COMPASS, goal_of
from voyager_lite.world.challenges.shapes import corridor

GROUP = "routes"
GOODS = ("red_wool", "blue_wool", "yellow_wool", "green_wool", "white_wool", "black_wool")
#: For each top level: the columns and rows of chests, the goods, and the runs of hoppers.
YARDS = {4: (4, 3, 18, 90), 5: (4, 4, 20, 130)}


def draw(room: Draft, level: int) -> None:
    if level >= 4:
        draw_yard(room, *YARDS[level])
        return
    rng = room.rng
    goods = rng.sample(GOODS, (1, 3, 3)[level - 1])
    if level == 3:
        goods.append(goods[0])
    counts = [rng.randint(1, 4) for _ in goods]
    trips = _draw_corridor(room, level, len(goods))
    room.put([chest for trip in trips for chest in trip], "chest", fixed=True)
    for mark, (item, count, (source, target)) in enumerate(
        zip(goods, counts, trips, strict=True), 1
    ):
        holds = room.tiles[source].setdefault("holds", {})
        holds[item] = holds.get(item, 0) + count
        room.change(target, mark=mark)
        room.require("stored", item, mark=mark, at_least=count)
    # So goods that were brought in cannot stand in for those that are here.
    room.require("stored", *dict.fromkeys(goods), at_most=sum(counts))


def _draw_corridor(room: Draft, level: int, count: int) -> list[tuple[Place, Place]]:
    """The chests are set in its walls. Returns where each load is, and where it must go."""
    rng = room.rng
    niches: list[Place] = []
    while len(niches) < 2 * count:
        room.wall(list(room.tiles))
        length = rng.randint(*[(6, 10), (16, 19), (18, 19)][level - 1])
        path = corridor(room, length, bends=level > 1, floor="flagstone")
        sides = [
            [p for p in beside(place) if sum(q in room.tiles for q in [p, *beside(p)]) == 1]
            for place in path[1:]
        ]
        niches = [rng.choice(choices) for choices in sides if choices]
    spots = rng.sample(range(len(niches)), 2 * count)
    pairs = [spots[n : n + 2] for n in range(0, len(spots), 2)]
    if level <= 2:
        pairs = [sorted(pair) for pair in pairs]
    else:
        pairs[0] = sorted(pairs[0], reverse=True)
        pairs[-1][0] = pairs[0][0]
    room.ticks = (40, 120, 280)[level - 1]
    return [(niches[source], niches[target]) for source, target in pairs]


def orders(bot: BasicBot) -> dict[int, tuple[str, int]]:
    """For each mark: the item that its chest wants, and how many it still lacks."""
    wants = [each for each in goal_of(bot).conditions if each.mark]
    return {each.mark: (each.names[0], (each.at_least or 0) - each.count) for each in wants}


def has_goods_for_others(bot: BasicBot, chest: Tile) -> bool:
    wanted = orders(bot)
    goods = [item for item, _ in wanted.values() if item in chest.holds]
    return any(chest.mark not in wanted or item != wanted[chest.mark][0] for item in goods)


def can_deliver(bot: BasicBot, chest: Tile) -> bool:
    item, lacking = orders(bot).get(chest.mark, ("", 0))
    return 0 < lacking <= bot.count(item) if item else False


def has_business(bot: BasicBot, chest: Tile) -> bool:
    return chest.name == "chest" and (has_goods_for_others(bot, chest) or can_deliver(bot, chest))


def serve(bot: BasicBot) -> None:
    """Take from the chest ahead what belongs elsewhere, and give it what it wants."""
    while has_goods_for_others(bot, bot.look()) and bot.use():
        pass
    if can_deliver(bot, bot.look()):
        bot.put(*orders(bot)[bot.look().mark])


def deliver_along_wall(bot: BasicBot) -> None:
    """Serve each chest on the way. While the exit is shut, the wall leads back for another pass."""
    room = bot.room()
    while bot.room() == room:
        heading = bot.facing()
        for way in COMPASS:
            if has_business(bot, bot.look(way)):
                bot.turn(way)
                serve(bot)
                bot.turn(heading)
        step_along_wall(bot)


SOLUTIONS = (deliver_along_wall, deliver_along_wall, deliver_along_wall, sort_goods, sort_goods)
