def mine_sand(bot, count=1):
    """Mine sand to get sand."""
    while count > 0:
        if bot.explore("sand", layer=0):
            bot.mine("sand")
            count -= 1
