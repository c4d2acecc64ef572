def mine_granite(bot, count=1):
    """Mine granite on layer 1 with wooden_pickaxe to get granite."""
    while count > 0:
        tools = ["wooden_pickaxe", "stone_pickaxe", "iron_pickaxe", "golden_pickaxe", "diamond_pickaxe"]
        if bot.lacks(tools):
            craft_wooden_pickaxe(bot)
        if bot.explore("granite", layer=1):
            bot.mine("granite")
            count -= 1
