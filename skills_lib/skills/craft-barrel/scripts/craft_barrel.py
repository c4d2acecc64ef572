def craft_barrel(bot, count=1):
    """Craft barrel from jungle_planks and oak_slab at crafting_table."""
    if short := bot.lacks("oak_slab", 2 * count):
        craft_oak_slab(bot, short)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if short := bot.lacks("jungle_planks", 6 * count):
        craft_jungle_planks(bot, short)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("barrel", count)
