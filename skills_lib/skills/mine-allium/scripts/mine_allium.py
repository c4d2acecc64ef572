def mine_allium(bot, count=1):
    """Mine allium to get allium."""
    while count > 0:
        if bot.explore("allium", layer=0):
            bot.mine("allium")
            count -= 1
