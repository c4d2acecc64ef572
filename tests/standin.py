"""A scripted stand-in for a model that knows the overworld's first recipes.

Each reply depends on the prompt alone, so a repeated question gets the same answer.
"""

import random
import re

SOURCES = {"oak_log": ("oak_log", {}), "cobblestone": ("stone", {"wooden_pickaxe": 1})}
RECIPES = {
    "oak_planks": {"oak_log": 1},
    "stick": {"oak_planks": 2},
    "crafting_table": {"oak_planks": 4},
    "wooden_pickaxe": {"crafting_table": 1, "stick": 2, "oak_planks": 3},
    "stone_sword": {"cobblestone": 2, "crafting_table": 1, "stick": 1},
    "furnace": {"cobblestone": 8, "crafting_table": 1},
}


def _steps(item):
    """The lines that get more of an item."""
    block, needs = SOURCES.get(item) or ("", RECIPES.get(item, {}))
    for name, count in needs.items():
        yield f'while bot.lacks("{name}", {count}):'
        yield from (f"    {line}" for line in _steps(name))
    if "crafting_table" in needs:
        yield 'bot.place("crafting_table")'
    if block:
        yield f'if bot.explore("{block}", layer={int(bool(needs))}):'
        yield f'    bot.mine("{block}")'
    else:
        yield f'bot.craft("{item}")'


def _coder(request):
    if random.Random(request.user).random() < 0.15:
        return "Let me think about that."
    count, item = re.findall(r"^Task: \w+ (\d*) ?(\w+)", request.user, re.M)[-1]
    body = "".join(f"        {line}\n" for line in _steps(item))
    return f'def get_{item}(bot):\n    """Get {item}."""\n    for _ in range({count or 1}):\n{body}'


def _curriculum(request):
    return f"Task: get 1 {random.Random(request.user).choice([*SOURCES, *RECIPES, 'cake'])}"


#: For `Server.script`.
SCRIPT = {
    "initializer": "Goal: get 1 stone sword\nGoal: get 1 furnace\nGoal: get 4 sticks",
    "curriculum": _curriculum,
    "coder": _coder,
    "critic": "Try another way.",
}
