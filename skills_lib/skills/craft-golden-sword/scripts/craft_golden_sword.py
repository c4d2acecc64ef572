def craft_golden_sword(bot, count=1):
    """Craft golden_sword from gold_ingot and stick at crafting_table."""
    if short := bot.lacks("gold_ingot", 2 * count):
        smelt_gold_ingot(bot, short)
    if short := bot.lacks("stick", count):
        craft_stick(bot, short)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("golden_sword", count)
