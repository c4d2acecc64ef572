def mine_podzol(bot, count=1):
    """Mine podzol to get dirt."""
    while count > 0:
        if bot.explore("podzol", layer=0):
            bot.mine("podzol")
            count -= 1
