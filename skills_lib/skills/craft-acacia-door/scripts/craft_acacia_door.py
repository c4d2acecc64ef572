def craft_acacia_door(bot, count=1):
    """Craft acacia_door from acacia_planks at crafting_table."""
    batches = (count + 2) // 3
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if short := bot.lacks("acacia_planks", 6 * batches):
        craft_acacia_planks(bot, short)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("acacia_door", count)
