def craft_tripwire_hook(bot, count=1):
    """Craft tripwire_hook from iron_ingot and stick and jungle_planks at crafting_table."""
    batches = (count + 1) // 2
    if short := bot.lacks("iron_ingot", batches):
        smelt_iron_ingot(bot, short)
    if short := bot.lacks("stick", batches):
        craft_stick(bot, short)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if short := bot.lacks("jungle_planks", batches):
        craft_jungle_planks(bot, short)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("tripwire_hook", count)
