def smelt_gold_ingot(bot, count=1):
    """Smelt gold_ingot from raw_gold at furnace."""
    while bot.lacks("raw_gold", count):
        mine_gold_ore(bot)
    if bot.lacks("furnace"):
        craft_furnace(bot)
    if short := bot.lacks("jungle_planks", count):
        craft_jungle_planks(bot, short)
    if not bot.near("furnace"):
        place_furnace(bot)
    bot.smelt("gold_ingot", count)
