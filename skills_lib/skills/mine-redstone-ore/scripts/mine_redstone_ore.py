def mine_redstone_ore(bot, count=1):
    """Mine redstone_ore on layer 3 with iron_pickaxe to get redstone."""
    while count > 0:
        tools = ["iron_pickaxe", "golden_pickaxe", "diamond_pickaxe"]
        if bot.lacks(tools):
            craft_iron_pickaxe(bot)
        if bot.explore("redstone_ore", layer=3):
            bot.mine("redstone_ore")
            count -= 1
