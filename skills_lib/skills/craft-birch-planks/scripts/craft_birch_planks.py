def craft_birch_planks(bot, count=1):
    """Craft birch_planks from birch_log."""
    batches = (count + 3) // 4
    while bot.lacks("birch_log", batches):
        mine_birch_log(bot)
    bot.craft("birch_planks", count)
