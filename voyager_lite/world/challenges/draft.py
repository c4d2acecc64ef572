"""The canvas that a family draws a room on."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from voyager_lite.errors import BadInput
from voyager_lite.parsing.names import suggestion
from voyager_lite.world.rules.mechanics import Mechanics
from voyager_lite.world.rules.rooms import (
    ROOM_SIDE,
    Condition,
    Measure,
    Room,
    RoomTile,
    TestStep,
    Way,
)
from voyager_lite.world.rules.schema import Rulebook

Place = tuple[int, int]
#: In the order of right turns.
STEPS: dict[Way, Place] = {"east": (1, 0), "south": (0, 1), "west": (-1, 0), "north": (0, -1)}
#: The attributes of a `Draft` that a family may assign to.
_SETTINGS = ("kit", "ticks", "night", "warm_up")


def area(left: int, top: int, right: int, bottom: int) -> list[Place]:
    """The places of a rectangle, edges included."""
    return [(x, y) for y in range(top, bottom + 1) for x in range(left, right + 1)]


def beside(place: Place) -> list[Place]:
    return [(place[0] + dx, place[1] + dy) for dx, dy in STEPS.values()]


def mechanics_of(book: Rulebook) -> Mechanics:
    if book.mechanics is None:
        raise BadInput("Challenges need a rulebook with mechanics, such as survival.")
    return book.mechanics


class Draft:
    """A room being drawn. Names are those of `survival`, even in a renamed world.

    Wherever nothing is put there is wall, and coordinates can be any whole numbers. The finished
    room is mirrored and rotated, so a solution cannot count on left and right, or on the compass.
    """

    __slots__ = (
        *_SETTINGS,
        *("rng", "tiles", "_book", "_mechanics", "_start", "_exit", "_conditions", "_test"),
    )

    def __init__(self, book: Rulebook, rng: random.Random) -> None:
        #: The only source of randomness that a family may use.
        self.rng = rng
        self.tiles: dict[Place, dict[str, Any]] = {}
        #: What the player starts with.
        self.kit = Counter[str]()
        #: As in `Room`.
        self.ticks, self.warm_up = 500, 0
        self.night: tuple[int, int] | None = None
        self._book, self._mechanics = book, mechanics_of(book)
        self._start: tuple[Place, Way] | None = None
        self._exit: Place | None = None
        self._conditions: list[Condition] = []
        self._test: list[TestStep] = []

    def __setattr__(self, name: str, value: object) -> None:
        """Refuse a misspelt setting, which would otherwise have no effect."""
        if name in Draft.__slots__:
            super().__setattr__(name, value)
        elif hasattr(Draft, name):
            raise BadInput(f"room.{name} cannot be set. Call it: room.{name}(...).")
        else:
            advice = suggestion(name, _SETTINGS) or f" The settings are {', '.join(_SETTINGS)}."
            raise BadInput(f"a room has no setting called {name}.{advice}")

    def name(self, original: str) -> str:
        """What a thing is called in this world."""
        return self._mechanics.renamed.get(original, original)

    def range(self, signal: str) -> int:
        """How many tiles a signal reaches in this world."""
        return self._book.signals[self.name(signal)].range

    def delay(self, reaction: str) -> int:
        """How many ticks a reaction takes in this world."""
        return self._book.reactions[self.name(reaction)].after

    def recipe(self, item: str) -> tuple[dict[str, int], int]:
        """The inputs that a machine makes an item from in this world, and how many it makes."""
        book, name = self._book, self.name(item)
        recipe = (book.smelt.get(name) or book.craft[name])[0]
        return {book.members(ref)[0]: count for ref, count in recipe.needs.items()}, recipe.makes

    def put(self, places: Place | Iterable[Place], block: str | None = None, **state: Any) -> None:
        """Draw a block, or plain floor. `state` takes the other fields of a `RoomTile`."""
        self._check_names(block, state.get("creature"))
        for place in _listed(places):
            self.tiles[place] = {"block": block or self._mechanics.floor, **state}

    def change(self, places: Place | Iterable[Place], **state: Any) -> None:
        """Set some fields of tiles that have been drawn."""
        self._check_names(state.get("block"), state.get("creature"))
        for place in _listed(places):
            self.tiles[place] |= state

    def _check_names(self, block: str | None, creature: str | None) -> None:
        """The finished room is checked too, but an error raised here has the family's line."""
        blocks, creatures = self._book.blocks, self._book.creatures
        if block and self.name(block) not in blocks:
            if self.name(block) in creatures:
                raise BadInput(f'{block} is a creature, not a block. Write creature="{block}".')
            raise BadInput(f"there is no block {block}.{suggestion(str(block), blocks)}")
        if creature and self.name(creature) not in creatures:
            nearest = suggestion(str(creature), creatures)
            raise BadInput(f"there is no creature {creature}.{nearest}")

    def wall(self, places: Place | Iterable[Place]) -> None:
        for place in _listed(places):
            self.tiles.pop(place, None)

    def start(self, place: Place, facing: Way = "east") -> None:
        self._start = place, _checked(facing)

    def exit(self, place: Place) -> None:
        self._exit = place
        self.put(place, self._mechanics.shut_exit, locked=True)

    def require(self, measure: Measure, *names: str, **bounds: Any) -> None:
        """Add a `Condition` for the exit to open."""
        self._conditions.append(
            Condition(measure=measure, names=list(map(self.name, names)), **bounds)
        )

    def test(self, ticks: int, **step: Any) -> None:
        """Add a `TestStep`."""
        self._test.append(TestStep(ticks=ticks, **step))

    def finish(self, facing: Way) -> tuple[Room, Way]:
        """The room, turned so that it is entered `facing` a way; and the way that it is left."""
        if self._start is None or self._start[0] not in self.tiles:
            raise BadInput("it has no start on a tile that was drawn.")
        turn = _Turn(self._start[1], facing, mirrored=self.rng.random() < 0.5)
        tiles = {turn.place(place): state for place, state in self.tiles.items()}
        door = self._exit and turn.place(self._exit)
        # There is a wall all around, and the exit can be a part of it.
        xs, ys = zip(*(place for place in tiles if place != door), strict=True)
        left, top = min(xs) - 1, min(ys) - 1
        if (side := max(max(xs) - left, max(ys) - top)) > ROOM_SIDE - 2:
            raise BadInput(
                f"it is {side} tiles across, and at most {ROOM_SIDE - 2} fit in the walls."
            )
        if door and not (left <= door[0] <= max(xs) + 1 and top <= door[1] <= max(ys) + 1):
            raise BadInput("its exit must be inside the room, or in its wall.")
        wall = {"block": self._mechanics.wall}
        legend: dict[str, tuple[int, dict[str, Any]]] = {}

        def sign(place: Place) -> str:
            state = tiles.get(place, wall)
            return chr(ord("0") + legend.setdefault(repr(state), (len(legend), state))[0])

        columns = range(left, max(xs) + 2)
        rows = ["".join(sign((x, y)) for x in columns) for y in range(top, max(ys) + 2)]
        start = turn.place(self._start[0])
        room = Room(
            rows=rows,
            legend=[self._tile(state, turn) for _, state in legend.values()],
            start=(start[0] - left, start[1] - top),
            facing=facing,
            exit=door and (door[0] - left, door[1] - top),
            kit={self.name(item): count for item, count in self.kit.items() if count},
            conditions=self._conditions,
            test=self._test,
            ticks=self.ticks,
            night=self.night,
            warm_up=self.warm_up,
        )
        ways_out = (
            w for w, (dx, dy) in STEPS.items() if door and (door[0] - dx, door[1] - dy) in tiles
        )
        return room, next(ways_out, facing)

    def _tile(self, state: dict[str, Any], turn: "_Turn") -> RoomTile:
        tile: dict[str, Any] = state | {"block": self.name(state["block"])}
        if tile.get("creature"):
            tile["creature"] = self.name(tile["creature"])
        if "facing" in tile:
            tile["facing"] = turn.way(_checked(tile["facing"]))
        if "holds" in tile:
            holds = tile["holds"].items() if isinstance(tile["holds"], dict) else tile["holds"]
            tile["holds"] = [(self.name(item), count) for item, count in holds]
        return RoomTile(**tile)


def _checked(way: Way) -> Way:
    if way not in STEPS:
        raise BadInput(f"facing must be one of {', '.join(STEPS)}, not {way!r:.60}.")
    return way


def _listed(places: Place | Iterable[Place]) -> Sequence[Place]:
    listed: list[Any] = list(places)
    return [(listed[0], listed[1])] if listed and isinstance(listed[0], int) else listed


class _Turn:
    """Mirroring, and then the rotation that takes one way to another."""

    def __init__(self, old: Way, new: Way, mirrored: bool) -> None:
        self._flip, self._turns = -1 if mirrored else 1, 0
        while self.way(old) != new:
            self._turns += 1

    def place(self, place: Place) -> Place:
        x, y = place[0], place[1] * self._flip
        for _ in range(self._turns):
            x, y = -y, x
        return x, y

    def way(self, way: Way) -> Way:
        return next(other for other, step in STEPS.items() if step == self.place(STEPS[way]))
