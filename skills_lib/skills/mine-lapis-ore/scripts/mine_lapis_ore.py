def mine_lapis_ore(bot, count=1):
    """Mine lapis_ore on layer 2 with diamond_pickaxe to get lapis_lazuli."""
    while count > 0:
        if bot.lacks("diamond_pickaxe"):
            craft_diamond_pickaxe(bot)
        if bot.explore("lapis_ore", layer=2):
            bot.mine("lapis_ore")
            count -= 1
