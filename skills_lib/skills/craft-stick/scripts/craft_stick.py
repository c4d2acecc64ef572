def craft_stick(bot, count=1):
    """Craft stick from jungle_planks."""
    batches = (count + 3) // 4
    if short := bot.lacks("jungle_planks", 2 * batches):
        craft_jungle_planks(bot, short)
    bot.craft("stick", count)
