def craft_granite_slab(bot, count=1):
    """Craft granite_slab from granite at crafting_table."""
    batches = (count + 5) // 6
    while bot.lacks("granite", 3 * batches):
        mine_granite(bot)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("granite_slab", count)
