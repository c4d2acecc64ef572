def mine_iron_ore(bot, count=1):
    """Mine iron_ore on layer 1 with stone_pickaxe to get raw_iron."""
    while count > 0:
        tools = ["stone_pickaxe", "iron_pickaxe", "golden_pickaxe", "diamond_pickaxe"]
        if bot.lacks(tools):
            craft_stone_pickaxe(bot)
        if bot.explore("iron_ore", layer=1):
            bot.mine("iron_ore")
            count -= 1
