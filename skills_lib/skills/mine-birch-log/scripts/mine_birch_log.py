def mine_birch_log(bot, count=1):
    """Mine birch_log to get birch_log."""
    while count > 0:
        if bot.explore("birch_log", layer=0):
            bot.mine("birch_log")
            count -= 1
