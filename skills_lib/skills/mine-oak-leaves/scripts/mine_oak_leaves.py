def mine_oak_leaves(bot, count=1):
    """Mine oak_leaves."""
    while count > 0:
        if bot.explore("oak_leaves", layer=0):
            bot.mine("oak_leaves")
            count -= 1
