def mine_sweet_berry_bush(bot, count=1):
    """Mine sweet_berry_bush to get sweet_berries."""
    while count > 0:
        if bot.explore("sweet_berry_bush", layer=0):
            bot.mine("sweet_berry_bush")
            count -= 1
