"""New recipes for the same items, and new constants for the mechanics.

A recipe keeps its deepest input, so that nothing comes sooner than it did. Another input is
swapped for a staple from earlier in the game than the product, so that no cycle can form.
"""

import math
import random
from collections import Counter
from typing import Any

from voyager_lite.world.rules.check import depths
from voyager_lite.world.rules.deeds import list_deeds
from voyager_lite.world.rules.mechanics import MOST_RANGE
from voyager_lite.world.rules.schema import Recipe, Rulebook

SHARE_CHANGED = 2 / 3
#: An input of this many recipes is taken to be plentiful.
STAPLE_USES = 4
#: No amount is raised past this.
MOST = 9
MAX_INPUTS = 6


def rewire(book: Rulebook, rng: random.Random) -> Rulebook:
    depth, staples = depths(book), _staples(book)
    tables = {
        "craft": {name: list(recipes) for name, recipes in book.craft.items()},
        "smelt": {name: list(recipes) for name, recipes in book.smelt.items()},
    }
    slots = [
        (name, recipes, index)
        # A machine that smelts by itself is fed one input, so with mechanics only crafts change.
        for table in ([tables["craft"]] if book.mechanics else tables.values())
        for name, recipes in table.items()
        for index in range(len(recipes))
    ]
    tools = {
        name for deed in list_deeds(book) if deed.verb == "mine" for name in deed.names_of("tool")
    }
    tools.update(*(book.members(*refs) for refs in book.milestones.values()))
    common, loot = set(book.members(*staples)), _only_from_structures(book)
    rng.shuffle(slots)
    # Staples go last: a costlier staple would raise every other cost, many times over.
    slots.sort(key=lambda slot: (slot[0] not in tools, slot[0] in common))
    count = max(math.ceil(SHARE_CHANGED * len(slots)), sum(slot[0] in tools for slot in slots))
    for name, recipes, index in slots[:count]:
        earlier = [ref for ref, needed in staples.items() if needed < depth.get(name, 0)]
        needs = _new_needs(book, name, recipes[index], earlier, loot, depth, rng)
        recipes[index] = recipes[index].model_copy(update={"needs": needs})
    return book.model_copy(update=tables | _new_constants(book, rng))


def _new_constants(book: Rulebook, rng: random.Random) -> dict[str, Any]:
    """Each range and each delay of more than a tick moves by up to a third, and by at least one.

    Delays that were equal stay equal, so that what turns on and off at one pace still does.
    """

    def moved(value: int, most: int) -> int:
        change = rng.randint(1, max(1, value // 3))
        fitting = [new for new in (value - change, value + change) if 2 <= new <= most]
        return rng.choice(fitting) if value > 1 else value

    delays = {n: moved(n, 30_000) for n in sorted({r.after for r in book.reactions.values()})}
    return {
        "signals": {
            name: signal.model_copy(update={"range": moved(signal.range, MOST_RANGE)})
            for name, signal in book.signals.items()
        },
        "reactions": {
            name: reaction.model_copy(update={"after": delays[reaction.after]})
            for name, reaction in book.reactions.items()
        },
    }


def _depth_of(book: Rulebook, ref: str, depth: dict[str, int]) -> float:
    return min(depth.get(name, math.inf) for name in book.members(ref))


def _staples(book: Rulebook) -> dict[str, float]:
    """Plentiful inputs, each with its depth for a player who meets no creature."""
    recipes = [r for table in (book.craft, book.smelt) for rs in table.values() for r in rs]
    uses = Counter(ref for recipe in recipes for ref in recipe.needs)
    refs = [ref for ref, count in uses.items() if count >= STAPLE_USES]
    # Any member of a tag is plentiful; a particular one may be far away.
    grouped = book.members(*(ref for ref in refs if ref.startswith("#")))
    refs = [ref for ref in refs if ref not in grouped]
    refs += [name for layer in book.layers for name in book.blocks[layer.fill].drops or {}]
    terrain = [stroke for stroke in book.terrain if not stroke.creature]
    depth = depths(book.model_copy(update={"creatures": {}, "terrain": terrain}))
    return {ref: _depth_of(book, ref, depth) for ref in refs if ref not in book.meters}


def _only_from_structures(book: Rulebook) -> set[str]:
    """The loot, and all that is made of it."""
    entrances = {name for name, block in book.blocks.items() if block.enters}
    terrain = [stroke for stroke in book.terrain if stroke.block not in entrances]
    return depths(book).keys() - depths(book.model_copy(update={"terrain": terrain})).keys()


def _new_needs(
    book: Rulebook,
    product: str,
    recipe: Recipe,
    staples: list[str],
    loot: set[str],
    depth: dict[str, int],
    rng: random.Random,
) -> dict[str, int]:
    needs = dict(recipe.needs)
    deepest = max(needs, key=lambda ref: _depth_of(book, ref, depth))
    involved = {product, *book.members(*needs), *recipe.returns}
    fresh = [ref for ref in staples if involved.isdisjoint(book.members(ref))]
    # What a recipe hands back came in with one of its inputs, so then they all stay.
    spare = [] if recipe.returns else [ref for ref in needs if ref != deepest]
    if fresh and (spare or len(needs) < MAX_INPUTS):
        if spare:
            del needs[rng.choice(spare)]
        count, drawn = rng.randint(1, 2), rng.choice(fresh)
        # Loot gives way to another staple, or a structure's kit could need that structure's loot.
        if staple := next((ref for ref in (drawn, *fresh) if ref not in loot), None):
            needs[staple] = count
    # Amounts only rise: a lower one could let a thing be made into more of itself.
    can_rise = needs[deepest] < min(MOST, book.world.stack)
    if can_rise and (needs == recipe.needs or rng.random() < 0.3):
        needs[deepest] += 1
    return needs
