def craft_oak_stairs(bot, count=1):
    """Craft oak_stairs from oak_planks at crafting_table."""
    batches = (count + 3) // 4
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if short := bot.lacks("oak_planks", 6 * batches):
        craft_oak_planks(bot, short)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("oak_stairs", count)
