def attack_spider(bot, count=1):
    """Attack spider on layer 2 with wooden_pickaxe to get string and spider_eye."""
    while count > 0:
        tools = ["wooden_pickaxe", "stone_pickaxe", "iron_pickaxe", "golden_pickaxe", "diamond_pickaxe"]
        if bot.lacks(tools):
            craft_wooden_pickaxe(bot)
        if bot.explore("spider", layer=2):
            bot.attack("spider")
            count -= 1
