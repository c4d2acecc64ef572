def craft_polished_deepslate(bot, count=1):
    """Craft polished_deepslate from cobbled_deepslate."""
    batches = (count + 3) // 4
    while bot.lacks("cobbled_deepslate", 4 * batches):
        mine_deepslate(bot)
    bot.craft("polished_deepslate", count)
