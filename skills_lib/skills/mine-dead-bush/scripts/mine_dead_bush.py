def mine_dead_bush(bot, count=1):
    """Mine dead_bush to get stick."""
    while count > 0:
        if bot.explore("dead_bush", layer=0):
            bot.mine("dead_bush")
            count -= 1
