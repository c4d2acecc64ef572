def mine_sugar_cane(bot, count=1):
    """Mine sugar_cane to get sugar_cane."""
    while count > 0:
        if bot.explore("sugar_cane", layer=0):
            bot.mine("sugar_cane")
            count -= 1
