def mine_dandelion(bot, count=1):
    """Mine dandelion to get dandelion."""
    while count > 0:
        if bot.explore("dandelion", layer=0):
            bot.mine("dandelion")
            count -= 1
