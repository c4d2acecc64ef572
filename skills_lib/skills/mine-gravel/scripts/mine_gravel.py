def mine_gravel(bot, count=1):
    """Mine gravel to get gravel."""
    while count > 0:
        if bot.explore("gravel", layer=0):
            bot.mine("gravel")
            count -= 1
