def craft_loom(bot, count=1):
    """Craft loom from jungle_planks and string."""
    while bot.lacks("string", 2 * count):
        attack_spider(bot)
    if short := bot.lacks("jungle_planks", 2 * count):
        craft_jungle_planks(bot, short)
    bot.craft("loom", count)
