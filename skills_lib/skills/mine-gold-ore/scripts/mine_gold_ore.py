def mine_gold_ore(bot, count=1):
    """Mine gold_ore on layer 2 with iron_pickaxe to get raw_gold."""
    while count > 0:
        tools = ["iron_pickaxe", "golden_pickaxe", "diamond_pickaxe"]
        if bot.lacks(tools):
            craft_iron_pickaxe(bot)
        if bot.explore("gold_ore", layer=2):
            bot.mine("gold_ore")
            count -= 1
