def craft_cobbled_deepslate_stairs(bot, count=1):
    """Craft cobbled_deepslate_stairs from cobbled_deepslate at crafting_table."""
    batches = (count + 3) // 4
    while bot.lacks("cobbled_deepslate", 6 * batches):
        mine_deepslate(bot)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("cobbled_deepslate_stairs", count)
