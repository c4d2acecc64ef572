def craft_spruce_door(bot, count=1):
    """Craft spruce_door from spruce_planks at crafting_table."""
    batches = (count + 2) // 3
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if short := bot.lacks("spruce_planks", 6 * batches):
        craft_spruce_planks(bot, short)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("spruce_door", count)
