def mine_lapis_ore(bot, count=1):
    """Mine lapis_ore on layer 2 with iron_pickaxe to get lapis_lazuli."""
    while count > 0:
        tools = ["iron_pickaxe", "golden_pickaxe", "diamond_pickaxe"]
        if bot.lacks(tools):
            craft_iron_pickaxe(bot)
        if bot.explore("lapis_ore", layer=2):
            bot.mine("lapis_ore")
            count -= 1
