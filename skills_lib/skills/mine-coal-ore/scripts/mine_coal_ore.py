def mine_coal_ore(bot, count=1):
    """Mine coal_ore on layer 2 with wooden_pickaxe to get coal."""
    while count > 0:
        tools = ["wooden_pickaxe", "stone_pickaxe", "iron_pickaxe", "golden_pickaxe", "diamond_pickaxe"]
        if bot.lacks(tools):
            craft_wooden_pickaxe(bot)
        if bot.explore("coal_ore", layer=2):
            bot.mine("coal_ore")
            count -= 1
