def craft_campfire(bot, count=1):
    """Craft campfire from jungle_log and stick and coal at crafting_table."""
    while bot.lacks("coal", count):
        mine_coal_ore(bot)
    if short := bot.lacks("stick", 3 * count):
        craft_stick(bot, short)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    while bot.lacks("jungle_log", 3 * count):
        mine_jungle_log(bot)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("campfire", count)
