def smelt_cooked_chicken(bot, count=1):
    """Smelt cooked_chicken from chicken at furnace."""
    if bot.lacks("furnace"):
        craft_furnace(bot)
    if short := bot.lacks("jungle_planks", count):
        craft_jungle_planks(bot, short)
    while bot.lacks("chicken", count):
        attack_chicken(bot)
    if not bot.near("furnace"):
        place_furnace(bot)
    bot.smelt("cooked_chicken", count)
