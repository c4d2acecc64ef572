def craft_diamond_chestplate(bot, count=1):
    """Craft diamond_chestplate from diamond at crafting_table."""
    while bot.lacks("diamond", 8 * count):
        mine_diamond_ore(bot)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("diamond_chestplate", count)
