def craft_oak_fence(bot, count=1):
    """Craft oak_fence from oak_planks and stick at crafting_table."""
    batches = (count + 2) // 3
    if short := bot.lacks("stick", 2 * batches):
        craft_stick(bot, short)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if short := bot.lacks("oak_planks", 4 * batches):
        craft_oak_planks(bot, short)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("oak_fence", count)
