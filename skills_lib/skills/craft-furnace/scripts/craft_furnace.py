def craft_furnace(bot, count=1):
    """Craft furnace from cobblestone at crafting_table."""
    while bot.lacks("cobblestone", 8 * count):
        mine_stone(bot)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("furnace", count)
