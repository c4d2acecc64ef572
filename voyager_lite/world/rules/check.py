"""What a player who starts with nothing can get, and how soon."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from voyager_lite.parsing import names
from voyager_lite.world.rules.deeds import Deed, list_deeds
from voyager_lite.world.rules.mechanics import SPECIAL_BLOCKS
from voyager_lite.world.rules.schema import Rulebook

_MOST_COMPARED = 500
#: An "item" held or a "sight" (block or creature) met, by name; or a "layer" entered, by number.
Fact = tuple[str, str | int]


@dataclass(frozen=True)
class _Rule:
    """Once one fact of each group in `needs` holds, so does each of `gives`."""

    needs: list[list[Fact]]
    gives: list[Fact]
    #: Whether it is the player's doing, and so a step further from the start.
    deed: bool = False


def obtainable(book: Rulebook) -> tuple[str, ...]:
    """The items that can be got from an empty inventory, the soonest first.

    This follows the rules alone. It takes every stroke to paint somewhere, however narrow its
    `where`, and every source to be plentiful.
    """
    return tuple(depths(book))


def unreachable(book: Rulebook) -> tuple[str, ...]:
    reached = depths(book)
    return tuple(name for name in book.item_names() if name not in reached)


def depths(book: Rulebook) -> dict[str, int]:
    """For each obtainable item, the length of the longest chain of deeds that it waits for."""
    return {str(name): depth for (kind, name), depth in _reach(book).items() if kind == "item"}


def never_met(book: Rulebook, shown: Iterable[str] = ()) -> tuple[str, ...]:
    """The blocks that nothing paints, places or leaves. A misspelt override is one.

    `shown` names things that are met outside the open world, as are those in the rulebook's rooms.
    """
    shown = [*shown, *(tile.block for room in book.rooms.values() for tile in room.legend)]
    if book.mechanics:
        shown += [getattr(book.mechanics, field) for field in SPECIAL_BLOCKS]
    reached = _reach(book, shown)
    wrecks = {block.wreck for block in book.blocks.values()}
    return tuple(n for n in book.blocks if ("sight", n) not in reached and n not in wrecks)


def lookalikes(book: Rulebook, base: Rulebook) -> dict[str, str]:
    """New items and creatures that are named much like one in `base`, and may be misspelt."""
    found = {}
    for ours, theirs in ((book.item_names(), base.item_names()), (book.creatures, base.creatures)):
        old = set(theirs)
        # Nobody types this many by hand, and comparing names is slow.
        for name in islice((name for name in ours if name not in old), _MOST_COMPARED):
            if like := names.match(name, old) or names.nearest(name, old, likeness=0.85):
                found[name] = like
    return found


def _reach(book: Rulebook, shown: Iterable[str] = ()) -> dict[Fact, int]:
    rules = [
        *_terrain_rules(book),
        *_living_rules(book),
        *_mechanics_rules(book),
        *_deed_rules(book),
    ]
    waiting: dict[Fact, list[tuple[int, int]]] = defaultdict(list)
    for number, rule in enumerate(rules):
        for group, facts in enumerate(rule.needs):
            for fact in facts:
                waiting[fact].append((number, group))
    unmet = [set(range(len(rule.needs))) for rule in rules]
    reached: dict[Fact, int] = {}
    now: list[Fact] = [("layer", 0), *(("sight", name) for name in shown)]
    depth = 0
    while now:
        later: list[Fact] = []
        for fact in now:  # the loop appends to `now` whatever needs no deed
            reached.setdefault(fact, depth)
            for number, group in waiting.pop(fact, ()):
                if group in unmet[number]:
                    unmet[number].remove(group)
                    if not unmet[number]:
                        (later if rules[number].deed else now).extend(rules[number].gives)
        now, depth = later, depth + 1
    return reached


def _terrain_rules(book: Rulebook) -> Iterator[_Rule]:
    for number, layer in enumerate(book.layers):
        yield _Rule([[("layer", number)]], [("sight", layer.fill), ("sight", layer.floor)])
        # The way in is through the layer's fill: a lucky cave is not counted on.
        fill = book.blocks[layer.fill]
        if number and (fill.form != "solid" or fill.drops is not None):
            tools: list[list[Fact]] = []
            if fill.form == "solid" and fill.tool:
                tools = [[("item", name) for name in book.members(fill.tool)]]
            yield _Rule([[("layer", number - 1)], *tools], [("layer", number)], deed=True)
    painted = [{layer.fill, layer.biome} for layer in book.layers]
    for stroke in book.terrain:
        name = stroke.block or stroke.creature or stroke.biome or ""
        conditions = [book.members(*refs) for refs in (stroke.on, stroke.within) if refs]
        for number in stroke.layers if stroke.chance else ():
            if all(painted[number].intersection(group) for group in conditions):
                painted[number].add(name)
                yield _Rule([[("layer", number)]], [("sight", name)])


def _living_rules(book: Rulebook) -> Iterator[_Rule]:
    for name, block in book.blocks.items():
        if block.grows_into:
            yield _Rule([[("sight", name)]], [("sight", block.grows_into)])
    for name, creature in book.creatures.items():
        spawn = creature.spawn
        if spawn and spawn.appear and max(spawn.least) >= 1:
            layers: list[Fact] = [("layer", number) for number in spawn.layers]
            grounds: list[Fact] = [("sight", block) for block in book.members(*spawn.on)]
            yield _Rule([layers, grounds], [("sight", name)])


def _mechanics_rules(book: Rulebook) -> Iterator[_Rule]:
    """A reaction is taken to happen wherever its block is met, and a structure to be passed."""
    for reaction in book.reactions.values():
        blocks: list[Fact] = [("sight", name) for name in book.members(*reaction.on)]
        results = filter(None, (reaction.becomes, reaction.thrusts, reaction.creature))
        yield _Rule([blocks], [("sight", name) for name in results])
    for name, block in book.blocks.items():
        if block.toggles:
            yield _Rule([[("sight", name)]], [("sight", block.toggles)])
        if block.enters:
            loot = book.structures[block.enters].loot
            yield _Rule([[("sight", name)]], [("item", item) for item in loot], deed=True)


def _deed_rules(book: Rulebook) -> Iterator[_Rule]:
    for deed in list_deeds(book):
        gives: list[Fact] = [("item", name) for name in deed.gives if name not in book.meters]
        if deed.leaves:
            gives.append(("sight", deed.leaves))
        yield _Rule(list(_deed_needs(deed)), gives, deed=True)


def _deed_needs(deed: Deed) -> Iterator[list[Fact]]:
    if deed.verb in ("mine", "attack"):
        yield [("sight", deed.name)]
    for need in deed.needs:
        kind = "sight" if need.role in ("station", "target") else "item"
        yield [(kind, name) for name in need.names]
