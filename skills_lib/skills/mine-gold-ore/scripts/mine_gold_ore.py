def mine_gold_ore(bot, count=1):
    """Mine gold_ore on layer 3 with diamond_pickaxe to get raw_gold."""
    while count > 0:
        if bot.lacks("diamond_pickaxe"):
            craft_diamond_pickaxe(bot)
        if bot.explore("gold_ore", layer=3):
            bot.mine("gold_ore")
            count -= 1
