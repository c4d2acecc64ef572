def mine_cornflower(bot, count=1):
    """Mine cornflower to get cornflower."""
    while count > 0:
        if bot.explore("cornflower", layer=0):
            bot.mine("cornflower")
            count -= 1
