"""The mistakes that the schema cannot see: names that mean nothing, and rulebooks too large."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

from voyager_lite.world.rules.deeds import list_deeds
from voyager_lite.world.rules.mechanics import SPECIAL_BLOCKS
from voyager_lite.world.rules.mechanics_mistakes import mechanics_mistakes
from voyager_lite.world.rules.schema import Rulebook

MAX_ITEMS = 8_000
MAX_DEEDS = 16_000
MAX_ACTIONS = 16_000
MAX_ROOMS = 2_000
MAX_NEEDED_NAMES = 200_000
MAX_BIOMES = 255
MAX_SLOTS = 8
MAX_ACHIEVEMENTS = 1_000
#: Terrain is worked out in single precision, which much more than this would overflow.
MAX_NUMBER = 10**9
_TOO_LARGE = f"a number is outside -{MAX_NUMBER:,} to {MAX_NUMBER:,}."

#: A table, an entry's key or index in it, and any fields below that.
Where = tuple[str | int, ...]


@dataclass(frozen=True)
class Mistake:
    where: Where
    problem: str
    #: A word that may be a typo for one of `known`.
    typed: str = ""
    known: Collection[str] = ()


def find_mistakes(book: Rulebook) -> list[Mistake]:
    """Everything that would stop a rulebook from being compiled."""
    checks = (_unknown_names, _clashes, _odd_entries, _odd_terrain, _missing_layers)
    mistakes = [mistake for check in checks for mistake in check(book)]
    # Each of these counts on those before it having found nothing.
    mistakes = mistakes or list(_over_limits(book)) or list(_wrong_counts(book))
    return mistakes or [Mistake(*problem) for problem in mechanics_mistakes(book)]


def _references(book: Rulebook) -> Iterator[tuple[Where, str, Iterable[str | None]]]:
    """Each field that names something: where it is, the kind that it must name, and its names."""
    yield ("sleep", "at"), "block", book.sleep.at
    yield ("sleep", "achievement"), "achievement", [book.sleep.achievement]
    for name, members in book.tags.items():
        yield ("tags", name), "item, block, creature or biome", members
    for name, refs in book.milestones.items():
        yield ("milestones", name), "item", refs
    yield from _thing_references(book)
    yield from _making_references(book)
    yield from _mechanics_references(book)
    for index, layer in enumerate(book.layers):
        yield ("layers", index), "block", [layer.fill, layer.floor]
    for index, stroke in enumerate(book.terrain):
        yield ("terrain", index), "block", [stroke.block, *stroke.on]
        yield ("terrain", index, "creature"), "creature", [stroke.creature]
        yield ("terrain", index, "within"), "biome", stroke.within
        yield ("terrain", index, "where"), "field", stroke.where


def _thing_references(book: Rulebook) -> Iterator[tuple[Where, str, Iterable[str | None]]]:
    for name, block in book.blocks.items():
        yield ("blocks", name), "item", [block.tool, block.helper, name if block.placed else None]
        yield ("blocks", name), "block", [block.leaves, block.grows_into, block.wreck]
        yield ("blocks", name, "toggles"), "block", [block.toggles]
        yield ("blocks", name, "enters"), "structure", [block.enters]
        yield ("blocks", name), "achievement", [block.achievement]
    for name, creature in book.creatures.items():
        yield ("creatures", name, "missile"), "flying creature", [creature.missile]
        yield ("creatures", name, "spawn"), "block", creature.spawn.on if creature.spawn else []
        yield ("creatures", name), "achievement", [creature.achievement]


def _making_references(book: Rulebook) -> Iterator[tuple[Where, str, Iterable[str | None]]]:
    for table, entries in (("craft", book.craft), ("smelt", book.smelt)):
        for name, recipes in entries.items():
            for recipe in recipes:
                yield (table, name, "needs"), "item", recipe.needs
                yield (table, name, "at"), "block", recipe.at
                yield (table, name), "achievement", [recipe.achievement]
    for name, placing in book.place.items():
        yield ("place", name, "needs"), "item", placing.needs
        yield ("place", name), "block", [placing.block or name, *placing.on]
        yield ("place", name), "achievement", [placing.achievement]
    for name, use in book.use.items():
        # A block can only become a block, and a creature a creature.
        becomes = "creature" if use.leaves in book.creatures else "block"
        yield ("use", name, "item"), "item", [use.item]
        yield ("use", name), becomes if use.leaves else "block or creature", [*use.on, use.leaves]
        yield ("use", name), "achievement", [use.achievement]


def _mechanics_references(book: Rulebook) -> Iterator[tuple[Where, str, Iterable[str | None]]]:
    if mechanics := book.mechanics:
        yield ("mechanics", "opaque"), "block", mechanics.opaque
        yield ("mechanics", "light"), "signal", [mechanics.light]
        for field in SPECIAL_BLOCKS:
            yield ("mechanics", field), "block", [getattr(mechanics, field)]
    for name, signal in book.signals.items():
        for field, refs in signal.model_dump(exclude={"range"}).items():
            yield ("signals", name, field), "block", refs
    for name, reaction in book.reactions.items():
        yield ("reactions", name), "block", [*reaction.on, reaction.becomes, reaction.thrusts]
        yield ("reactions", name), "signal", [reaction.given, reaction.without]
        yield ("reactions", name), "creature", [reaction.creature]
    for name, structure in book.structures.items():
        yield ("structures", name, "loot"), "item", structure.loot
        for layout in structure.layouts:
            yield ("structures", name, "layouts"), "room", layout


def _unknown_names(book: Rulebook) -> Iterator[Mistake]:
    items, biomes = set(book.item_names()), set(book.biome_names())
    kinds: dict[str, Collection[str]] = {
        "item": items,
        "block": book.blocks,
        "creature": book.creatures,
        "biome": biomes,
        "field": book.fields,
        "signal": book.signals,
        "structure": book.structures,
        "room": book.rooms,
        "achievement": set(book.world.achievements),
        "flying creature": [name for name, c in book.creatures.items() if c.behaviour == "fly"],
        "block or creature": {*book.blocks, *book.creatures},
        "item, block, creature or biome": {*items, *book.blocks, *book.creatures, *biomes},
    }
    anything, tags = kinds["item, block, creature or biome"], {f"#{tag}" for tag in book.tags}
    names_left = MAX_NEEDED_NAMES
    for where, kind, refs in _references(book):
        known = kinds[kind]
        for ref in filter(None, refs):
            if ref in tags:
                members = book.tags[ref[1:]]
                if (names_left := names_left - len(members)) < 0:
                    yield Mistake(where, f"tags stand for more than {MAX_NEEDED_NAMES:,} names.")
                    return
                if odd := [name for name in members if name in anything and name not in known]:
                    yield Mistake(where, f"{ref} includes {odd[0]}, which is no {kind}.")
            elif ref.startswith("#"):
                yield Mistake(where, f"there is no tag {ref}.", ref, tags)
            elif ref not in known:
                yield Mistake(where, f"there is no {kind} {ref}.", ref, known)


def _clashes(book: Rulebook) -> Iterator[Mistake]:
    sights: dict[str, Collection[str]] = {
        "block": book.blocks,
        "creature": book.creatures,
        "biome": book.biome_names(),
    }
    for one, other in combinations(sights, 2):
        for name in sights[other]:
            if name in sights[one]:
                yield Mistake((f"{one}s", name), f"a {other} has the same name.")
    counted = {*book.meters, *book.item_names()}
    for name in book.world.achievements:
        if name in counted:
            yield Mistake(
                ("world", "achievements"), f"{name} is listed twice, or is an item or meter."
            )
        counted.add(name)
    for table in ("items", "craft", "smelt"):
        for name in book.meters:
            if name in getattr(book, table):
                yield Mistake((table, name), "a meter has the same name.")


def _odd_entries(book: Rulebook) -> Iterator[Mistake]:
    if not all(side % 2 for side in book.world.view):
        yield Mistake(("world", "view"), "both sides must be odd.")
    if book.smelt and not any(item.fuel for item in book.items.values()):
        yield Mistake(("smelt", next(iter(book.smelt))), "no item is a fuel.")
    for name, creature in book.creatures.items():
        if creature.behaviour == "shoot" and not creature.missile:
            yield Mistake(("creatures", name), "a shooter needs a missile.")
    for name, block in book.blocks.items():
        if block.trampled and not block.wreck:
            yield Mistake(("blocks", name), "a block that is trampled needs a wreck.")
    for index, layer in enumerate(book.layers):
        if layer.floor in book.blocks and book.blocks[layer.floor].form != "ground":
            yield Mistake(("layers", index, "floor"), f"{layer.floor} is not a ground block.")


def _odd_terrain(book: Rulebook) -> Iterator[Mistake]:
    earlier: list[str] = []
    for name, field in book.fields.items():
        weights = (*field.add.values(), *(noise.weight for noise in field.noise))
        if max(map(abs, (field.bias, field.distance, *weights))) > MAX_NUMBER:
            yield Mistake(("fields", name), _TOO_LARGE)
        for added in field.add:
            if added not in earlier:
                problem = f"there is no earlier field {added}."
                yield Mistake(("fields", name, "add"), problem, added, tuple(earlier))
        earlier.append(name)
    for index, stroke in enumerate(book.terrain):
        if [stroke.block, stroke.creature, stroke.biome].count(None) != 2:
            yield Mistake(("terrain", index), "give exactly one of block, creature and biome.")
        for name, (low, high) in stroke.where.items():
            if not low < high:
                yield Mistake(("terrain", index, "where"), f"the range of {name} is empty.")
            if any(MAX_NUMBER < abs(bound) < math.inf for bound in (low, high)):
                yield Mistake(("terrain", index, "where"), _TOO_LARGE)


def _missing_layers(book: Rulebook) -> Iterator[Mistake]:
    used: dict[Where, list[int]] = {("terrain", i): s.layers for i, s in enumerate(book.terrain)}
    used |= {("creatures", name): c.spawn.layers for name, c in book.creatures.items() if c.spawn}
    for where, layers in used.items():
        if max(layers, default=0) > (deepest := len(book.layers) - 1):
            yield Mistake(where, f"there is no layer {max(layers)}; the deepest is {deepest}.")


def _wrong_counts(book: Rulebook) -> Iterator[Mistake]:
    """Recipes that would not do as they say. The engine checks each input by itself."""
    for deed in list_deeds(book):
        inputs = Counter(deed.names_of("input"))
        if twice := [name for name, count in inputs.items() if count > 1]:
            yield Mistake((deed.verb, deed.name, "needs"), f"{twice[0]} is in two of these.")
    for table in ("craft", "smelt"):
        for name, recipes in getattr(book, table).items():
            if any(name in recipe.returns for recipe in recipes):
                yield Mistake((table, name, "returns"), "the product's count goes in makes.")


def _over_limits(book: Rulebook) -> Iterator[Mistake]:
    deeds = list_deeds(book)
    needed = sum(len(d.helpers) + sum(len(need.names) for need in d.needs) for d in deeds)
    sites = [refs for stroke in book.terrain for refs in (stroke.on, stroke.within)]
    sites += [creature.spawn.on for creature in book.creatures.values() if creature.spawn]
    sites += [reaction.on for reaction in book.reactions.values()]
    needed += sum(len(book.members(*refs)) for refs in sites)
    actions = len({(d.verb, d.name) for d in deeds if d.verb not in ("mine", "attack")})
    if book.mechanics:  # which has actions to put and to drop each item, and to use some
        usable = book.members(*(use.item for use in book.use.values()))
        actions += 2 * len(book.item_names()) + len(usable)
    layouts = [layout for structure in book.structures.values() for layout in structure.layouts]
    for what, count, limit in (
        ("items", len(book.item_names()), MAX_ITEMS),
        ("deeds", len(deeds), MAX_DEEDS),
        ("actions", actions, MAX_ACTIONS),
        ("rooms in its layouts", sum(map(len, layouts)), MAX_ROOMS),
        ("names among its needs", needed, MAX_NEEDED_NAMES),
        ("achievements", len(book.world.achievements), MAX_ACHIEVEMENTS),
        ("biomes", len(book.biome_names()), MAX_BIOMES),
        ("slots", len({item.slot for item in book.items.values() if item.slot}), MAX_SLOTS),
    ):
        if count > limit:
            yield Mistake((), f"it has {count:,} {what}; the limit is {limit:,}.")
