def craft_polished_andesite(bot, count=1):
    """Craft polished_andesite from andesite."""
    batches = (count + 3) // 4
    while bot.lacks("andesite", 4 * batches):
        mine_andesite(bot)
    bot.craft("polished_andesite", count)
