def craft_diorite_stairs(bot, count=1):
    """Craft diorite_stairs from diorite at crafting_table."""
    batches = (count + 3) // 4
    while bot.lacks("diorite", 6 * batches):
        mine_diorite(bot)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("diorite_stairs", count)
