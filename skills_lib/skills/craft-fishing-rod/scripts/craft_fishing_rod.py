def craft_fishing_rod(bot, count=1):
    """Craft fishing_rod from stick and string at crafting_table."""
    while bot.lacks("string", 2 * count):
        attack_spider(bot)
    if short := bot.lacks("stick", 3 * count):
        craft_stick(bot, short)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("fishing_rod", count)
