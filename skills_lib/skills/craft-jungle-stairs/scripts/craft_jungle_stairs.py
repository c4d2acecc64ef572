def craft_jungle_stairs(bot, count=1):
    """Craft jungle_stairs from jungle_planks at crafting_table."""
    batches = (count + 3) // 4
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if short := bot.lacks("jungle_planks", 6 * batches):
        craft_jungle_planks(bot, short)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("jungle_stairs", count)
