def smelt_cooked_beef(bot, count=1):
    """Smelt cooked_beef from beef at furnace."""
    if bot.lacks("furnace"):
        craft_furnace(bot)
    if short := bot.lacks("jungle_planks", count):
        craft_jungle_planks(bot, short)
    while bot.lacks("beef", count):
        attack_cow(bot)
    if not bot.near("furnace"):
        place_furnace(bot)
    bot.smelt("cooked_beef", count)
