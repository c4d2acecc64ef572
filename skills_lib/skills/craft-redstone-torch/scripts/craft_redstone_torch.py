def craft_redstone_torch(bot, count=1):
    """Craft redstone_torch from redstone and stick."""
    while bot.lacks("redstone", count):
        mine_redstone_ore(bot)
    if short := bot.lacks("stick", count):
        craft_stick(bot, short)
    bot.craft("redstone_torch", count)
