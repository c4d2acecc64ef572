def craft_oak_slab(bot, count=1):
    """Craft oak_slab from oak_planks at crafting_table."""
    batches = (count + 5) // 6
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if short := bot.lacks("oak_planks", 3 * batches):
        craft_oak_planks(bot, short)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("oak_slab", count)
