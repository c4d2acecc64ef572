def craft_spruce_slab(bot, count=1):
    """Craft spruce_slab from spruce_planks at crafting_table."""
    batches = (count + 5) // 6
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if short := bot.lacks("spruce_planks", 3 * batches):
        craft_spruce_planks(bot, short)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("spruce_slab", count)
