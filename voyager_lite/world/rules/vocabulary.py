"""The names that a user's goals may use under a rulebook."""

from voyager_lite.names import words
from voyager_lite.parsing import Vocabulary
from voyager_lite.world.rules.deeds import list_deeds
from voyager_lite.world.rules.schema import Rulebook


def words_of(book: Rulebook) -> set[str]:
    """Every word of the world's names. With them, the scan tells a name from a sentence."""
    names = {*vocabulary_of(book).everything, *book.meters, *book.place}
    return {word for name in names for word in words(name)}


def vocabulary_of(book: Rulebook) -> Vocabulary:
    deeds, items = list_deeds(book), frozenset(book.item_names())
    names = {
        verb: frozenset(deed.name for deed in deeds if deed.verb == verb)
        for verb in ("mine", "attack", "place", "eat", "equip", "sleep", "smelt")
    }
    natural = {layer.fill for layer in book.layers} | {stroke.block for stroke in book.terrain}
    layers = (f"layer_{number}" for number in range(len(book.layers)))
    names |= {
        "get": items.union(book.world.achievements),
        "hold": items,
        "mine": names["mine"] & natural,
        "use": frozenset({*book.blocks, *book.creatures}),
        "reach": frozenset({*book.biome_names(), *layers}),
        "build": frozenset(d.name for d in deeds if d.verb == "place" and d.leaves == d.name),
    }
    # A structure is checked by sight, so all of it must be in view from any tile beside it.
    width, height = book.world.view
    return Vocabulary(names, book.world.stack, (width // 2, height // 2))
