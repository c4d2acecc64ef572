def craft_granite_stairs(bot, count=1):
    """Craft granite_stairs from granite at crafting_table."""
    batches = (count + 3) // 4
    while bot.lacks("granite", 6 * batches):
        mine_granite(bot)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("granite_stairs", count)
