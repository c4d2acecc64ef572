def craft_spruce_fence(bot, count=1):
    """Craft spruce_fence from spruce_planks and stick at crafting_table."""
    batches = (count + 2) // 3
    if short := bot.lacks("stick", 2 * batches):
        craft_stick(bot, short)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if short := bot.lacks("spruce_planks", 4 * batches):
        craft_spruce_planks(bot, short)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("spruce_fence", count)
