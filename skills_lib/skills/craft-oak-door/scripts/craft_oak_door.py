def craft_oak_door(bot, count=1):
    """Craft oak_door from oak_planks at crafting_table."""
    batches = (count + 2) // 3
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if short := bot.lacks("oak_planks", 6 * batches):
        craft_oak_planks(bot, short)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("oak_door", count)
