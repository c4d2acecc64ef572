def mine_mud(bot, count=1):
    """Mine mud to get mud."""
    while count > 0:
        if bot.explore("mud", layer=0):
            bot.mine("mud")
            count -= 1
