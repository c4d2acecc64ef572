def craft_crafting_table(bot, count=1):
    """Craft crafting_table from jungle_planks."""
    if short := bot.lacks("jungle_planks", 4 * count):
        craft_jungle_planks(bot, short)
    bot.craft("crafting_table", count)
