def craft_acacia_slab(bot, count=1):
    """Craft acacia_slab from acacia_planks at crafting_table."""
    batches = (count + 5) // 6
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if short := bot.lacks("acacia_planks", 3 * batches):
        craft_acacia_planks(bot, short)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("acacia_slab", count)
