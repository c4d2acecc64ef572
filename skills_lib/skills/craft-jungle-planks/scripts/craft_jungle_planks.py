def craft_jungle_planks(bot, count=1):
    """Craft jungle_planks from jungle_log."""
    batches = (count + 3) // 4
    while bot.lacks("jungle_log", batches):
        mine_jungle_log(bot)
    bot.craft("jungle_planks", count)
