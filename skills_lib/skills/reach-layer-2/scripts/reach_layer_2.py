def reach_layer_2(bot, count=1):
    """Reach layer_2 with wooden_pickaxe, and look around."""
    for _ in range(4 * count):
        tools = ["wooden_pickaxe", "stone_pickaxe", "iron_pickaxe", "golden_pickaxe", "diamond_pickaxe"]
        if bot.lacks(tools):
            craft_wooden_pickaxe(bot)
        bot.explore(layer=2, ticks=250)
