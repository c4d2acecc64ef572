def craft_polished_granite(bot, count=1):
    """Craft polished_granite from granite."""
    batches = (count + 3) // 4
    while bot.lacks("granite", 4 * batches):
        mine_granite(bot)
    bot.craft("polished_granite", count)
