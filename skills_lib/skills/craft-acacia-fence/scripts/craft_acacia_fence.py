def craft_acacia_fence(bot, count=1):
    """Craft acacia_fence from acacia_planks and stick at crafting_table."""
    batches = (count + 2) // 3
    if short := bot.lacks("stick", 2 * batches):
        craft_stick(bot, short)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if short := bot.lacks("acacia_planks", 4 * batches):
        craft_acacia_planks(bot, short)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("acacia_fence", count)
