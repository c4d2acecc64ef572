"""Indexes of records by label. They are updated from the records that changed, not rebuilt."""

from bisect import insort
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import compress, count
from operator import is_not
from typing import Any, Generic, TypeVar

Record = TypeVar("Record")
Label = TypeVar("Label", bound=Hashable)


class LabelIndexes(Generic[Record]):
    """Several indexes of one list of frozen records. Answers depend only on the last `update`."""

    def __init__(self) -> None:
        self._records: list[Record] = []
        self._indexes: dict[str, LabelIndex[Record, Any]] = {}

    def update(self, records: Iterable[Record]) -> None:
        old, new = self._records, list(records)
        replaced = list(compress(count(), map(is_not, old, new)))
        gone, added = range(len(new), len(old)), range(len(old), len(new))
        for index in self._indexes.values():
            index.remove([*replaced, *gone])
            index.records = new
            index.add([*replaced, *added])
        self._records = new

    def get(
        self, name: str, labels_of: Callable[[Record], Iterable[Label]]
    ) -> "LabelIndex[Record, Label]":
        """The index of this name. It is built again if it was last given another `labels_of`."""
        if name not in self._indexes or self._indexes[name].labels_of != labels_of:
            self._indexes[name] = LabelIndex(self._records, labels_of)
        return self._indexes[name]


class LabelIndex(Generic[Record, Label]):
    def __init__(self, records: list[Record], labels_of: Callable[[Record], Iterable[Label]]):
        self.records, self.labels_of = records, labels_of
        #: How often each label occurs. The order of the labels is arbitrary.
        self.counts: dict[Label, int] = {}
        #: Label -> the sorted positions of the records that have it, once for each time they do.
        self._positions: dict[Label, list[int]] = {}
        self.add(range(len(records)))

    def add(self, positions: Iterable[int]) -> None:
        for position in positions:
            for label in self.labels_of(self.records[position]):
                insort(self._positions.setdefault(label, []), position)
                self.counts[label] = len(self._positions[label])

    def remove(self, positions: Iterable[int]) -> None:
        for position in positions:
            for label in self.labels_of(self.records[position]):
                self._positions[label].remove(position)
                self.counts[label] -= 1
                if not self.counts[label]:
                    del self._positions[label], self.counts[label]

    def find(self, label: Label) -> list[Record]:
        """The records that have a label, in their own order."""
        return [self.records[position] for position in self._positions.get(label, ())]

    def last_first(self, *labels: Label) -> Iterator[Record]:
        """The records that have any of these labels, from the last to the first."""
        positions = set[int]().union(*(self._positions.get(label, ()) for label in labels))
        return map(self.records.__getitem__, sorted(positions, reverse=True))

    def firsts(self) -> list[Record]:
        """The records that are the first to have some label, in their own order."""
        positions = {positions[0] for positions in self._positions.values()}
        return [self.records[position] for position in sorted(positions)]
