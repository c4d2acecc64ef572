def mine_andesite(bot, count=1):
    """Mine andesite on layer 1 with wooden_pickaxe to get andesite."""
    while count > 0:
        tools = ["wooden_pickaxe", "stone_pickaxe", "iron_pickaxe", "golden_pickaxe", "diamond_pickaxe"]
        if bot.lacks(tools):
            craft_wooden_pickaxe(bot)
        if bot.explore("andesite", layer=1):
            bot.mine("andesite")
            count -= 1
