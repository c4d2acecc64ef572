def craft_stone_shovel(bot, count=1):
    """Craft stone_shovel from cobblestone and stick at crafting_table."""
    while bot.lacks("cobblestone", count):
        mine_stone(bot)
    if short := bot.lacks("stick", 2 * count):
        craft_stick(bot, short)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("stone_shovel", count)
