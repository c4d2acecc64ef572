def place_crafting_table(bot, count=1):
    """Place crafting_table."""
    for _ in range(count):
        if bot.lacks("crafting_table"):
            craft_crafting_table(bot)
        bot.place("crafting_table")
