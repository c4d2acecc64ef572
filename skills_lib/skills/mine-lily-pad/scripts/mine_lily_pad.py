def mine_lily_pad(bot, count=1):
    """Mine lily_pad to get lily_pad."""
    while count > 0:
        if bot.explore("lily_pad", layer=0):
            bot.mine("lily_pad")
            count -= 1
