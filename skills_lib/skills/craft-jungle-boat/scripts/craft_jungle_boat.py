def craft_jungle_boat(bot, count=1):
    """Craft jungle_boat from jungle_planks at crafting_table."""
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if short := bot.lacks("jungle_planks", 5 * count):
        craft_jungle_planks(bot, short)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("jungle_boat", count)
