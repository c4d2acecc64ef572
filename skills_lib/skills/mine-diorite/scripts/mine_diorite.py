def mine_diorite(bot, count=1):
    """Mine diorite on layer 1 with wooden_pickaxe to get diorite."""
    while count > 0:
        tools = ["wooden_pickaxe", "golden_pickaxe", "stone_pickaxe", "iron_pickaxe", "diamond_pickaxe"]
        if bot.lacks(tools):
            craft_wooden_pickaxe(bot)
        if bot.explore("diorite", layer=1):
            bot.mine("diorite")
            count -= 1
