"""Learning what the parts of names say about the things that they name, if anything.

One part of a name may tell its kind, and the others its variety. The evidence tells them apart: a
variety's part passes from an input to its product ("red_x" makes "red_y"), and a kind's part is
shared by alternatives ("red_x or blue_x"). No word order is assumed, and no separator.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Set

from voyager_lite.parsing.names import words

#: If fewer names than this have a separator, parts are found by comparing spellings.
_SEPARATED = 0.1
_SHORTEST_PART = 3
#: If fewer products than this share a part with what they come from, names are ignored.
_RELATED = 0.04
#: The two votes on what a part tells.
_KIND, _VARIETY = 1, -1

Names = tuple[str, ...]
#: An input and its product, or a source and its drop.
Link = tuple[str, str]


class Naming:
    """What some evidence says about names. It depends only on the evidence of the last `update`."""

    def __init__(self) -> None:
        self._names: Set[str] = set()
        self._start_over(words)
        #: Whether related things have related names. It is assumed until evidence says not.
        self.is_informative = True

    def _start_over(self, split: Callable[[str], list[str]]) -> None:
        #: Takes a name apart, whether or not names are informative.
        self.split = split
        self._links: Mapping[Link, int] = {}
        self._groups: Set[Names] = set()
        self._related_links = 0
        self._by_part, self._by_place = _Votes(), _Votes()
        self._kinds: dict[str, str] = {}

    def update(
        self, names: Set[str], links: Mapping[Link, int], groups: Set[Names], ignore: bool = False
    ) -> None:
        """Replace the evidence. Only the links and groups that differ from before are counted.

        `links` says how often each link occurs. A group lists names of which any one meets some
        requirement. With `ignore`, no name is taken apart.
        """
        if names != self._names:
            self._names = names
            is_separated = len([name for name in names if "_" in name]) >= _SEPARATED * len(names)
            split = words if is_separated else _Segmenter(names).split
            if split is not self.split:
                self._start_over(split)
        for link in {link for link, _ in links.items() ^ self._links.items()}:
            self._count_link(link, links.get(link, 0) - self._links.get(link, 0))
        for group in groups ^ self._groups:
            self._count_shared_parts(group, _KIND, times=1 if group in groups else -1)
        self._links, self._groups = links, groups
        is_related = self._related_links > _RELATED * sum(links.values()) - 1
        self.is_informative = is_related and not ignore
        self._kinds.clear()

    def _count_link(self, link: Link, times: int) -> None:
        if self._count_shared_parts(link, _VARIETY, times):
            self._related_links += times

    def _count_shared_parts(self, names: Names, vote: int, times: int) -> bool:
        """If the names share parts, give those `vote` and the other parts its opposite.

        Returns whether they do. A negative `times` takes the votes back.
        """
        members = [self.split(name) for name in names]
        shared = set(members[0]).intersection(*members)
        if not shared:
            return False
        for parts in members:
            for part, place in zip(parts, _places(len(parts)), strict=True):
                value = vote if part in shared else -vote
                self._by_part.add(part, value, times)
                self._by_place.add(place, value, times)
        return True

    def parts(self, name: str) -> list[str]:
        """The parts of a name. If names are not informative, each is a single part."""
        return self.split(name) if self.is_informative else [name]

    def share_a_part(self, one: str, other: str) -> bool:
        return not set(self.parts(one)).isdisjoint(self.parts(other))

    def kind(self, name: str) -> str:
        """The part of a name that tells its kind; without evidence for one, the whole name."""
        if name not in self._kinds:
            parts = self.parts(name)
            self._kinds[name] = (len(parts) > 1 and self._likeliest_kind(parts)) or name
        return self._kinds[name]

    def _likeliest_kind(self, parts: list[str]) -> str | None:
        places = zip(parts, _places(len(parts)), strict=True)
        scores = [self._by_part.mean(part) + self._by_place.mean(place) for part, place in places]
        best = max(scores)
        return parts[scores.index(best)] if scores.count(best) == 1 else None

    def variety(self, name: str) -> list[str]:
        """The parts of a name other than its kind."""
        return [part for part in self.parts(name) if part != self.kind(name)]


def _places(count: int) -> Names:
    return ("only",) if count == 1 else ("first", *("middle",) * (count - 2), "last")


class _Votes:
    """A tally of votes on whether each part, or each place in a name, tells a kind or a variety."""

    def __init__(self) -> None:
        self._sums: dict[str, int] = {}
        self._counts: dict[str, int] = {}

    def add(self, key: str, vote: int, times: int) -> None:
        self._sums[key] = self._sums.get(key, 0) + vote * times
        self._counts[key] = self._counts.get(key, 0) + times

    def mean(self, key: str) -> float:
        """It is shrunk toward zero, so that one vote is not decisive."""
        return self._sums.get(key, 0) / (self._counts.get(key, 0) + 1)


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
