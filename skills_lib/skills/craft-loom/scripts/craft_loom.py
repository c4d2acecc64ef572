def craft_loom(bot, count=1):
    """Craft loom from birch_planks and string."""
    if short := bot.lacks("birch_planks", 2 * count):
        craft_birch_planks(bot, short)
    while bot.lacks("string", 2 * count):
        attack_spider(bot)
    bot.craft("loom", count)
