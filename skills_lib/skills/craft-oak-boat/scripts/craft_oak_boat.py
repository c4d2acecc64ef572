def craft_oak_boat(bot, count=1):
    """Craft oak_boat from oak_planks at crafting_table."""
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if short := bot.lacks("oak_planks", 5 * count):
        craft_oak_planks(bot, short)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("oak_boat", count)
