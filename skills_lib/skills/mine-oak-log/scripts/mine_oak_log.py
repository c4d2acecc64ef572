def mine_oak_log(bot, count=1):
    """Mine oak_log to get oak_log."""
    while count > 0:
        if bot.explore("oak_log", layer=0):
            bot.mine("oak_log")
            count -= 1
