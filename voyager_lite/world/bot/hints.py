"""How much the world tells: the marks on things, the uses of items, and the causes of refusals."""

from collections import defaultdict
from functools import lru_cache

from voyager_lite.records import Hint, HintLevel, Need
from voyager_lite.world.engine.tables import Rules

#: Under `opaque` hints, the refusals in a life that get an explanation.
PATIENCE = 5


@lru_cache(maxsize=4)
def marks_of(rules: Rules) -> dict[str, tuple[str, ...]]:
    book = rules.book
    stations = {name for deed in rules.deeds for name in deed.names_of("station")}
    marked = {
        "food": [name for name, item in book.items.items() if item.eat],
        "fuel": [name for name, item in book.items.items() if item.fuel],
        "armour": [name for name, item in book.items.items() if item.slot],
        "weapon": [name for name, item in book.items.items() if item.damage],
        "station": sorted(stations),
        "entrance": [name for name, block in book.blocks.items() if block.enters],
        "hostile": [name for name, kind in book.creatures.items() if kind.damage or kind.missile],
    }
    marks: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for mark, names in marked.items():
        for name in names:
            marks[name] += (mark,)
    return dict(marks)


@lru_cache(maxsize=4)
def hints_of(rules: Rules, level: HintLevel) -> dict[str, tuple[Hint, ...]]:
    """What holding each item shows."""
    hints: dict[str, dict[Hint, None]] = {item: {} for item in rules.items}
    for deed in rules.deeds if level != "opaque" else ():
        if deed.verb == "use":
            items, products = deed.needs[0].names, [*deed.gives] or [deed.leaves or deed.name]
        elif deed.verb in ("craft", "smelt", "place"):
            items, products = deed.names_of("input"), [deed.name]
        else:
            continue
        for product in products:
            whole = (deed.needs, int(deed.gives.get(product, 1))) if level == "book" else ((), 0)
            for item in items:
                if item in hints and not (deed.verb == "place" and item == product):
                    hints[item][Hint(deed.verb, product, *whole)] = None
    return {item: tuple(shown) for item, shown in hints.items()}


def told(missing: tuple[Need, ...], level: HintLevel, refusals: int) -> tuple[Need, ...]:
    """The part of what was missing that the world gives away."""
    if level != "opaque":
        return missing
    return missing[:1] if refusals <= PATIENCE else ()
