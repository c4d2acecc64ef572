def craft_carrot_on_a_stick(bot, count=1):
    """Craft carrot_on_a_stick from fishing_rod and carrot."""
    if short := bot.lacks("fishing_rod", count):
        craft_fishing_rod(bot, short)
    while bot.lacks("carrot", count):
        mine_carrots(bot)
    bot.craft("carrot_on_a_stick", count)
