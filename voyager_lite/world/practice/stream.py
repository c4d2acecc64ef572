"""Practice on the rooms of a run's challenges."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from voyager_lite.world.challenges.catalogue import Challenge
from voyager_lite.world.practice.rooms import Room, RoomFactory


class StreamPractice:
    def __init__(self, stream: Mapping[str, Challenge], factory: RoomFactory) -> None:
        self.challenges = tuple(stream)
        self._meter = factory.meter
        self._rooms = {
            name: [Room(factory, *room, salt=f"{name}/{n}") for n, room in enumerate(challenge)]
            for name, challenge in stream.items()
        }

    @property
    def ticks(self) -> int:
        return self._meter.ticks

    def rooms(self, challenge: str) -> list[Room]:
        return self._rooms[challenge]

    @contextmanager
    def allowing(self, ticks: float) -> Iterator[None]:
        before = self._meter.limit
        self._meter.limit = min(before, self._meter.ticks + ticks)
        try:
            yield
        finally:
            self._meter.limit = before
