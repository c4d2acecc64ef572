def craft_stone_sword(bot, count=1):
    """Craft stone_sword from cobblestone and stick at crafting_table."""
    while bot.lacks("cobblestone", 2 * count):
        mine_stone(bot)
    if short := bot.lacks("stick", count):
        craft_stick(bot, short)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("stone_sword", count)
