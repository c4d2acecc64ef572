def mine_deepslate(bot, count=1):
    """Mine deepslate on layer 3 with wooden_pickaxe to get cobbled_deepslate."""
    while count > 0:
        tools = ["wooden_pickaxe", "iron_pickaxe", "diamond_pickaxe", "stone_pickaxe", "golden_pickaxe"]
        if bot.lacks(tools):
            craft_wooden_pickaxe(bot)
        if bot.explore("deepslate", layer=3):
            bot.mine("deepslate")
            count -= 1
