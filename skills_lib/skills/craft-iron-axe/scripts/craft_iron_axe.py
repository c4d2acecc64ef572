def craft_iron_axe(bot, count=1):
    """Craft iron_axe from iron_ingot and stick at crafting_table."""
    if short := bot.lacks("iron_ingot", 3 * count):
        smelt_iron_ingot(bot, short)
    if short := bot.lacks("stick", 2 * count):
        craft_stick(bot, short)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("iron_axe", count)
