def mine_moss_block(bot, count=1):
    """Mine moss_block on layer 1 with wooden_pickaxe to get moss_block."""
    while count > 0:
        tools = ["wooden_pickaxe", "stone_pickaxe", "iron_pickaxe", "golden_pickaxe", "diamond_pickaxe"]
        if bot.lacks(tools):
            craft_wooden_pickaxe(bot)
        if bot.explore("moss_block", layer=1):
            bot.mine("moss_block")
            count -= 1
