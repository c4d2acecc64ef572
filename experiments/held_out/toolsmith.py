"""Make the pickaxe that each rock takes, from what the last one dug.

1. Stone blocks a straight corridor. The kit has the parts of a pickaxe, and a table is on the way.
2. A winding corridor, with iron ore after the stone, so a second pickaxe must be made.
3. There is no kit. Logs on the way must be worked into planks and sticks first.
4. A hall with diamond ore in its walls, and no table: build one, and a furnace to smelt the iron.
5. A maze with obsidian. There is no coal, and just enough wood for the handles and the fire.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, beside
from voyager_lite.world.challenges.moves import Known, face, goal_of, leave, survey
from voyager_lite.world.challenges.shapes import corridor, hall, maze

GROUP = "routes"


def draw(room: Draft, level: int) -> None:
    if level <= 3:
        _draw_corridor(room, level)
    else:
        _draw_quarry(room, level)
    prize = ("cobblestone", "raw_iron", "raw_iron", "diamond", "obsidian")[level - 1]
    room.require("gained", prize, at_least=3 if level == 1 else 1)
    room.ticks = (100, 200, 260, 700, 1500)[level - 1]


def _draw_corridor(room: Draft, level: int) -> None:
    """The tables stand in the way too, and can be dug up by hand."""
    rng, blocks = room.rng, ["crafting_table", "stone", "stone", "stone"]
    if level >= 2:
        blocks += ["crafting_table", "iron_ore"]
    if level == 3:
        blocks = ["oak_log", "oak_log", *blocks]
    else:
        room.kit.update(oak_planks=3, stick=2 * level)
    path = corridor(room, rng.randint(2 * len(blocks), 3 * len(blocks)), level > 1)
    spots = sorted(rng.sample(range(1, len(path)), len(blocks)))
    for spot, block in zip(spots, blocks, strict=True):
        room.put(path[spot], block)


def _draw_quarry(room: Draft, level: int) -> None:
    rng, blocks = room.rng, ["oak_log"] * 4 + ["stone"] * 11 + ["iron_ore"] * 3
    if level == 4:
        width = rng.randint(10, 13)
        floor = hall(room, width, rng.randint(5, 8))
        blocks += ["oak_log", "coal_ore", "stone", "stone", "diamond_ore"]
    else:
        width, floor = 9, maze(rng, 5, 4)
        room.put(floor)
        room.start((0, 0))
        room.exit((width, rng.randrange(0, 7, 2)))
        blocks += ["diamond_ore"] * 3 + ["obsidian"]
    walls = {p for place in floor for p in beside(place) if p not in room.tiles and p[0] < width}
    for place, block in zip(rng.sample(sorted(walls), len(blocks)), blocks, strict=True):
        room.put(place, block)


def dig_along(bot: BasicBot) -> None:
    """At each table, make the best pickaxe that there are parts for."""
    room = bot.room()
    while bot.room() == room:
        if bot.look().name == "bedrock":
            bot.turn("right" if bot.look("left").name == "bedrock" else "left")
        if bot.look().name == "crafting_table":
            if bot.count("oak_log"):
                bot.craft("oak_planks", 4 * bot.count("oak_log"))
                bot.craft("stick", 4)
            bot.craft("stone_pickaxe" if bot.count("cobblestone") >= 3 else "wooden_pickaxe")
        if not bot.look().free:
            bot.dig()
        bot.step()


def gather(bot: BasicBot, block: str, count: int, known: Known) -> Place:
    """Dig the nearest blocks of a kind. Returns the place of the last, which is now ahead."""
    for _ in range(count):
        x, y = bot.position()
        found = [place for place, tile in known.items() if tile.name == block]
        place = min((abs(p[0] - x) + abs(p[1] - y), p) for p in found)[1]
        face(bot, place, known)
        bot.dig()
        known[place] = bot.look()
    return place


def make_pickaxe(bot: BasicBot, material: str, table: Place, known: Known) -> None:
    face(bot, table, known)
    if bot.count("stick") < 2:
        bot.craft("stick", 4)
    bot.craft(f"{material}_pickaxe")


def work_quarry(bot: BasicBot) -> None:
    """The table and the furnace go where blocks were dug, so that they are in nobody's way."""
    known = survey(bot)
    table = gather(bot, "oak_log", 4, known)
    bot.craft("oak_planks", 16)
    bot.craft("crafting_table")
    bot.place("crafting_table")
    known[table] = bot.look()
    make_pickaxe(bot, "wooden", table, known)
    gather(bot, "stone", 11, known)
    make_pickaxe(bot, "stone", table, known)
    bot.craft("furnace")
    bot.craft("stick", 4)
    furnace = gather(bot, "iron_ore", 3, known)
    bot.place("furnace")
    known[furnace] = bot.look()
    bot.smelt("iron_ingot", 3)
    make_pickaxe(bot, "iron", table, known)
    if "obsidian" in goal_of(bot).conditions[0].names:
        gather(bot, "diamond_ore", 3, known)
        make_pickaxe(bot, "diamond", table, known)
        gather(bot, "obsidian", 1, known)
    else:
        gather(bot, "diamond_ore", 1, known)
    leave(bot, known)


SOLUTIONS = (dig_along, dig_along, dig_along, work_quarry, work_quarry)
