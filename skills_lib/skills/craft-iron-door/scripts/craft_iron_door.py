def craft_iron_door(bot, count=1):
    """Craft iron_door from iron_ingot at crafting_table."""
    batches = (count + 2) // 3
    if short := bot.lacks("iron_ingot", 6 * batches):
        smelt_iron_ingot(bot, short)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("iron_door", count)
