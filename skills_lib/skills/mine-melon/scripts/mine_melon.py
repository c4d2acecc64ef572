def mine_melon(bot, count=1):
    """Mine melon to get melon_slice."""
    while count > 0:
        if bot.explore("melon", layer=0):
            bot.mine("melon")
            count -= 1
