def attack_chicken(bot, count=1):
    """Attack chicken to get chicken and feather and egg."""
    while count > 0:
        if bot.explore("chicken", layer=0):
            bot.attack("chicken")
            count -= 1
