def craft_birch_slab(bot, count=1):
    """Craft birch_slab from birch_planks at crafting_table."""
    batches = (count + 5) // 6
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if short := bot.lacks("birch_planks", 3 * batches):
        craft_birch_planks(bot, short)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("birch_slab", count)
