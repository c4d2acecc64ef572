def mine_kelp(bot, count=1):
    """Mine kelp to get kelp."""
    while count > 0:
        if bot.explore("kelp", layer=0):
            bot.mine("kelp")
            count -= 1
