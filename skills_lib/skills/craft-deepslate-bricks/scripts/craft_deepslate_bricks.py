def craft_deepslate_bricks(bot, count=1):
    """Craft deepslate_bricks from polished_deepslate."""
    batches = (count + 3) // 4
    if short := bot.lacks("polished_deepslate", 4 * batches):
        craft_polished_deepslate(bot, short)
    bot.craft("deepslate_bricks", count)
