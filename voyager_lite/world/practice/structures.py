"""Practice for the structures of the open world, on other layouts than those that stand in it."""

import itertools
import random
from collections.abc import Hashable, Iterator
from functools import cache, cached_property

import numpy as np

from voyager_lite.records import HintLevel
from voyager_lite.world.challenges.catalogue import Family, rooms_of
from voyager_lite.world.challenges.drawing import draw_rooms
from voyager_lite.world.engine.tables import Rules
from voyager_lite.world.practice.rooms import FIRST_SEED, Room, RoomFactory
from voyager_lite.world.practice.stream import StreamPractice
from voyager_lite.world.rules import rooms as drawn
from voyager_lite.world.world import World

#: A family counts as having no other layouts if this many draws in a row all stand in the world.
_DRAWS = 200
#: The most spare kit that a player brings, as a multiple of the kit.
_MOST_SPARE = 3


class StructurePractice(StreamPractice):
    """Its rooms go by the name of an entrance. The run is set no challenges."""

    def __init__(self, rules: Rules, seed: int, hints: HintLevel = "feedback") -> None:
        self._book, self._factory = rules.book, _StructureRoomFactory(rules, seed, hints)
        super().__init__({}, self._factory)

    def rooms(self, challenge: str) -> list[Room]:
        """There are none for a structure that has no layouts but those in the world."""
        if challenge not in self._rooms:
            block, factory = self._book.blocks.get(challenge), self._factory
            chain = rooms_of(self._book.structures[block.enters]) if block and block.enters else ()
            rooms = [Room(factory, *room, salt=f"{challenge}/{n}") for n, room in enumerate(chain)]
            self._rooms[challenge] = rooms if all(factory.has_others(*r) for r in chain) else []
        return self._rooms[challenge]


class _StructureRoomFactory(RoomFactory):
    """A player seldom brings exactly the kit to a structure, so half the instances add spares."""

    def __init__(self, rules: Rules, seed: int, hints: HintLevel) -> None:
        super().__init__(rules, seed, hints)
        self._seed, self._start = seed, cache(self._draw_start)

    def world(self, family: Family, level: int, instance: int) -> World:
        seed, spare = self._start(family, level, instance)
        return World(self.rules, seed, spare, hints=self.hints, challenge=((family, level),))

    def has_others(self, family: Family, level: int) -> bool:
        """Whether a family can draw a layout that does not stand in the world."""
        draws = itertools.islice(self._draws(family, level, random.Random(0)), _DRAWS)
        return any(layout_of(room) not in self._standing for _, room in draws)

    def _draw_start(self, family: Family, level: int, instance: int) -> tuple[int, dict[str, int]]:
        rng = random.Random(f"{self._seed}/{instance}")
        draws = self._draws(family, level, rng)
        seed, room = next(each for each in draws if layout_of(each[1]) not in self._standing)
        most, kit = self.rules.book.world.stack, room.kit if instance % 2 else {}
        return seed, {item: min(rng.randint(1, _MOST_SPARE * n), most) for item, n in kit.items()}

    def _draws(
        self, family: Family, level: int, rng: random.Random
    ) -> Iterator[tuple[int, drawn.Room]]:
        rules = self.rules
        while True:
            seed = FIRST_SEED + rng.getrandbits(40)
            yield seed, draw_rooms(rules.book, ((family, level),), seed, items=rules.items)[0]

    @cached_property
    def _standing(self) -> set[Hashable]:
        return {layout_of(room) for room in self.rules.rooms}


def layout_of(room: drawn.Room) -> Hashable:
    """A value that two rooms share if one is the other, however it is turned or mirrored."""
    kinds = np.array([f"{tile.block} {tile.creature} {tile.mark}" for tile in room.legend])
    tiles = kinds[[[ord(sign) - ord("0") for sign in row] for row in room.rows]]
    views = (np.rot90(side, turns) for side in (tiles, tiles.T) for turns in range(4))
    return min(tuple(map(tuple, view.tolist())) for view in views)
