def craft_scaffolding(bot, count=1):
    """Craft scaffolding from bamboo and string at crafting_table."""
    batches = (count + 5) // 6
    while bot.lacks("string", batches):
        attack_spider(bot)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    while bot.lacks("bamboo", 6 * batches):
        mine_bamboo(bot)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("scaffolding", count)
