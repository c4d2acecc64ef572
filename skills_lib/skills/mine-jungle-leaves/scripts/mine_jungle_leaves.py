def mine_jungle_leaves(bot, count=1):
    """Mine jungle_leaves to get jungle_sapling."""
    while count > 0:
        if bot.explore("jungle_leaves", layer=0):
            bot.mine("jungle_leaves")
            count -= 1
