def craft_iron_chestplate(bot, count=1):
    """Craft iron_chestplate from iron_ingot at crafting_table."""
    if short := bot.lacks("iron_ingot", 8 * count):
        smelt_iron_ingot(bot, short)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("iron_chestplate", count)
