def craft_lever(bot, count=1):
    """Craft lever from cobblestone and stick."""
    while bot.lacks("cobblestone", count):
        mine_stone(bot)
    if short := bot.lacks("stick", count):
        craft_stick(bot, short)
    bot.craft("lever", count)
