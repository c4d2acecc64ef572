"""Turning a blueprint into a function that gathers its blocks and lays them."""

import json

from voyager_lite.learner.writer import Writer, indented
from voyager_lite.records import Goal

# The Bot digs through whatever is in its way, so the order matters. With the site cleared first,
# and each row laid from the south, the Bot never has to cross a finished row.
_LAYING = """\
bot.explore(layer=0, ticks=30)  # away from whatever was built before
site = bot.observe()
for y in range(len(plan) + 2):
    for x in range({width}):
        bot.goto(site.x + x, site.y + y)  # to clear the ground
for y, row in enumerate(plan):
    for x, block in enumerate(row):
        if block:
            bot.goto(site.x + x, site.y + y + 2)
            bot.place(block, at=(site.x + x, site.y + y))"""
_ROW = 5


def in_rows(goal: Goal) -> Goal:
    """Turn a goal of placing several blocks into a blueprint, so the Bot digs none up again."""
    blocks = (goal.name,) * goal.count
    rows = tuple(blocks[start : start + _ROW] for start in range(0, goal.count, _ROW))
    return Goal("build", f"{goal.name}_rows", blueprint=rows)


def define_building(goal: Goal, writer: Writer) -> str:
    """Write the function, and return its name."""
    beliefs, blocks = writer.beliefs, goal.blocks
    stock = beliefs.materials(blocks)
    body = [f'"""Build {goal.name} from {" and ".join(dict.fromkeys(blocks))}."""']
    # Get the item with the longest plan first, since making it may consume simpler items.
    for item in sorted(stock, key=lambda name: -beliefs.plans[name].steps):
        body += writer.fetch((item,), item, str(stock[item]))
    body += ["plan = [", *indented(f"{json.dumps(row)}," for row in goal.blueprint), "]"]
    body += _LAYING.format(width=max(map(len, goal.blueprint))).splitlines()
    name = f"build_{goal.name}"
    writer.functions[name] = (None, [f"def {name}(bot):", *indented(body)])
    return name
