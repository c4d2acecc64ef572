def craft_melon_seeds(bot, count=1):
    """Craft melon_seeds from melon_slice."""
    while bot.lacks("melon_slice", count):
        mine_melon(bot)
    bot.craft("melon_seeds", count)
