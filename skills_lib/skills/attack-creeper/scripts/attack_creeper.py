def attack_creeper(bot, count=1):
    """Attack creeper to get gunpowder."""
    while count > 0:
        if bot.explore("creeper", layer=0):
            bot.attack("creeper")
            count -= 1
