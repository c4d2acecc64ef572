def craft_torch(bot, count=1):
    """Craft torch from coal and stick."""
    batches = (count + 3) // 4
    while bot.lacks("coal", batches):
        mine_coal_ore(bot)
    if short := bot.lacks("stick", batches):
        craft_stick(bot, short)
    bot.craft("torch", count)
