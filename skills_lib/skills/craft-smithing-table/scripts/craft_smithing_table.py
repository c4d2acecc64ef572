def craft_smithing_table(bot, count=1):
    """Craft smithing_table from jungle_planks and iron_ingot at crafting_table."""
    if short := bot.lacks("iron_ingot", 2 * count):
        smelt_iron_ingot(bot, short)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if short := bot.lacks("jungle_planks", 4 * count):
        craft_jungle_planks(bot, short)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("smithing_table", count)
