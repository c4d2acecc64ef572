def craft_spruce_boat(bot, count=1):
    """Craft spruce_boat from spruce_planks at crafting_table."""
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if short := bot.lacks("spruce_planks", 5 * count):
        craft_spruce_planks(bot, short)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("spruce_boat", count)
