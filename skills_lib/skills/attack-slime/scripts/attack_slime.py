def attack_slime(bot, count=1):
    """Attack slime to get slime_ball."""
    while count > 0:
        if bot.explore("slime", layer=0):
            bot.attack("slime")
            count -= 1
