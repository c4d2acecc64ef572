def craft_rail(bot, count=1):
    """Craft rail from iron_ingot and stick at crafting_table."""
    batches = (count + 15) // 16
    if short := bot.lacks("iron_ingot", 6 * batches):
        smelt_iron_ingot(bot, short)
    if short := bot.lacks("stick", batches):
        craft_stick(bot, short)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("rail", count)
