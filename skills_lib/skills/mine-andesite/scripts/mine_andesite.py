def mine_andesite(bot, count=1):
    """Mine andesite on layer 2 with wooden_pickaxe to get andesite."""
    while count > 0:
        tools = ["wooden_pickaxe", "stone_pickaxe", "diamond_pickaxe", "iron_pickaxe", "golden_pickaxe"]
        if bot.lacks(tools):
            craft_wooden_pickaxe(bot)
        if bot.explore("andesite", layer=2):
            bot.mine("andesite")
            count -= 1
