def attack_cow(bot, count=1):
    """Attack cow to get beef and leather."""
    while count > 0:
        if bot.explore("cow", layer=0):
            bot.attack("cow")
            count -= 1
