def craft_lead(bot, count=1):
    """Craft lead from string and slime_ball at crafting_table."""
    batches = (count + 1) // 2
    while bot.lacks("string", 4 * batches):
        attack_spider(bot)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    while bot.lacks("slime_ball", batches):
        attack_slime(bot)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("lead", count)
