def mine_jungle_log(bot, count=1):
    """Mine jungle_log to get jungle_log."""
    while count > 0:
        if bot.explore("jungle_log", layer=0):
            bot.mine("jungle_log")
            count -= 1
