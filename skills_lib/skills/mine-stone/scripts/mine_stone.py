def mine_stone(bot, count=1):
    """Mine stone on layer 1 with wooden_pickaxe to get cobblestone."""
    while count > 0:
        tools = ["wooden_pickaxe", "stone_pickaxe", "iron_pickaxe", "golden_pickaxe", "diamond_pickaxe"]
        if bot.lacks(tools):
            craft_wooden_pickaxe(bot)
        if bot.explore("stone", layer=1):
            bot.mine("stone")
            count -= 1
