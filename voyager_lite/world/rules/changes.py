"""Which rules can change under a world that is already being played."""

from itertools import zip_longest

from voyager_lite.errors import BadInput
from voyager_lite.world.rules.schema import Rulebook


def refuse_other_things(old: Rulebook, new: Rulebook) -> None:
    """A saved world refers to things by their index in the rulebook, so no index may change.

    The structures of both rulebooks must have had their layouts drawn.
    """
    for (what, before), after in zip(_things(old).items(), _things(new).values(), strict=True):
        for was, now in zip_longest(before, after, fillvalue="nothing"):
            if was != now:
                raise BadInput(
                    f"the new rules must have the same {what}, in the same order, "
                    f"but they have {now} in place of {was}"
                )


def _things(book: Rulebook) -> dict[str, tuple[str, ...]]:
    return {
        "meters": tuple(book.meters),
        "items": book.item_names(),
        "achievements": tuple(book.world.achievements),
        "blocks": tuple(book.blocks),
        "creatures": tuple(book.creatures),
        "biomes": book.biome_names(),
        "layers": tuple(f"layer {number}" for number in range(len(book.layers))),
        "milestones": tuple(book.milestones),
        "mechanics": ("a [mechanics] table",) if book.mechanics else (),
        "structures": tuple(
            f"{name} with {len(each.layouts)} layouts of {len(each.layouts[0]) - 1} rooms"
            for name, each in book.structures.items()
        ),
        "bounds": (f"size {book.world.size}", f"view {book.world.view}", f"day {book.world.day}"),
    }
