def smelt_dried_kelp(bot, count=1):
    """Smelt dried_kelp from kelp at furnace."""
    if bot.lacks("furnace"):
        craft_furnace(bot)
    if short := bot.lacks("jungle_planks", count):
        craft_jungle_planks(bot, short)
    while bot.lacks("kelp", count):
        mine_kelp(bot)
    if not bot.near("furnace"):
        place_furnace(bot)
    bot.smelt("dried_kelp", count)
