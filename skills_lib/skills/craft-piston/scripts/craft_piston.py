def craft_piston(bot, count=1):
    """Craft piston from cobblestone and jungle_planks and iron_ingot and redstone at crafting_table."""
    while bot.lacks("redstone", count):
        mine_redstone_ore(bot)
    if short := bot.lacks("iron_ingot", count):
        smelt_iron_ingot(bot, short)
    while bot.lacks("cobblestone", 4 * count):
        mine_stone(bot)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if short := bot.lacks("jungle_planks", 3 * count):
        craft_jungle_planks(bot, short)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("piston", count)
