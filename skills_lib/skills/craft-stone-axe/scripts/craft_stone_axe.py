def craft_stone_axe(bot, count=1):
    """Craft stone_axe from cobblestone and stick at crafting_table."""
    while bot.lacks("cobblestone", 3 * count):
        mine_stone(bot)
    if short := bot.lacks("stick", 2 * count):
        craft_stick(bot, short)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("stone_axe", count)
