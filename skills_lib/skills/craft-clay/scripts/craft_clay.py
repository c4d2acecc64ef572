def craft_clay(bot, count=1):
    """Craft clay from clay_ball."""
    while bot.lacks("clay_ball", 4 * count):
        mine_clay(bot)
    bot.craft("clay", count)
