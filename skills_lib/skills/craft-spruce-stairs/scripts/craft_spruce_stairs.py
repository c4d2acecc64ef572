def craft_spruce_stairs(bot, count=1):
    """Craft spruce_stairs from spruce_planks at crafting_table."""
    batches = (count + 3) // 4
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if short := bot.lacks("spruce_planks", 6 * batches):
        craft_spruce_planks(bot, short)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("spruce_stairs", count)
