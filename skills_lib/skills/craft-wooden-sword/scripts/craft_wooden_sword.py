def craft_wooden_sword(bot, count=1):
    """Craft wooden_sword from jungle_planks and stick at crafting_table."""
    if short := bot.lacks("stick", count):
        craft_stick(bot, short)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if short := bot.lacks("jungle_planks", 2 * count):
        craft_jungle_planks(bot, short)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("wooden_sword", count)
