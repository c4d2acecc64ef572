def smelt_copper_ingot(bot, count=1):
    """Smelt copper_ingot from raw_copper at furnace."""
    while bot.lacks("raw_copper", count):
        mine_copper_ore(bot)
    if bot.lacks("furnace"):
        craft_furnace(bot)
    if short := bot.lacks("jungle_planks", count):
        craft_jungle_planks(bot, short)
    if not bot.near("furnace"):
        place_furnace(bot)
    bot.smelt("copper_ingot", count)
