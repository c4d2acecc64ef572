"""Take keys from their stands, and unlock the doors on the way. Each door uses up a key.

1. One key and one door, in a straight corridor.
2. Several of each, in a corridor that winds.
3. A maze, with the keys at its dead ends.
4. Glass vaults hold keys and wool, behind doors, hay, chasms and iron doors. Each barrier has its
   own method and cost, and the way out takes every key that the best choice of vaults leaves.
5. The same with more vaults.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place
from voyager_lite.world.challenges.families.common.grid import dead_ends, distances
from voyager_lite.world.challenges.families.common.rooms import branching_maze
from voyager_lite.world.challenges.families.common.walking import LEFT_HAND
from voyager_lite.world.challenges.families.puzzles.key_vaults import draw_vaults, raid_vaults
from voyager_lite.world.challenges.shapes import corridor

GROUP = "routes"


def draw(room: Draft, level: int) -> None:
    if level >= 4:
        draw_vaults(room, columns=level - 1)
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
        from_start, from_last = distances([start], floor), distances([last], floor)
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


SOLUTIONS = (unlock_along_wall, unlock_along_wall, unlock_along_wall, raid_vaults, raid_vaults)
