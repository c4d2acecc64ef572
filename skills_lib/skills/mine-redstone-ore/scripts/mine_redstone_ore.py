def mine_redstone_ore(bot, count=1):
    """Mine redstone_ore on layer 3 with diamond_pickaxe to get redstone."""
    while count > 0:
        if bot.lacks("diamond_pickaxe"):
            craft_diamond_pickaxe(bot)
        if bot.explore("redstone_ore", layer=3):
            bot.mine("redstone_ore")
            count -= 1
