def craft_crossbow(bot, count=1):
    """Craft crossbow from stick and string and iron_ingot and tripwire_hook at crafting_table."""
    if short := bot.lacks("tripwire_hook", count):
        craft_tripwire_hook(bot, short)
    if short := bot.lacks("iron_ingot", count):
        smelt_iron_ingot(bot, short)
    while bot.lacks("string", 2 * count):
        attack_spider(bot)
    if short := bot.lacks("stick", 3 * count):
        craft_stick(bot, short)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("crossbow", count)
