def smelt_iron_ingot(bot, count=1):
    """Smelt iron_ingot from raw_iron at furnace."""
    while bot.lacks("raw_iron", count):
        mine_iron_ore(bot)
    if bot.lacks("furnace"):
        craft_furnace(bot)
    if short := bot.lacks("jungle_planks", count):
        craft_jungle_planks(bot, short)
    if not bot.near("furnace"):
        place_furnace(bot)
    bot.smelt("iron_ingot", count)
