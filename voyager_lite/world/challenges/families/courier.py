"""Carry goods from chest to chest, until each marked chest holds what the goal asks of it.

1. One load, along a straight corridor.
2. Several kinds, along a corridor that winds. The goal says which chest wants which.
3. A chest may come before its goods, and one stack must be shared between two chests.
4. A storeroom, with chests out of sight among pillars. Each holds what others want.
5. There is time for only the shortest round of pick-ups and deliveries, so it must be planned.
"""

from voyager_lite.records.rooms import Tile
from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area, beside
from voyager_lite.world.challenges.families._routes import distance, step_along_wall
from voyager_lite.world.challenges.moves import (
    COMPASS,
    Known,
    exit_of,
    face,
    goal_of,
    leave,
    look_around,
    neighbours,
    survey,
)
from voyager_lite.world.challenges.shapes import corridor, hall

GROUP = "routes"
GOODS = ("red_wool", "blue_wool", "yellow_wool", "green_wool", "white_wool", "black_wool")


def draw(room: Draft, level: int) -> None:
    rng = room.rng
    goods = rng.sample(GOODS, (1, 3, 3, 5, 5)[level - 1])
    if level in (3, 4):
        goods.insert(3, goods[0])
    counts = [rng.randint(1, 4) for _ in goods]
    if level <= 3:
        trips = _draw_corridor(room, level, len(goods))
    elif level == 4:
        trips = _draw_storeroom(room, len(goods))
    else:
        trips = _draw_square(room, counts)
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


def _draw_storeroom(room: Draft, count: int) -> list[tuple[Place, Place]]:
    """Every chest is in the middle of one side of a pillar."""
    rng = room.rng
    hall(room, 17, 13, "flagstone")
    pillars = [(x, y) for x in range(2, 17, 4) for y in range(2, 13, 4)]
    for x, y in pillars:
        room.wall(area(x - 1, y - 1, x + 1, y + 1))
    chests = [rng.choice(beside(pillar)) for pillar in rng.sample(pillars, count)]
    room.ticks = 600
    return [(chests[n - 1], chests[n]) for n in range(count)]


def _draw_square(room: Draft, counts: list[int]) -> list[tuple[Place, Place]]:
    """The chests are in the walls of a square, and all are in view from the start in its middle."""
    room.put(area(-4, -4, 4, 4), "flagstone")
    walls = [place for n in range(-3, 4) for place in ((n, -5), (n, 5), (-5, n), (5, n))]
    inside = {wall: next(p for p in beside(wall) if p in room.tiles) for wall in walls}
    while True:
        door, *chests = room.rng.sample(walls, 2 * len(counts) + 1)
        stops = [inside[chest] for chest in chests]
        steps, _ = shortest_round((0, 0), stops, inside[door])
        if _nearest_first_steps((0, 0), stops, inside[door]) >= steps + 8:
            break
    # Each chest and the exit take a turn. A pick-up takes a tick, and so does each item put.
    room.ticks = steps + len(chests) + 1 + len(counts) + sum(counts) + 1
    room.require("ticks", at_most=room.ticks)
    room.start((0, 0))
    room.exit(door)
    return list(zip(chests[::2], chests[1::2], strict=True))


def _nearest_first_steps(here: Place, stops: list[Place], end: Place) -> int:
    """The length of the round that always goes to the nearest stop that can be made."""
    steps, ready = 0, list(range(0, len(stops), 2))
    while ready:
        gap, stop = min((distance(here, stops[n]), n) for n in ready)
        steps, here = steps + gap, stops[stop]
        ready.remove(stop)
        if stop % 2 == 0:
            ready.append(stop + 1)
    return steps + distance(here, end)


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


def deliver_nearest_first(bot: BasicBot) -> None:
    known = survey(bot)
    while chests := [place for place, tile in known.items() if has_business(bot, tile)]:
        here = bot.position()
        chest = min(chests, key=lambda place: distance(here, place))
        face(bot, chest, known)
        serve(bot)
        known[chest] = bot.look()
    leave(bot, known)


def shortest_round(start: Place, stops: list[Place], end: Place) -> tuple[int, list[int]]:
    """The fewest steps that visit all the stops, and the order that takes them.

    The stops come in pairs: a pick-up, and then its delivery. This is dynamic programming over the
    set of stops that have been made, as bits, and the last place.
    """
    best: dict[tuple[int, Place], tuple[int, list[int]]] = {(0, start): (0, [])}
    for _ in stops:
        before, best = best, {}
        for (made, here), (steps, order) in before.items():
            for pick_up in range(0, len(stops), 2):
                stop = pick_up + 1 if made & 1 << pick_up else pick_up
                if not made & 1 << stop:
                    state = made | 1 << stop, stops[stop]
                    total = steps + distance(here, stops[stop])
                    if state not in best or total < best[state][0]:
                        best[state] = total, [*order, stop]
    return min((steps + distance(here, end), order) for (_, here), (steps, order) in best.items())


def deliver_by_plan(bot: BasicBot) -> None:
    known: Known = {}
    look_around(bot, known)
    chests = []
    for mark, (item, _) in orders(bot).items():
        chests += [place for place, tile in known.items() if item in tile.holds]
        chests += [place for place, tile in known.items() if tile.mark == mark]
    floor = {place for place, tile in known.items() if tile.free}
    *stops, end = [min(floor.intersection(neighbours(p))) for p in [*chests, exit_of(bot)]]
    for stop in shortest_round(bot.position(), stops, end)[1]:
        face(bot, chests[stop], known)
        serve(bot)
    leave(bot, known)


SOLUTIONS = (
    deliver_along_wall,
    deliver_along_wall,
    deliver_along_wall,
    deliver_nearest_first,
    deliver_by_plan,
)
