def mine_copper_ore(bot, count=1):
    """Mine copper_ore on layer 1 with diamond_pickaxe to get raw_copper."""
    while count > 0:
        if bot.lacks("diamond_pickaxe"):
            craft_diamond_pickaxe(bot)
        if bot.explore("copper_ore", layer=1):
            bot.mine("copper_ore")
            count -= 1
