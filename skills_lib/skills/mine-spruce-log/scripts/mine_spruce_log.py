def mine_spruce_log(bot, count=1):
    """Mine spruce_log to get spruce_log."""
    while count > 0:
        if bot.explore("spruce_log", layer=0):
            bot.mine("spruce_log")
            count -= 1
