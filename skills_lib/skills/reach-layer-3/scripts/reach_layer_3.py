def reach_layer_3(bot, count=1):
    """Reach layer_3 with wooden_pickaxe, and look around."""
    for _ in range(4 * count):
        tools = ["wooden_pickaxe", "stone_pickaxe", "iron_pickaxe", "golden_pickaxe", "diamond_pickaxe"]
        if bot.lacks(tools):
            craft_wooden_pickaxe(bot)
        bot.explore(layer=3, ticks=250)
