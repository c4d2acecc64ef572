def craft_bone_meal(bot, count=1):
    """Craft bone_meal from bone."""
    batches = (count + 2) // 3
    while bot.lacks("bone", batches):
        attack_skeleton(bot)
    bot.craft("bone_meal", count)
