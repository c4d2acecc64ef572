"""Rulebooks made up at random, with every kind of rule and values at the edges of their ranges."""

import random
from pathlib import Path

import tomli_w

from voyager_lite.errors import BadInput
from voyager_lite.world.rules.load import read_rulebook

ITEMS = ["ash", "bone", "clay", "dust", "egg", "fern"]
BLOCKS = ["turf", "moss", "rock", "tree", "pool"]
CREATURES = ["imp", "elk", "eel", "dart"]


class Inventor(random.Random):
    def count(self):
        return self.choice([1, 1, 1, 2, 2, 3, 7, 30_000])

    def some(self, options, most=3):
        return self.sample(options, self.randint(1, min(most, len(options))))

    def maybe(self, **fields):
        return {name: value for name, value in fields.items() if self.random() < 0.35}

    def gains(self):
        amounts = [0.5, 1, 1, 2.25, 1000]
        return {name: self.choice(amounts) for name in self.some([*ITEMS, "health", "rest"])}

    def held(self):
        return self.choice([*ITEMS, "#goods"])

    def needs(self):
        return {self.held(): self.randint(1, 3) for _ in range(self.randint(1, 2))}

    def recipe(self):
        returns = {self.choice(ITEMS): 1}
        more = self.maybe(makes=self.count(), at=self.some(BLOCKS, 2), returns=returns)
        return {"needs": self.needs()} | (more if self.random() < 0.6 else {})

    def item(self):
        wear = self.maybe(durability=self.count(), speed=self.count(), damage=self.count())
        worn = self.maybe(slot=self.choice(["head", "feet"]), armour=self.randint(0, 20))
        return wear | worn | self.maybe(fuel=self.randint(1, 3), eat=self.gains())

    def block(self, form):
        becomes = {field: self.choice(BLOCKS) for field in ("leaves", "grows_into", "wreck")}
        mined = self.maybe(tool=self.held(), helper=self.held(), hardness=self.count())
        block = {"form": form, "drops": self.gains(), "grows_after": self.count()}
        block |= mined | self.maybe(**becomes, burns=self.choice([0, 0, 1]))
        return block | (self.maybe(trampled=True) if "wreck" in block else {})

    def creature(self, behaviour):
        spawn = {"on": self.some(BLOCKS), "appear": self.random(), "vanish": self.random()}
        spawn |= {bound: [self.choice([-1, 0, 2, 500]), 3] for bound in ("least", "most")}
        spawn |= self.maybe(distance=[0, 0], space=self.count(), layers=[0, 1])
        numbers = ("health", "sight", "damage", "cooldown", "shy", "range")
        more = self.maybe(**{name: self.count() for name in numbers}, swims=True, spawn=spawn)
        return {"behaviour": behaviour, "missile": "dart", "drops": self.gains()} | more

    def use(self):
        targets = self.choice([BLOCKS, CREATURES])
        more = self.maybe(consumes=True, gives=self.gains(), leaves=self.choice(targets))
        return {"item": self.held(), "on": self.some(targets)} | more

    def field(self):
        scale = self.choice([0.5, 3, 100_000, [0.5, 40], [40, 0.5]])
        return {"noise": {"scale": scale}} | self.maybe(bias=0.2, distance=0.01, squash=True)

    def stroke(self):
        kind, names = self.choice([("block", BLOCKS)] * 3 + [("creature", CREATURES)])
        where = {self.choice(["wet", "high"]): [self.uniform(-0.5, 0.5), float("inf")]}
        more = self.maybe(on=self.some(BLOCKS), where=where, layers=self.choice([[], [1], [0, 1]]))
        return {kind: self.choice(names), "chance": self.choice([0.02, 0.1, 0.4])} | more

    def document(self):
        view = [self.choice([3, 9, 15]), self.choice([3, 7, 15])]
        world = self.maybe(view=view, size=self.choice([1, 5, 13, 64]), stack=self.choice([4, 9]))
        world |= self.maybe(reach=self.randint(1, 4), day=10, swim=True, smash=2)
        forms = ["ground", "ground", "solid", "solid", "liquid"]
        behaviours = [*self.choices(["graze", "chase", "shoot"], k=3), "fly"]
        return {
            "world": world,
            "meters": {
                "health": {"max": 20, "falls_after": self.count(), "rises_after": self.count()},
                "rest": {"max": self.count(), "falls_after": 30} | self.maybe(rises_after=2),
            },
            "sleep": self.maybe(at=self.some(BLOCKS), speed=self.count()),
            "tags": {"goods": self.some(ITEMS)},
            "items": {name: self.item() for name in ITEMS},
            "blocks": dict(zip(BLOCKS, map(self.block, forms), strict=True)),
            "creatures": dict(zip(CREATURES, map(self.creature, behaviours), strict=True)),
            "place": {name: {"needs": self.needs()} for name in self.some(BLOCKS)},
            "craft": {name: [self.recipe(), self.recipe()] for name in self.some(ITEMS)},
            "smelt": {name: self.recipe() for name in self.some(ITEMS)},
            "use": {name: self.use() for name in ("rub", "tap")},
            "layers": [{"fill": fill, "floor": "turf"} for fill in ("turf", self.choice(BLOCKS))],
            "fields": {"wet": self.field(), "high": self.field() | self.maybe(add={"wet": -1})},
            "terrain": [self.stroke() for _ in range(self.randint(0, 6))],
        }


def invented(dice: random.Random, path: Path) -> Path:
    """Write the first invented rulebook that the reader accepts."""
    while True:
        path.write_text(tomli_w.dumps(Inventor(dice.random()).document()), encoding="utf-8")
        try:
            read_rulebook(path)
        except BadInput:
            continue
        return path
