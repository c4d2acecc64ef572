def craft_birch_boat(bot, count=1):
    """Craft birch_boat from birch_planks at crafting_table."""
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if short := bot.lacks("birch_planks", 5 * count):
        craft_birch_planks(bot, short)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("birch_boat", count)
