"""A complete look for everything in a rulebook, however little the rulebook says.

A missing shape is the one named by the last word of the thing's name. Failing that, the word picks
a shape that suits the thing's role, so that things of one kind match. A missing colour comes from
what the thing is made of, or else from the other words. A slight tint from the whole name tells
related things apart.
"""

import colorsys
import hashlib
import tomllib
from collections.abc import Collection
from functools import cache
from pathlib import Path

from voyager_lite.parsing.names import words
from voyager_lite.world.engine.tables import Rules
from voyager_lite.world.rules.deeds import Deed
from voyager_lite.world.rules.schema import Item, Look

_FOLDER = Path(__file__).parent


@cache
def shapes() -> dict[str, list[str]]:
    """Each shape's rows of letters."""
    files = sorted((_FOLDER / "shapes").glob("*.toml"))
    tables = [tomllib.loads(path.read_text(encoding="utf-8")) for path in files]
    return {name: text.split() for table in tables for name, text in table.items()}


@cache
def _shapes_by_role() -> dict[str, list[str]]:
    return tomllib.loads((_FOLDER / "roles.toml").read_text(encoding="utf-8"))


def _hash(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()


def _colour_of(text: str) -> str:
    hue, lightness, saturation = (byte / 255 for byte in _hash(text)[:3])
    channels = colorsys.hls_to_rgb(hue, 0.42 + 0.25 * lightness, 0.35 + 0.4 * saturation)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()


def _tinted(colour: str, tint: str) -> str:
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(tint[1:]), strict=True)
    return "#" + bytes((7 * most + little) // 8 for most, little in pairs).hex()


def _complete(name: str, look: Look, role: str, material: str | None = None) -> Look:
    *qualities, kind = words(name)
    base = material or _colour_of("_".join(qualities) or kind)
    suited = _shapes_by_role()[role]
    candidates = (look.shape, kind, suited[_hash(kind)[0] % len(suited)])
    return Look(
        shape=next(shape for shape in candidates if shape in shapes()),
        colour=look.colour or _tinted(base, _colour_of(name)),
        accent=look.accent or look.colour or _colour_of(f"{name} accent"),
    )


def _named_as(rules: Rules, role: str) -> Collection[str]:
    needs = (need for deed in rules.deeds for need in deed.needs if need.role == role)
    return {name for need in needs for name in need.names}


def block_looks(rules: Rules) -> dict[str, Look]:
    stations, looks = _named_as(rules, "station"), {}
    for name, block in rules.book.blocks.items():
        roles = {
            "burning": block.burns,
            "liquid": block.form == "liquid",
            "growing": block.grows_into,
            "plant": block.form == "ground" and block.leaves not in (None, name),
            "ground": block.form == "ground",
            "station": name in stations,
            "built": block.placed or name in rules.book.place,
            "vein": block.drops and name not in block.drops,
        }
        looks[name] = _complete(name, block.look, next(filter(roles.get, roles), "solid"))
    return looks


def creature_looks(rules: Rules) -> dict[str, Look]:
    return {
        name: _complete(name, creature.look, "swim" if creature.swims else creature.behaviour)
        for name, creature in rules.book.creatures.items()
    }


def meter_looks(rules: Rules) -> dict[str, Look]:
    meters = zip(rules.book.meters.items(), _shapes_by_role()["meter"], strict=False)
    return {
        name: _complete(name, _over(meter.look, Look(shape=shape)), "meter")
        for (name, meter), shape in meters
    }


def _over(look: Look, beneath: Look) -> Look:
    return beneath.model_copy(update=look.model_dump(exclude_none=True))


def item_looks(rules: Rules) -> dict[str, Look]:
    book, tools, blocks = rules.book, _named_as(rules, "tool"), block_looks(rules)
    sources = {name: deed for deed in reversed(rules.deeds) for name in deed.gives}
    stated = {name: book.items.get(name, Item()).look for name in rules.items}
    stated |= {name: _over(stated[name], blocks[name]) for name in stated.keys() & blocks.keys()}
    looks = {}
    for name in rules.items:
        item, source = book.items.get(name, Item()), sources.get(name, Deed("", ""))
        roles = {
            "edible": item.eat,
            "worn": item.slot,
            "tool": name in tools,
            "weapon": item.damage,
            "smelted": source.verb == "smelt",
            "made": source.verb == "craft",
        }
        role = next(filter(roles.get, roles), "found")
        looks[name] = _complete(name, stated[name], role, _material(source, stated, blocks))
    return looks


def _material(source: Deed, items: dict[str, Look], blocks: dict[str, Look]) -> str | None:
    """The colour of the block that a thing is mined from, or of its first input that has one."""
    if source.verb == "mine":
        return blocks[source.name].accent
    return next(filter(None, (items[name].colour for name in source.names_of("input"))), None)
