def craft_spruce_planks(bot, count=1):
    """Craft spruce_planks from spruce_log."""
    batches = (count + 3) // 4
    while bot.lacks("spruce_log", batches):
        mine_spruce_log(bot)
    bot.craft("spruce_planks", count)
