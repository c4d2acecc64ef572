"""Laying redstone along a corridor, for the reference solutions."""

from voyager_lite.world.bot.basic import BasicBot

ONWARD = ("ahead", "left", "right")


def face_bare_floor(bot: BasicBot) -> bool:
    """Turn to where the corridor goes on. False when nothing beside the player is left to lay."""
    ways = [way for way in ONWARD if bot.look(way).name == "cave_floor"]
    if ways and ways[0] != "ahead":
        bot.turn(ways[0])
    return bool(ways)


def lay(bot: BasicBot, item: str) -> None:
    """Set a part down, and step onto it."""
    bot.place(item)
    bot.step()


def repeater_fits(bot: BasicBot) -> bool:
    """A repeater sends power only ahead, so it cannot turn a corner or light a lamp at its side."""
    here = bot.look()
    sides = [bot.tile(here.x + dx, here.y + dy) for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1))]
    return bot.look("ahead", 2).name == "cave_floor" and not any(tile.output for tile in sides)


def extend_wire(bot: BasicBot) -> None:
    """Lay the next piece of a live wire: a repeater if the power is about to run out."""
    if bot.look("ahead", 0).level <= 3 and repeater_fits(bot):
        lay(bot, "repeater")
        while bot.look("ahead", 0).name == "repeater":
            bot.wait()
    else:
        lay(bot, "redstone")


def fill_niche(bot: BasicBot, way: str, item: str, facing: str) -> None:
    """Set a part down to one side, and turn back to the corridor."""
    heading = bot.facing()
    bot.turn(way)
    bot.place(item, facing)
    bot.turn(heading)


def niches_with_inputs(bot: BasicBot) -> list[str]:
    """The ways in which one tile of bare floor lies between the player and an input."""
    return [way for way in ONWARD if bot.look(way).name == "cave_floor" and bot.look(way, 2).input]
