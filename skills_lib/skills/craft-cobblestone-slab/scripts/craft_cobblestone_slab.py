def craft_cobblestone_slab(bot, count=1):
    """Craft cobblestone_slab from cobblestone at crafting_table."""
    batches = (count + 5) // 6
    while bot.lacks("cobblestone", 3 * batches):
        mine_stone(bot)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("cobblestone_slab", count)
