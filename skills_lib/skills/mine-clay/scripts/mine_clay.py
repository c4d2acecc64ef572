def mine_clay(bot, count=1):
    """Mine clay to get clay_ball."""
    while count > 0:
        if bot.explore("clay", layer=0):
            bot.mine("clay")
            count -= 1
