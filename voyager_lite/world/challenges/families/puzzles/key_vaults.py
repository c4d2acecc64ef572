"""The top levels of `keys`: a block of glass vaults, with four kinds of barrier between them.

- A locked door takes a key.
- Hay is fixed, so it cannot be lit. Wool that is lit beside it is used up, and burns it away.
- A chasm is filled with wool, which can then be dug up again.
- An iron door opens for the one torch, which is taken back from inside the doorway.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area
from voyager_lite.world.challenges.families.common.grid import distance, distances
from voyager_lite.world.challenges.families.common.walking import step_along_wall
from voyager_lite.world.challenges.moves import (
    Known,
    exit_of,
    leave,
    look_around,
    neighbours,
    way_between,
)

BARRIERS = ("locked_door", "hay_block", "iron_door", "chasm")
LOOT = ("key_stand", "white_wool")
#: The blocks of a room, by place.
Blocks = dict[Place, str]
#: A barrier to clear, and the place beside it to do that from.
Move = tuple[Place, Place]


def draw_vaults(room: Draft, columns: int) -> None:
    """A gallery runs round the vaults, and all of them can be seen from it.

    The exit is behind a row of doors, one for each key that the best plan leaves.
    """
    right = 4 * columns + 2
    while True:
        blocks = _choose_vaults(room, right)
        most, plan = best_plan(blocks, (0, 0))
        if 4 <= most < right and _burns_two_at_once(blocks, plan):
            break
    room.put(area(1, 1, right - 1, 9) + area(1, -1, right, -1), "glass", fixed=True)
    for place, block in blocks.items():
        room.put(place, block, fixed=block in ("hay_block", "iron_door"))
    room.put((0, -1), "iron_door", fixed=True)
    room.put((0, -2), "flagstone")
    room.put(area(1, -2, most, -2), "locked_door", mark=1)
    room.start((0, 10))
    room.exit((most + 1, -2))
    room.require("blocks", "locked_door", mark=1, at_most=0)
    room.kit.update(["flint_and_steel", "redstone_torch"])
    room.ticks = 300 * columns + 300


def _burns_two_at_once(blocks: Blocks, plan: list[Move]) -> bool:
    burnt = set[Place]()
    for barrier, side in plan:
        if blocks[barrier] == "hay_block":
            hay = {place for place in neighbours(side) if blocks.get(place) == "hay_block"}
            if len(hay - burnt) == 2:
                return True
            burnt |= hay
    return False


def _choose_vaults(room: Draft, right: int) -> Blocks:
    """The vaults beside the gallery are mostly empty, and those behind them are richer."""
    rng = room.rng
    blocks = {(x, y): "flagstone" for x, y in area(0, 0, right, 10) if not (x % right and y % 10)}
    loot = ["key_stand", "key_stand", "white_wool", "white_wool"]
    blocks |= zip([(-1, y) for y in rng.sample(range(1, 10, 2), 4)], loot, strict=True)
    vaults = [(x, y) for x in range(3, right, 4) for y in range(2, 10, 2)]
    gaps = [(x, y) for x in range(3, right, 4) for y in range(1, 10, 2)]
    gaps += [(x + 2, y) for x, y in vaults if x + 4 < right]
    for x, y in gaps:
        if rng.random() < 0.45:
            weights = (5, 9, 1, 1) if y % 2 else (6, 0, 2, 2)
            (blocks[x, y],) = rng.choices(BARRIERS, weights)
    for x, y in rng.sample([(x, y) for x, y in vaults if y in (4, 6) and x > 3], 2):
        blocks |= {(x, y - 1): "hay_block", (x, y + 1): "hay_block", (x - 2, y): "chasm"}
    for x, y in vaults:
        for place in area(x - 1, y, x + 1, y):
            by_hay = any(blocks.get(other) == "hay_block" for other in neighbours(place))
            odds = (12, 2, 1) if y in (2, 8) else (3, 5, 1)
            (block,) = rng.choices(("flagstone", *LOOT), odds)
            blocks[place] = "flagstone" if by_hay and block == "white_wool" else block
    return blocks


def best_plan(blocks: Blocks, home: Place) -> tuple[int, list[Move]]:
    """The most keys that can be held at once, and the barriers to clear for that, in order.

    A space is floor that no barrier divides. Each has a bit, so a set of them is a number.
    """
    floor = {place for place, block in blocks.items() if block not in BARRIERS}
    bit_of: dict[Place, int] = {}
    loot: dict[int, list[str]] = {}
    for place in [home, *sorted(floor)]:
        if place not in bit_of:
            space, bit = distances([place], floor), 1 << len(loot)
            bit_of.update(dict.fromkeys(space, bit))
            loot[bit] = [blocks[other] for other in space]
    ways = []
    for (x, y), block in blocks.items():
        for side in floor.intersection(neighbours((x, y))) if block in BARRIERS else ():
            # One fire burns all the hay beside it.
            hay = [other for other in neighbours(side) if blocks.get(other) == "hay_block"]
            cleared = hay if block == "hay_block" else [(x, y)]
            beyond = [bit_of[2 * a - side[0], 2 * b - side[1]] for a, b in cleared]
            gains = [(bit, *map(loot[bit].count, LOOT)) for bit in beyond]
            ways.append((block, bit_of[side], sum(beyond), gains, ((x, y), side)))
    ways.sort(key=lambda way: (way[0] not in ("iron_door", "chasm"), way[4]))

    best: tuple[int, list[Move]] = 0, []
    queue = [(1, loot[1].count("key_stand"), loot[1].count("white_wool"), best[1])]
    tried = set()
    for spaces, keys, wool, plan in queue:
        if keys > best[0]:
            best = keys, plan
        for block, near, far, gains, move in ways:
            if not (near & spaces and far & ~spaces):
                continue
            if (block == "locked_door" and not keys) or (
                block in ("hay_block", "chasm") and not wool
            ):
                continue
            keys_left, wool_left = keys - (block == "locked_door"), wool - (block == "hay_block")
            for bit, more_keys, more_wool in gains:
                if not bit & spaces:
                    keys_left, wool_left = keys_left + more_keys, wool_left + more_wool
            if (state := (spaces | far, keys_left, wool_left)) not in tried:
                tried.add(state)
                queue.append((*state, [*plan, move]))
            if block in ("iron_door", "chasm"):
                break  # it costs nothing, so it is never a mistake
    return best


def walk_round_gallery(bot: BasicBot) -> Known:
    known: Known = {}
    start = bot.position()
    while not known or bot.position() != start:
        step_along_wall(bot)
        look_around(bot, known)
    return known


def steps_from(place: Place, blocks: Blocks) -> dict[Place, int]:
    """How far it is to each place that can be reached, taking any loot that is in the way."""
    return distances(
        [place], {p for p, name in blocks.items() if name in ("flagstone", "iron_door", *LOOT)}
    )


def back_off(bot: BasicBot, blocks: Blocks) -> None:
    """Step aside, and face the tile that was left."""
    here = bot.position()
    aside = next(place for place in neighbours(here) if blocks.get(place) in ("flagstone", *LOOT))
    enter(bot, aside, blocks)
    bot.turn(way_between(aside, here))


def enter(bot: BasicBot, place: Place, blocks: Blocks) -> None:
    """Step to a place beside the player, be it floor, loot or an iron door."""
    way = way_between(bot.position(), place)
    if blocks[place] == "iron_door":
        back_off(bot, blocks)
        bot.place("redstone_torch")
        bot.step()
        bot.step(way)
        bot.turn("back")
        bot.dig()
        return
    if blocks[place] in LOOT:
        bot.turn(way)
        bot.dig()
        blocks[place] = "flagstone"
    bot.step(way)


def go_to(bot: BasicBot, place: Place, blocks: Blocks) -> None:
    steps = steps_from(place, blocks)
    while (here := bot.position()) != place:
        enter(bot, min(steps.keys() & neighbours(here), key=steps.__getitem__), blocks)


def clear_barrier(bot: BasicBot, barrier: Place, kind: str, blocks: Blocks) -> None:
    """Remove a barrier that is beside the player."""
    here, cleared = bot.position(), [barrier]
    if kind == "hay_block":
        cleared = [place for place in neighbours(here) if blocks.get(place) == "hay_block"]
        back_off(bot, blocks)
        bot.place("white_wool")
        bot.use("flint_and_steel")
        while any(bot.tile(*place).name in ("hay_block", "fire") for place in [here, *cleared]):
            bot.wait()
    else:
        bot.turn(way_between(here, barrier))
        if kind == "chasm":
            bot.place("white_wool")
            bot.dig()
        else:
            bot.use("key")
    blocks.update(dict.fromkeys(cleared, "flagstone"))


def take_loot(bot: BasicBot, blocks: Blocks) -> None:
    """Take all that can be reached, nearest first."""
    while loot := [place for place in steps_from(bot.position(), blocks) if blocks[place] in LOOT]:
        go_to(bot, loot[0], blocks)


def raid_vaults(bot: BasicBot) -> None:
    """Look at every vault, open those that leave the most keys, and spend these on the way out."""
    known, gate = walk_round_gallery(bot), exit_of(bot)
    names = ("flagstone", *LOOT, *BARRIERS)
    blocks = {place: tile.name for place, tile in known.items() if tile.name in names}
    _, plan = best_plan(
        {p: name for p, name in blocks.items() if not known[p].mark}, bot.position()
    )
    for barrier, side in plan:
        if blocks[barrier] != "iron_door":
            take_loot(bot, blocks)
            go_to(bot, side, blocks)
            clear_barrier(bot, barrier, known[barrier].name, blocks)
    take_loot(bot, blocks)
    way_out = [place for place, tile in known.items() if tile.mark]
    for door in sorted(way_out, key=lambda place: -distance(place, gate)):
        go_to(bot, next(p for p in neighbours(door) if blocks.get(p) == "flagstone"), blocks)
        clear_barrier(bot, door, "locked_door", blocks)
    bot.step()
    leave(bot)
