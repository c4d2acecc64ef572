def craft_granite_wall(bot, count=1):
    """Craft granite_wall from granite at crafting_table."""
    batches = (count + 5) // 6
    while bot.lacks("granite", 6 * batches):
        mine_granite(bot)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("granite_wall", count)
