def craft_tnt(bot, count=1):
    """Craft tnt from gunpowder and sand at crafting_table."""
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    while bot.lacks("gunpowder", 5 * count):
        attack_creeper(bot)
    while bot.lacks("sand", 4 * count):
        mine_sand(bot)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("tnt", count)
