def craft_birch_stairs(bot, count=1):
    """Craft birch_stairs from birch_planks at crafting_table."""
    batches = (count + 3) // 4
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if short := bot.lacks("birch_planks", 6 * batches):
        craft_birch_planks(bot, short)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("birch_stairs", count)
