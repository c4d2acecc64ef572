def mine_acacia_leaves(bot, count=1):
    """Mine acacia_leaves to get acacia_sapling."""
    while count > 0:
        if bot.explore("acacia_leaves", layer=0):
            bot.mine("acacia_leaves")
            count -= 1
