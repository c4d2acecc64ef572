def craft_oak_planks(bot, count=1):
    """Craft oak_planks from oak_log."""
    batches = (count + 3) // 4
    while bot.lacks("oak_log", batches):
        mine_oak_log(bot)
    bot.craft("oak_planks", count)
