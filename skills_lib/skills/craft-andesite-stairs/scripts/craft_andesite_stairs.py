def craft_andesite_stairs(bot, count=1):
    """Craft andesite_stairs from andesite at crafting_table."""
    batches = (count + 3) // 4
    while bot.lacks("andesite", 6 * batches):
        mine_andesite(bot)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("andesite_stairs", count)
