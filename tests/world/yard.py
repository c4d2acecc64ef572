"""The yard: an empty field, with a wall around the start if asked, for testing the Bot."""

import tomllib

from voyager_lite import World
from voyager_lite.world.rules.schema import Rulebook

RULES = """
layers = [{ fill = "lawn", floor = "lawn", biome = "yard" }, { fill = "rock", floor = "lawn" }]
terrain = [%s]
fields.out = { distance = 1 }
world = { smash = 5 }
meters.health = { max = 9, falls_after = 30000, rises_after = 30000 }
items.pick = { durability = 3 }

[blocks]
lawn = { form = "ground" }
wall = {}
fire = { form = "liquid", burns = 9 }
tree = { drops = { tree = 1 }, placed = true }
bush = { drops = { bush = 1 }, placed = true }
post = { drops = { post = 1 }, placed = true }
rock = { drops = { rock = 1 }, tool = "pick", placed = true }
"""


def yard(ring: str = "", radius: int = 3, **options) -> World:
    """The yard, with a ring of some block at a distance from the start."""
    stroke = f'{{ block = "{ring}", where = {{ out = [{radius - 0.5}, {radius + 1}] }} }}'
    return World(Rulebook.model_validate(tomllib.loads(RULES % (ring and stroke))), **options)
