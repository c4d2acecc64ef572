"""Learning what the parts of names say about the things that they name, if anything.

One part of a name may tell its kind, and the others its variety. The evidence tells them apart: a
variety's part passes from an input to its product ("red_x" makes "red_y"), and a kind's part is
shared by alternatives ("red_x or blue_x"). No word order is assumed, and no separator.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property

from voyager_lite.parsing.names import words

#: If fewer names than this have a separator, parts are found by comparing spellings.
_SEPARATED = 0.1
_SHORTEST_PART = 3
#: If fewer products than this share a part with what they come from, names are ignored.
_RELATED = 0.04

Names = tuple[str, ...]


class Naming:
    def __init__(
        self,
        names: Collection[str],
        links: Iterable[tuple[str, str]],
        groups: Iterable[Names],
        ignore: bool = False,
    ) -> None:
        """A link is an input and its product, or a source and its drop. A group lists names of
        which any one meets some requirement. With `ignore`, no name is taken apart."""
        self._groups, self._ignore = groups, ignore
        self._links = [(source, product) for source, product in links if source != product]
        is_separated = sum("_" in name for name in names) >= _SEPARATED * len(names)
        self._split = words if is_separated else _Segmenter(names).split
        self._kinds: dict[str, str] = {}

    @cached_property
    def is_informative(self) -> bool:
        """Whether related things have related names. It is assumed until evidence says not."""
        needed, related = _RELATED * len(self._links) - 1, 0
        for source, product in self._links:
            if related > needed:
                break
            related += not set(self._split(source)).isdisjoint(self._split(product))
        return related > needed and not self._ignore

    def parts(self, name: str) -> list[str]:
        """The parts of a name. If names are not informative, each is a single part."""
        return self._split(name) if self.is_informative else [name]

    def share_a_part(self, one: str, other: str) -> bool:
        return not set(self.parts(one)).isdisjoint(self.parts(other))

    def kind(self, name: str) -> str:
        """The part of a name that tells its kind; without evidence for one, the whole name."""
        if name not in self._kinds:
            parts = self.parts(name)
            self._kinds[name] = (len(parts) > 1 and self._likeliest_kind(parts)) or name
        return self._kinds[name]

    def _likeliest_kind(self, parts: list[str]) -> str | None:
        by_part, by_place = self._votes
        places = _places(len(parts))
        scores = [
            by_part.get(p, 0) + by_place.get(at, 0) for p, at in zip(parts, places, strict=True)
        ]
        best = max(scores)
        return parts[scores.index(best)] if scores.count(best) == 1 else None

    def variety(self, name: str) -> list[str]:
        """The parts of a name other than its kind."""
        return [part for part in self.parts(name) if part != self.kind(name)]

    @cached_property
    def _votes(self) -> tuple[dict[str, float], dict[str, float]]:
        """For each part, and each place in a name: from -1 (a variety) to 1 (a kind)."""
        by_part, by_place = defaultdict(list), defaultdict(list)

        def vote(parts: list[str], shared: set[str], if_shared: int) -> None:
            for part, place in zip(parts, _places(len(parts)), strict=True):
                value = if_shared if part in shared else -if_shared
                by_part[part].append(value)
                by_place[place].append(value)

        for link in self._links:
            source, product = map(self.parts, link)
            if shared := set(source).intersection(product):
                vote(source, shared, if_shared=-1)
                vote(product, shared, if_shared=-1)
        for group in self._groups:
            members = [self.parts(name) for name in group]
            if shared := set(members[0]).intersection(*members):
                for parts in members:
                    vote(parts, shared, if_shared=1)
        return _means(by_part), _means(by_place)


def _places(count: int) -> Names:
    return ("only",) if count == 1 else ("first", *("middle",) * (count - 2), "last")


def _means(votes: dict[str, list[int]]) -> dict[str, float]:
    """Each mean is shrunk toward zero, so that one vote is not decisive."""
    return {key: sum(values) / (len(values) + 1) for key, values in votes.items()}


class _Segmenter:
    """Splits names that have no separators, by letter successor variety.

    A part is a string that starts or ends several names, with a different letter beside it in each.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._neighbours: dict[str, set[str]] = defaultdict(set)
        self._parts: dict[str, list[str]] = {}
        for name in names:
            self._neighbours[name].add("")
            for size in range(_SHORTEST_PART, len(name) - _SHORTEST_PART + 1):
                self._neighbours[name[:size]].add(f"before {name[size]}")
                self._neighbours[name[-size:]].add(f"after {name[-size - 1]}")

    def split(self, name: str) -> list[str]:
        if name not in self._parts:
            cuts = range(_SHORTEST_PART, len(name) - _SHORTEST_PART + 1)
            scored = ((self._support(name[:cut]) * self._support(name[cut:]), cut) for cut in cuts)
            score, cut = max(scored, default=(0, 0))
            is_whole = score <= self._support(name)
            self._parts[name] = (
                [name] if is_whole else self.split(name[:cut]) + self.split(name[cut:])
            )
        return self._parts[name]

    def _support(self, part: str) -> int:
        return max(1, len(self._neighbours.get(part, ())))
