def craft_acacia_planks(bot, count=1):
    """Craft acacia_planks from acacia_log."""
    batches = (count + 3) // 4
    while bot.lacks("acacia_log", batches):
        mine_acacia_log(bot)
    bot.craft("acacia_planks", count)
