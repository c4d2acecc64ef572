def mine_snow_block(bot, count=1):
    """Mine snow_block with wooden_shovel to get snowball."""
    while count > 0:
        if bot.lacks("wooden_shovel"):
            craft_wooden_shovel(bot)
        if bot.explore("snow_block", layer=0):
            bot.mine("snow_block")
            count -= 1
