def mine_diamond_ore(bot, count=1):
    """Mine diamond_ore on layer 3 with iron_pickaxe to get diamond."""
    while count > 0:
        tools = ["iron_pickaxe", "golden_pickaxe", "diamond_pickaxe"]
        if bot.lacks(tools):
            craft_iron_pickaxe(bot)
        if bot.explore("diamond_ore", layer=3):
            bot.mine("diamond_ore")
            count -= 1
