"""Take keys from their stands, and unlock the doors on the way. Each door uses up a key.

1. One key and one door, in a straight corridor.
2. Several of each, in a corridor that winds.
3. A maze, with the keys at its dead ends.
4. Too few keys for every door. Glass vaults hold more, and only some repay the keys that they cost.
5. The vaults lead into one another, so that it takes a search to find which are worth opening.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area
from voyager_lite.world.challenges.families._routes import (
    LEFT_HAND,
    branching_maze,
    dead_ends,
    distance,
    flood,
    step_along_wall,
)
from voyager_lite.world.challenges.moves import (
    Known,
    exit_of,
    face,
    leave,
    look_around,
    neighbours,
)
from voyager_lite.world.challenges.shapes import corridor

GROUP = "routes"
#: The numbers of keys that a vault may hold.
OUTER_KEYS, INNER_KEYS = (0, 0, 0, 0, 0, 2), (0, 0, 0, 2, 3, 3)
#: The two spaces that each door joins. A space is floor that no door divides, and is named by one
#: of its places.
Doors = dict[Place, tuple[Place, Place]]


def draw(room: Draft, level: int) -> None:
    if level >= 4:
        _draw_vaults(room, level)
        return
    stands, doors = _draw_maze(room) if level == 3 else _draw_corridor(room, level)
    room.put(stands, "key_stand")
    room.put(doors, "locked_door")
    room.require("blocks", "key_stand", at_most=0)
    room.require("blocks", "locked_door", at_most=0)
    room.ticks = (9 if level == 3 else 4) * len(room.tiles)


def _draw_corridor(room: Draft, level: int) -> tuple[list[Place], list[Place]]:
    """Returns the places for the stands and for the doors, which come in turn."""
    rng = room.rng
    length = rng.randint(6, 12) if level == 1 else rng.randint(18, 28)
    path = corridor(room, length, bends=level == 2, floor="flagstone")
    spots = sorted(rng.sample(range(1, length), 2 if level == 1 else 2 * rng.randint(3, 4)))
    return [path[n] for n in spots[::2]], [path[n] for n in spots[1::2]]


def _draw_maze(room: Draft) -> tuple[list[Place], list[Place]]:
    """Each door is on the way out, somewhere after the turning that leads to its key."""
    rng = room.rng
    while True:
        start, last = (0, 2 * rng.randrange(5)), (11, 2 * rng.randrange(5))
        floor = dict.fromkeys([*branching_maze(rng, 6, 5, ends=4), last])
        from_start, from_last = flood(start, floor), flood(last, floor)
        length = from_start[last]
        way_out = [place for place in from_start if from_start[place] + from_last[place] == length]
        stands, doors = [], []
        for end in dead_ends(floor):
            turning = (from_start[end] - from_last[end] + length) // 2
            spots = [p for p in way_out[turning + 1 :] if sum(p) % 2 and p not in doors]
            if spots and end not in way_out:
                stands.append(end)
                doors.append(rng.choice(spots))
        if len(doors) >= 2:
            break
    room.put(floor, "flagstone")
    room.start(start)
    room.exit((last[0] + 1, last[1]))
    return stands, doors


def _draw_vaults(room: Draft, level: int) -> None:
    """A gallery runs round a block of vaults, and all of them can be seen from it.

    The exit is behind a row of doors, one for each key that the best choice of vaults leaves.
    """
    rng, columns = room.rng, level - 1
    right, gallery = 4 * columns + 2, (0, 0)
    vaults = [(x, y) for x in range(3, right, 4) for y in range(2, 10, 2)]
    while True:
        # The vaults beside the gallery are mostly empty, and those behind them are richer.
        keys = {(x, y): rng.choice(OUTER_KEYS if y in (2, 8) else INNER_KEYS) for x, y in vaults}
        keys[gallery] = level - 2
        doors = _choose_doors(room, vaults, gallery, level)
        most, plan = best_plan(gallery, doors, keys)
        opened = {space for door in plan for space in doors[door]}
        # Empty vaults must be paid for on the way, so that taking only sure gains fails.
        has_outlay = sum(keys[space] == 0 for space in opened) >= (1 if level == 4 else 3)
        has_trap = any(space not in opened for pair in doors.values() for space in pair)
        if 4 <= most < right and has_outlay and has_trap:
            break
    room.put(area(0, 0, right, 10), "flagstone")
    room.put(area(1, 1, right - 1, 9) + area(1, -1, right, -1), "glass", fixed=True)
    for x, y in vaults:
        room.put(area(x - 1, y, x + 1, y), "flagstone")
        room.put(rng.sample(area(x - 1, y, x + 1, y), keys[x, y]), "key_stand")
    room.put(doors, "locked_door")
    room.put([(-1, y) for y in rng.sample(range(1, 10, 2), keys[gallery])], "key_stand")
    room.put([(0, -1), (0, -2)], "flagstone")
    room.put(area(1, -2, most, -2), "locked_door", mark=1)
    room.start((0, 10))
    room.exit((most + 1, -2))
    room.require("blocks", "locked_door", mark=1, at_most=0)
    room.ticks = 150 * columns + 100


def _choose_doors(room: Draft, vaults: list[Place], gallery: Place, level: int) -> Doors:
    """At level 4, each outer vault opens on the gallery and has one more behind it."""
    doors: Doors = {}
    for x, y in vaults:
        if y in (2, 8):
            doors[x, 1 if y == 2 else 9] = gallery, (x, y)
        if (x, y + 2) in vaults and (level == 5 or y != 4):
            doors[x, y + 1] = (x, y), (x, y + 2)
        if (x + 4, y) in vaults and level == 5:
            doors[x + 2, y] = (x, y), (x + 4, y)
    return {door: pair for door, pair in doors.items() if level == 4 or room.rng.random() < 0.45}


def clear_ahead(bot: BasicBot) -> None:
    """Take the key from a stand, or unlock a door."""
    if bot.look().name == "key_stand":
        bot.dig()
    elif bot.look().name == "locked_door":
        bot.use("key")


def unlock_along_wall(bot: BasicBot) -> None:
    """Keep the left hand on the wall. A door counts as wall while there is no key for it."""
    room = bot.room()
    while bot.room() == room:
        for way in LEFT_HAND:
            tile = bot.look(way)
            if tile.name == "key_stand" or (tile.name == "locked_door" and bot.count("key")):
                bot.turn(way)
                clear_ahead(bot)
                bot.step()
                break
            if tile.free:
                bot.step(way)
                break


def best_plan(home: Place, doors: Doors, keys: dict[Place, int]) -> tuple[int, list[Place]]:
    """The most keys that can be held at once, and the doors to open for that, in order."""
    best: tuple[int, list[Place]] = keys[home], []
    stack, tried = [(frozenset([home]), *best)], set()
    while stack:
        spaces, held, plan = stack.pop()
        if held > best[0]:
            best = held, plan
        choices = [
            (door, other if one in spaces else one)
            for door, (one, other) in doors.items()
            if held and (one in spaces) != (other in spaces)
        ]
        # A space that repays its key is never a mistake, so there is then nothing else to try.
        sure = [(door, space) for door, space in choices if keys[space]]
        for door, space in sure[:1] or choices:
            if (larger := spaces | {space}) not in tried:
                tried.add(larger)
                stack.append((larger, held - 1 + keys[space], [*plan, door]))
    return best


def walk_round_gallery(bot: BasicBot) -> Known:
    known: Known = {}
    start = bot.position()
    while not known or bot.position() != start:
        step_along_wall(bot)
        look_around(bot, known)
    return known


def clear(bot: BasicBot, place: Place, known: Known) -> None:
    """Walk up to a stand or a door, and clear it away."""
    face(bot, place, known)
    clear_ahead(bot)
    known[place] = bot.look()


def take_keys(bot: BasicBot, known: Known) -> None:
    """Take every key that can be reached, nearest first."""
    while True:
        floor = flood(bot.position(), {place for place, tile in known.items() if tile.free})
        near = [other for place in floor for other in neighbours(place) if other in known]
        stands = [place for place in near if known[place].name == "key_stand"]
        if not stands:
            return
        clear(bot, stands[0], known)


def raid_vaults(bot: BasicBot) -> None:
    """Look at every vault, open those that leave the most keys, and spend these on the way out."""
    known = walk_round_gallery(bot)
    floor = {place for place, tile in known.items() if tile.free or tile.name == "key_stand"}
    space_of: dict[Place, Place] = {}
    keys: dict[Place, int] = {}
    for place in sorted(floor):
        if place not in space_of:
            space = flood(place, floor)
            space_of.update(dict.fromkeys(space, place))
            keys[place] = sum(known[other].name == "key_stand" for other in space)
    doors: Doors = {}
    for place, tile in known.items():
        if tile.name == "locked_door" and not tile.mark:
            one, other = [space_of[side] for side in neighbours(place) if side in floor]
            doors[place] = one, other
    _, plan = best_plan(space_of[bot.position()], doors, keys)
    way_out = [place for place, tile in known.items() if tile.mark]
    gate = exit_of(bot)
    for door in plan + sorted(way_out, key=lambda place: -distance(place, gate)):
        take_keys(bot, known)
        clear(bot, door, known)
    leave(bot, known)


SOLUTIONS = (unlock_along_wall, unlock_along_wall, unlock_along_wall, raid_vaults, raid_vaults)
