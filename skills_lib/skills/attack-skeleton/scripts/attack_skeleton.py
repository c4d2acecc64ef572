def attack_skeleton(bot, count=1):
    """Attack skeleton on layer 2 with wooden_pickaxe to get bone and arrow."""
    while count > 0:
        tools = ["wooden_pickaxe", "stone_pickaxe", "iron_pickaxe", "golden_pickaxe", "diamond_pickaxe"]
        if bot.lacks(tools):
            craft_wooden_pickaxe(bot)
        if bot.explore("skeleton", layer=2):
            bot.attack("skeleton")
            count -= 1
