def craft_wooden_axe(bot, count=1):
    """Craft wooden_axe from jungle_planks and stick at crafting_table."""
    if short := bot.lacks("stick", 2 * count):
        craft_stick(bot, short)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if short := bot.lacks("jungle_planks", 3 * count):
        craft_jungle_planks(bot, short)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("wooden_axe", count)
