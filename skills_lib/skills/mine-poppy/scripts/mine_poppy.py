def mine_poppy(bot, count=1):
    """Mine poppy to get poppy."""
    while count > 0:
        if bot.explore("poppy", layer=0):
            bot.mine("poppy")
            count -= 1
