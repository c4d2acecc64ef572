def attack_squid(bot, count=1):
    """Attack squid to get ink_sac."""
    while count > 0:
        if bot.explore("squid", layer=0):
            bot.attack("squid")
            count -= 1
