def craft_coarse_dirt(bot, count=1):
    """Craft coarse_dirt from dirt and gravel."""
    batches = (count + 3) // 4
    while bot.lacks("dirt", 2 * batches):
        mine_grass_block(bot)
    while bot.lacks("gravel", 2 * batches):
        mine_gravel(bot)
    bot.craft("coarse_dirt", count)
