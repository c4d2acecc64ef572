"""A model-written reference solution to each task of self_evolution.toml, under the task's name.

It is a program that knows the overworld's recipes. No agent is shown it; a test runs it.
"""

LOGS = ["oak_log", "birch_log", "spruce_log", "jungle_log", "acacia_log"]
PLANKS = [log.replace("log", "planks") for log in LOGS]


def gather(bot, block, item, count=1, layer=0):
    while bot.lacks(item, count):
        if bot.explore(block, layer=layer):
            bot.mine(block)


def hunt(bot, creature, item, count=1):
    while bot.lacks(item, count):
        if bot.explore(creature, layer=0):
            bot.attack(creature)


def planks(bot, count):
    while bot.lacks(PLANKS, count):
        trees = [seen.name for seen in bot.observe().seen if seen.name in LOGS]
        if trees and bot.explore(trees[0], layer=0):
            bot.mine(trees[0])
            bot.craft(trees[0].replace("log", "planks"))
        else:
            bot.explore(layer=0, ticks=20)


def at_table(bot, item):
    if not bot.near("crafting_table"):
        bot.craft("crafting_table")
        bot.place("crafting_table")
    bot.craft(item)


def cobblestone(bot, count):
    planks(bot, 28)
    bot.craft("stick", 8)
    at_table(bot, "wooden_pickaxe")
    gather(bot, "stone", "cobblestone", count, layer=1)


def smelt(bot, item, count=1):
    bot.place("furnace")
    bot.smelt(item, count)


def iron(bot, count):
    cobblestone(bot, 14)
    for item in ("stone_pickaxe", "stone_sword", "furnace"):
        at_table(bot, item)
    gather(bot, "iron_ore", "raw_iron", count, layer=1)
    smelt(bot, "iron_ingot", count)


def sticks(bot):
    planks(bot, 4)
    bot.craft("stick", 8)


def table(bot):
    planks(bot, 4)
    bot.craft("crafting_table")


def chest(bot):
    planks(bot, 12)
    at_table(bot, "chest")


def ladder(bot):
    sticks(bot)
    planks(bot, 4)
    at_table(bot, "ladder")


def flint(bot):
    gather(bot, "gravel", "flint")


def dye(bot):
    gather(bot, "poppy", "poppy")
    bot.craft("red_dye")


def paper(bot):
    planks(bot, 4)
    gather(bot, "sugar_cane", "sugar_cane", 3)
    at_table(bot, "paper")


def bread(bot):
    planks(bot, 4)
    gather(bot, "wheat", "wheat", 3)
    at_table(bot, "bread")


def hunting(bot):
    hunt(bot, "cow", "beef")


def bed(bot):
    planks(bot, 7)
    hunt(bot, "sheep", "white_wool", 3)
    at_table(bot, "white_bed")


def book(bot):
    paper(bot)
    hunt(bot, "cow", "leather")
    bot.craft("book")


def descent(bot):
    cobblestone(bot, 1)


def sword(bot):
    cobblestone(bot, 2)
    at_table(bot, "stone_sword")


def furnace(bot):
    cobblestone(bot, 9)
    at_table(bot, "furnace")


def torch(bot):
    cobblestone(bot, 1)
    gather(bot, "coal_ore", "coal", layer=1)
    bot.craft("torch")


def glass(bot):
    gather(bot, "sand", "sand")
    furnace(bot)
    smelt(bot, "glass")


def stone(bot):
    furnace(bot)
    smelt(bot, "stone")


def steak(bot):
    hunting(bot)
    furnace(bot)
    smelt(bot, "cooked_beef")


def ingot(bot):
    iron(bot, 1)


def shears(bot):
    iron(bot, 2)
    bot.craft("shears")
