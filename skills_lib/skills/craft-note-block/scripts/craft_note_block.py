def craft_note_block(bot, count=1):
    """Craft note_block from jungle_planks and redstone at crafting_table."""
    while bot.lacks("redstone", count):
        mine_redstone_ore(bot)
    if bot.lacks("crafting_table"):
        craft_crafting_table(bot)
    if short := bot.lacks("jungle_planks", 8 * count):
        craft_jungle_planks(bot, short)
    if not bot.near("crafting_table"):
        place_crafting_table(bot)
    bot.craft("note_block", count)
