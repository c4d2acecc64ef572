def mine_beetroots(bot, count=1):
    """Mine beetroots to get beetroot and beetroot_seeds."""
    while count > 0:
        if bot.explore("beetroots", layer=0):
            bot.mine("beetroots")
            count -= 1
