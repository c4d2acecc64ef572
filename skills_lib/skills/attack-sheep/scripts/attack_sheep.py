def attack_sheep(bot, count=1):
    """Attack sheep to get mutton and white_wool."""
    while count > 0:
        if bot.explore("sheep", layer=0):
            bot.attack("sheep")
            count -= 1
