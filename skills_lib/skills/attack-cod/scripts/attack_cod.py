def attack_cod(bot, count=1):
    """Attack cod to get cod."""
    while count > 0:
        if bot.explore("cod", layer=0):
            bot.attack("cod")
            count -= 1
