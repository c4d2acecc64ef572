def craft_diorite_slab(bot, count=1):
    """Craft diorite_slab from diorite at crafting_table."""
    batches = (count + 5) // 6
    while bot.lacks("diorite", 3 * batches):
        mine_diorite(bot)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("diorite_slab", count)
