"""Invented materials in further tiers, below and beyond a rulebook's best tools.

Each tier has a layer of its own, with a few ores that need the last tier's tool. Every material
makes the same families of products, and a tier's first material also makes its tools. Products
need only what their own tier gives, so the world gets wide and no one item gets far away.
"""

import math
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from voyager_lite.errors import BadInput
from voyager_lite.parsing.names import words
from voyager_lite.world.rules.check import depths, obtainable
from voyager_lite.world.rules.deeds import list_deeds
from voyager_lite.world.rules.renaming import word_maker
from voyager_lite.world.rules.schema import Rulebook

ITEMS_PER_MATERIAL = 40
MAX_TIERS = 12
MAX_LAYERS = 16
#: The first few products of a material are parts, from which the others are made.
PARTS = 6
#: An ore is where its noise is this far from zero: about one vein in 400 tiles.
VEIN_SCALE, VEIN_EDGE = 7, 0.66


@dataclass(frozen=True)
class _Family:
    """A kind of product, made in the same way from every material."""

    word: str
    #: Amounts by the last word of the input's name.
    needs: dict[str, int]
    makes: int
    #: Whether it also takes an ingot of the tier's first material.
    alloyed: bool = False


def grow(book: Rulebook, count: int, rng: random.Random) -> Rulebook:
    """The rulebook with exactly `count` more items."""
    if len(book.layers) == MAX_LAYERS:
        raise BadInput(f"This rulebook cannot grow: it has all {MAX_LAYERS} layers already.")
    growth = _Growth(book, rng)
    materials = math.ceil(count / ITEMS_PER_MATERIAL)
    tiers = min(materials, MAX_TIERS, MAX_LAYERS - len(book.layers))
    sizes = [len(range(tier, materials, tiers)) for tier in range(tiers)]
    # An item's rules are written just before it is yielded, so stopping early leaves none behind.
    added = list(islice((item for size in sizes for item in growth.tier(size)), count))
    grown = Rulebook.model_validate(growth.tables)
    if not set(added) <= set(obtainable(grown)):
        raise BadInput(
            "This rulebook cannot grow: its deepest layer or its stations are out of reach."
        )
    return grown


def _best_tools(book: Rulebook) -> list[str]:
    """The last tool that mining calls for, then the other tools and weapons of its material."""
    depth = depths(book)
    choices = [deed.names_of("tool") for deed in list_deeds(book) if deed.verb == "mine"]
    soonest = [min(names, key=lambda n: depth.get(n, math.inf)) for names in choices if names]
    made = [name for name in soonest if name in depth and name in book.craft]
    if not made:
        raise BadInput("This rulebook cannot grow: it has no crafted mining tool to improve on.")
    best = max(made, key=lambda name: depth[name])
    related = [
        name
        for name, item in book.items.items()
        if words(name)[0] == words(best)[0] and (item.durability or item.damage) and not item.slot
    ]
    return list({words(name)[-1]: name for name in (best, *related, best)}.values())


def _families(invent: Callable[[], str], rng: random.Random) -> list[_Family]:
    parts = [
        _Family(invent(), {"ingot": rng.randint(1, 2)}, rng.randint(2, 4)) for _ in range(PARTS)
    ]
    inputs = ["ingot", *(part.word for part in parts)]
    return parts + [
        _Family(
            invent(),
            {word: rng.randint(1, 3) for word in rng.sample(inputs, rng.randint(1, 2))},
            makes=1,
            alloyed=rng.random() < 0.25,
        )
        for _ in range(ITEMS_PER_MATERIAL - PARTS)
    ]


class _Growth:
    """A copy of a rulebook's tables, to which tiers are added an item at a time."""

    def __init__(self, book: Rulebook, rng: random.Random) -> None:
        self.tables: dict[str, Any] = book.model_dump()
        self._book, self._rng = book, rng
        self._invent = word_maker(book, rng)
        self._families = _families(self._invent, rng)
        self._models = _best_tools(book)
        self._latest = dict(zip(self._models, self._models, strict=True))
        self._bench = book.craft[self._models[0]][0].at
        self._veins: list[str] = []

    def tier(self, materials: int) -> Iterator[str]:
        layers, lead = self.tables["layers"], self._invent()
        layers.append(layers[-1] | {"biome": f"{lead}_depths"})
        self.tables["tags"][f"{lead}_tools"] = [self._latest[self._models[0]]]
        for number in range(materials):
            name = self._invent() if number else lead
            yield from islice(self._material(name, lead, number), ITEMS_PER_MATERIAL)

    def _material(self, name: str, lead: str, number: int) -> Iterator[str]:
        colour = "#" + "".join(f"{self._rng.randint(60, 250):02x}" for _ in range(3))
        item = {"look": {"colour": colour}}
        raw, ingot = f"raw_{name}", f"{name}_ingot"
        self._add_ore(f"{name}_ore", raw, f"#{lead}_tools", colour, number)
        self.tables["items"][raw] = item
        yield raw
        smelted = next(iter(self._book.smelt.values()), None)
        table, at = ("smelt", smelted[0].at) if smelted else ("craft", self._bench)
        self.tables["items"][ingot] = item
        self.tables[table][ingot] = {"needs": {raw: 1}, "at": at}
        yield ingot
        for model in self._models[: ITEMS_PER_MATERIAL // 2] if name == lead else ():
            yield self._tool(model, name, colour)
        for family in self._families:
            needs = {f"{name}_{word}": amount for word, amount in family.needs.items()}
            if family.alloyed:
                needs.setdefault(f"{lead}_ingot", 1)
            yield self._craft(f"{name}_{family.word}", item, needs, family.makes)

    def _add_ore(self, ore: str, raw: str, tool: str, colour: str, number: int) -> None:
        """Two ores share a field, one at its peaks and one in its troughs; so do all layers."""
        pair, low = divmod(number, 2)
        if pair == len(self._veins):
            self._veins.append(f"{self._invent()}_vein")
            self.tables["fields"][self._veins[pair]] = {"noise": {"scale": VEIN_SCALE}}
        rock = self._book.blocks[self._book.layers[-1].fill]
        look = {"colour": rock.look.colour, "accent": colour}
        self.tables["blocks"][ore] = {"drops": {raw: 2}, "hardness": 6, "tool": tool, "look": look}
        where = {self._veins[pair]: (-math.inf, -VEIN_EDGE) if low else (VEIN_EDGE, math.inf)}
        layer = len(self.tables["layers"]) - 1
        self.tables["terrain"].append({"block": ore, "layers": [layer], "where": where})

    def _tool(self, model: str, material: str, colour: str) -> str:
        """A better tool of the model's kind, which does whatever the last one did."""
        name, last = f"{material}_{words(model)[-1]}", self._latest[model]
        self._latest[model] = name
        for members in self.tables["tags"].values():
            if last in members:
                members.append(name)
        item = dict(self.tables["items"].get(last, {}))
        item["look"] = item.get("look", {}) | {"colour": colour}
        for strength in ("durability", "damage"):
            item[strength] = math.ceil(item.get(strength, 0) * 1.1)
        return self._craft(name, item, {f"{material}_ingot": self._rng.randint(2, 4)}, makes=1)

    def _craft(self, name: str, item: dict[str, Any], needs: dict[str, int], makes: int) -> str:
        self.tables["items"][name] = item
        self.tables["craft"][name] = {"needs": needs, "makes": makes, "at": self._bench}
        return name
