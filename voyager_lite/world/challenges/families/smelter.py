"""Build a line that smelts a chest of ore into another chest, while the player is locked out."""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft
from voyager_lite.world.challenges.moves import leave
from voyager_lite.world.challenges.shapes import winding_path

GROUP = "machines"


def draw(room: Draft, level: int) -> None:
    rng = room.rng
    ore = rng.randint(3, 8)
    path = winding_path(rng, rng.randint(4, 4 + 3 * level), bends=False)
    room.put(path)
    room.put([(x, 1) for x, _ in path], "flagstone", fixed=True)
    room.put((-2, 0), "chest", holds={"raw_iron": ore}, locked=True)
    room.put((-1, 0), "hopper", facing="east", locked=True)
    room.put((-1, -1), "lever_on", input=1, locked=True)
    room.put(path[-1], "chest", mark=1, locked=True)
    room.start((0, 1))
    room.exit((len(path), 1))
    room.kit.update(furnace=1, hopper=len(path) - 2, coal=1)
    room.test(ore * 8 + 4 * len(path) + 20)
    room.require("stored", "iron_ingot", mark=1, at_least=ore, after_test=True)
    room.ticks = 300


def build_line(bot: BasicBot) -> None:
    along = bot.facing()
    side = "left" if bot.look("left").free else "right"
    bot.turn(side)
    bot.place("furnace")
    bot.put("coal")
    while bot.step(along) and bot.look(side).free:
        bot.turn(side)
        bot.place("hopper", along)
    leave(bot)


SOLUTIONS = (build_line,) * 5
