def mine_birch_leaves(bot, count=1):
    """Mine birch_leaves."""
    while count > 0:
        if bot.explore("birch_leaves", layer=0):
            bot.mine("birch_leaves")
            count -= 1
