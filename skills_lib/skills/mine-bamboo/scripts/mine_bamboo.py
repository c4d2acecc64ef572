def mine_bamboo(bot, count=1):
    """Mine bamboo to get bamboo."""
    while count > 0:
        if bot.explore("bamboo", layer=0):
            bot.mine("bamboo")
            count -= 1
