def craft_andesite_wall(bot, count=1):
    """Craft andesite_wall from andesite at crafting_table."""
    batches = (count + 5) // 6
    while bot.lacks("andesite", 6 * batches):
        mine_andesite(bot)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("andesite_wall", count)
