def craft_polished_diorite(bot, count=1):
    """Craft polished_diorite from diorite."""
    batches = (count + 3) // 4
    while bot.lacks("diorite", 4 * batches):
        mine_diorite(bot)
    bot.craft("polished_diorite", count)
