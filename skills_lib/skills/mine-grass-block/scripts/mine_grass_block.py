def mine_grass_block(bot, count=1):
    """Mine grass_block to get dirt."""
    while count > 0:
        if bot.explore("grass_block", layer=0):
            bot.mine("grass_block")
            count -= 1
