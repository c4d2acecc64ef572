def mine_carrots(bot, count=1):
    """Mine carrots to get carrot."""
    while count > 0:
        if bot.explore("carrots", layer=0):
            bot.mine("carrots")
            count -= 1
