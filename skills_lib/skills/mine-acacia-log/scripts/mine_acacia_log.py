def mine_acacia_log(bot, count=1):
    """Mine acacia_log to get acacia_log."""
    while count > 0:
        if bot.explore("acacia_log", layer=0):
            bot.mine("acacia_log")
            count -= 1
