def craft_mossy_cobblestone(bot, count=1):
    """Craft mossy_cobblestone from cobblestone and moss_block."""
    while bot.lacks("cobblestone", count):
        mine_stone(bot)
    while bot.lacks("moss_block", count):
        mine_moss_block(bot)
    bot.craft("mossy_cobblestone", count)
