def craft_iron_sword(bot, count=1):
    """Craft iron_sword from iron_ingot and stick at crafting_table."""
    if short := bot.lacks("iron_ingot", 2 * count):
        smelt_iron_ingot(bot, short)
    if short := bot.lacks("stick", count):
        craft_stick(bot, short)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("iron_sword", count)
