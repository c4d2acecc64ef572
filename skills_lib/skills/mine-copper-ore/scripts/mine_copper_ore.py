def mine_copper_ore(bot, count=1):
    """Mine copper_ore on layer 1 with iron_pickaxe to get raw_copper."""
    while count > 0:
        tools = ["iron_pickaxe", "golden_pickaxe", "diamond_pickaxe"]
        if bot.lacks(tools):
            craft_iron_pickaxe(bot)
        if bot.explore("copper_ore", layer=1):
            bot.mine("copper_ore")
            count -= 1
