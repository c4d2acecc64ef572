def craft_cobblestone_stairs(bot, count=1):
    """Craft cobblestone_stairs from cobblestone at crafting_table."""
    batches = (count + 3) // 4
    while bot.lacks("cobblestone", 6 * batches):
        mine_stone(bot)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("cobblestone_stairs", count)
