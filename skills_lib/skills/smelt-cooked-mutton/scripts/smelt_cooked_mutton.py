def smelt_cooked_mutton(bot, count=1):
    """Smelt cooked_mutton from mutton at furnace."""
    if bot.lacks("furnace"):
        craft_furnace(bot)
    if short := bot.lacks("jungle_planks", count):
        craft_jungle_planks(bot, short)
    while bot.lacks("mutton", count):
        attack_sheep(bot)
    if not bot.near("furnace"):
        place_furnace(bot)
    bot.smelt("cooked_mutton", count)
