def craft_diamond_axe(bot, count=1):
    """Craft diamond_axe from diamond and stick at crafting_table."""
    while bot.lacks("diamond", 3 * count):
        mine_diamond_ore(bot)
    if short := bot.lacks("stick", 2 * count):
        craft_stick(bot, short)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("diamond_axe", count)
