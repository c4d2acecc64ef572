def mine_grass(bot, count=1):
    """Mine grass to get wheat_seeds."""
    while count > 0:
        if bot.explore("grass", layer=0):
            bot.mine("grass")
            count -= 1
