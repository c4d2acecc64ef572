"""A rulebook set out for a reader."""

from collections import defaultdict
from typing import Any

from voyager_lite.world.rules.check import obtainable, unreachable
from voyager_lite.world.rules.deeds import Deed, list_deeds
from voyager_lite.world.rules.schema import Rulebook


def contents(book: Rulebook) -> dict[str, Any]:
    """The names in a rulebook, as plain data. "items" has only the obtainable ones."""
    return {
        "items": obtainable(book),
        "unreachable": unreachable(book),
        "blocks": list(book.blocks),
        "creatures": list(book.creatures),
        "biomes": book.biome_names(),
        "structures": list(book.structures),
        "meters": list(book.meters),
        "layers": len(book.layers),
        "milestones": {name: book.members(*refs) for name, refs in book.milestones.items()},
    }


def recipe_book(book: Rulebook) -> str:
    """Each obtainable item, with a line for every deed and structure that gives it."""
    tags = {tuple(members): f"#{tag}" for tag, members in book.tags.items() if len(members) > 1}
    sources = defaultdict(list)
    for deed in list_deeds(book):
        for name, amount in deed.gives.items():
            sources[name].append(f"  {amount:g} from {_phrase(deed, tags)}")
    for structure, entry in book.structures.items():
        rooms = ", ".join(f"{room.family}:{room.level}" for room in entry.rooms)
        for name, amount in entry.loot.items():
            sources[name].append(f"  {amount} from the loot of {structure}: {rooms}".rstrip(": "))
    return "\n".join(line for name in obtainable(book) for line in (name, *sources[name]))


def _phrase(deed: Deed, tags: dict[tuple[str, ...], str]) -> str:
    parts = [f"{deed.verb} {deed.name}" if deed.verb in ("mine", "attack") else deed.verb]
    for need in deed.needs:
        names = tags.get(need.names) or " or ".join(need.names)
        phrases = {
            "input": f"{need.count} {names}",
            "fuel": "fuel",
            "tool": f"with {names}",
            "station": f"at {names}",
            "target": f"on {names}",
        }
        parts.append(phrases[need.role])
    return f"{parts[0]}: {', '.join(parts[1:])}".removesuffix(": ")
