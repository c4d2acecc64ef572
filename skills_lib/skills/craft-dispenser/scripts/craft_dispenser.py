def craft_dispenser(bot, count=1):
    """Craft dispenser from cobblestone and bow and redstone at crafting_table."""
    while bot.lacks("redstone", count):
        mine_redstone_ore(bot)
    if short := bot.lacks("bow", count):
        craft_bow(bot, short)
    while bot.lacks("cobblestone", 7 * count):
        mine_stone(bot)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("dispenser", count)
