"""A scripted Crafter player, which can unlock all 22 achievements.

It is a measuring instrument: it plays both the real package and our rulebook, from the same 9x7
view. Unlike the agent, it is told the recipes.
"""

import math
import random
from collections import Counter, deque
from collections.abc import Collection
from dataclasses import dataclass

Place = tuple[int, int]

MOVES = {(-1, 0): "move_left", (1, 0): "move_right", (0, -1): "move_up", (0, 1): "move_down"}
OPEN = {"grass", "sand", "path"}
HOSTILE = {"zombie", "skeleton"}
PLANTS = {"plant", "ripe_plant"}
UNSEEN = "unseen"
DAY, NIGHT = 300, range(135, 280)
STATIONS = {"table": {"wood": 2}, "furnace": {"stone": 4}}
#: In the order that they are made.
TOOLS = {
    "wood_pickaxe": {"wood": 1},
    "wood_sword": {"wood": 1},
    "stone_pickaxe": {"wood": 1, "stone": 1},
    "stone_sword": {"wood": 1, "stone": 1},
    "iron_pickaxe": {"wood": 1, "coal": 1, "iron": 1},
    "iron_sword": {"wood": 1, "coal": 1, "iron": 1},
}


@dataclass(frozen=True)
class Sight:
    """What the player can tell at one tick."""

    place: Place
    facing: Place
    #: The creature or else the block on each tile in view.
    view: dict[Place, str]
    #: Meters and items.
    bag: dict[str, int]
    unlocked: set[str]


class Player:
    """Plays one episode."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.map: dict[Place, str] = {}
        self.tick, self.thirsty, self.felling = 0, False, False
        #: Every other player stays by its plant until it has eaten from it.
        self.gardens = seed % 2 == 0

    def act(self, sight: Sight) -> str:
        self.sight, self.tick = sight, self.tick + 1
        self.map |= sight.view
        # A little noise shakes it out of any loop.
        if self.random.random() < 0.03:
            return self.wander()
        plans = (self.survive, self.shelter, self.tend, self.make_tools, self.finish, self.wander)
        return next(action for plan in plans if (action := plan()))

    def survive(self) -> str | None:
        bag, late = self.sight.bag, self.tick % DAY in NIGHT
        self.thirsty = bag["drink"] < (9 if self.thirsty else 1 if late else 7)
        return (
            self.seek(HOSTILE, within=1)
            or (self.thirsty and self.find("water"))
            or (bag["food"] < 7 and not late and self.seek({"cow"}, within=8))
            or (bag["food"] < (1 if late else 4) and self.find("cow"))
            or ("sleep" if bag["energy"] < 2 else None)
        )

    def shelter(self) -> str | None:
        """At night, dig two tiles into stone, step back and close the gap."""
        place, facing, bag = self.sight.place, self.sight.facing, self.sight.bag
        if self.tick % DAY not in NIGHT or not bag["wood_pickaxe"]:
            return None
        if self.is_closed_by(place):
            return "sleep"
        if bag["stone"] and self.ahead() in OPEN and self.is_closed_by(_beside(place, facing)):
            return "place_stone"
        for way, move in MOVES.items():
            gap = _beside(_beside(place, way), way)
            if bag["stone"] and self.map[gap] in OPEN and self.is_closed_by(gap):
                return move
        behind = _beside(_beside(place, facing), facing)
        if self.ahead() in OPEN and self.map[behind] == "stone":
            return MOVES[facing]
        return self.seek({"stone"})

    def is_closed_by(self, wall: Place) -> bool:
        """Whether, with a wall on one tile, it would be shut into a small room."""
        room = [self.sight.place]
        for place in room:
            sides = (_beside(place, way) for way in MOVES)
            free = [at for at in sides if self.map.get(at) in OPEN | HOSTILE | {"cow", None}]
            room += [at for at in free if at != wall and at not in room]
            if len(room) > 6:
                return False
        return True

    def tend(self) -> str | None:
        """Sow a plant, wall it in against cows and zombies, and eat from it once."""
        bag, front = self.sight.bag, _beside(self.sight.place, self.sight.facing)
        if not (self.gardens and bag["stone_sword"]) or "eat_plant" in self.sight.unlocked:
            return None
        plant = next((place for place, name in self.map.items() if name in PLANTS), None)
        if plant is None:
            if bag["stone"] < 4:
                return self.find("stone")
            sow = "place_plant" if bag["sapling"] else "do"
            return sow if self.ahead() == "grass" else self.seek({"grass"})
        if self.map[plant] == "ripe_plant":
            return self.seek({"ripe_plant"})
        if bag["stone"] and self.ahead() in OPEN and math.dist(front, plant) == 1:
            return "place_stone"
        return self.wander() if math.dist(self.sight.place, plant) < 3 else self.seek({"plant"})

    def make_tools(self) -> str | None:
        bag = self.sight.bag
        tool = next((tool for tool in TOOLS if not bag[tool]), None)
        if tool is None:
            return None
        stations = ["table", "furnace"] if "iron" in TOOLS[tool] else ["table"]
        lacking = [station for station in stations if not self.is_near(station)]
        needs = sum((Counter(STATIONS[station]) for station in lacking), Counter(TOOLS[tool]))
        # Wood is gathered in bulk, to save journeys.
        self.felling = bag["wood"] < (8 if self.felling else needs["wood"])
        if self.felling:
            return self.find("tree")
        if short := [item for item, count in needs.items() if bag[item] < count]:
            return self.find(short[0])
        if not lacking:
            return f"make_{tool}"
        return f"place_{lacking[0]}" if self.ahead() in OPEN else self.wander()

    def finish(self) -> str | None:
        if "defeat_skeleton" not in self.sight.unlocked and (hunt := self.seek({"skeleton"}, 6)):
            return hunt
        return self.find("diamond")

    def ahead(self) -> str:
        return self.map[_beside(self.sight.place, self.sight.facing)]

    def is_near(self, block: str) -> bool:
        offsets = ((dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1))
        return any(self.map[_beside(self.sight.place, offset)] == block for offset in offsets)

    def wander(self) -> str:
        safe = [way for way in MOVES if self.map[_beside(self.sight.place, way)] != "lava"]
        return MOVES[self.random.choice(safe)] if safe else "noop"

    def find(self, name: str) -> str | None:
        return (name in self.map.values() and self.seek({name})) or self.seek({UNSEEN})

    def seek(self, wanted: Collection[str], within: int = 60) -> str | None:
        """The next action toward hitting the nearest wanted tile, digging if need be."""
        sight = self.sight
        passable = OPEN | {"tree"} | ({"stone", "coal"} if sight.bag["wood_pickaxe"] else set())
        # The way that it faces comes first, so that it does not dither between equal routes.
        ways = sorted(MOVES, key=lambda way: way != sight.facing)
        queue = deque((_beside(sight.place, way), way, 1) for way in ways)
        visited = {sight.place}
        while queue:
            place, first, steps = queue.popleft()
            name = self.map.get(place, UNSEEN)
            if name in wanted:
                hits = first == sight.facing and self.ahead() not in OPEN
                return "do" if hits else MOVES[first]
            if place not in visited and name in passable and steps < within:
                visited.add(place)
                queue.extend((_beside(place, way), first, steps + 1) for way in ways)
        return None


def _beside(place: Place, offset: Place) -> Place:
    return place[0] + offset[0], place[1] + offset[1]
