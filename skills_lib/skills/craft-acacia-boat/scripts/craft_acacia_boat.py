def craft_acacia_boat(bot, count=1):
    """Craft acacia_boat from acacia_planks at crafting_table."""
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if short := bot.lacks("acacia_planks", 5 * count):
        craft_acacia_planks(bot, short)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("acacia_boat", count)
