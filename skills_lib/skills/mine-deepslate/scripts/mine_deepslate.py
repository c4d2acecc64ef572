def mine_deepslate(bot, count=1):
    """Mine deepslate on layer 3 with iron_pickaxe to get cobbled_deepslate."""
    while count > 0:
        tools = ["iron_pickaxe", "golden_pickaxe", "diamond_pickaxe"]
        if bot.lacks(tools):
            craft_iron_pickaxe(bot)
        if bot.explore("deepslate", layer=3):
            bot.mine("deepslate")
            count -= 1
