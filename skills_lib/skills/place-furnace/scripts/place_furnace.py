def place_furnace(bot, count=1):
    """Place furnace."""
    for _ in range(count):
        if bot.lacks("furnace"):
            craft_furnace(bot)
        bot.place("furnace")
