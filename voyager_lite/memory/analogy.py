"""Guessing at a deed that has never been done, from deeds like it that have.

Two names are alike if they end in the same word. Nothing here knows what any word means.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace

from voyager_lite.memory.facts import MAKING, Fact, Facts
from voyager_lite.names import words
from voyager_lite.records import Need

#: With nothing to go on, bring up to this many of an input, or as many as these ticks will buy.
_PLENTY, _TICKS_FOR_PLENTY = 9, 700


def head(name: str) -> str:
    return name.rpartition("_")[2]


def _inputs(fact: Fact) -> list[Need]:
    return [need for need in fact.needs if need.role == "input"]


def _estimate(successes: int, cases: int, prior: float, weight: float = 0.7) -> float:
    """A chance, from evidence and a prior that counts as `weight` cases."""
    return (successes + weight * prior) / (cases + weight)


class Analogies:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        #: By verb and last word: the deeds of which something is known.
        self._alike: dict[tuple[str, str], list[Fact]] = defaultdict(list)
        #: By input: how many inputs each recipe that takes it has.
        self._company: dict[str, Counter[int]] = defaultdict(Counter)
        #: By verb: the stations and fuel that it has called for, and the counts of its inputs.
        self._extras: dict[str, Counter[Need]] = defaultdict(Counter)
        self._largest: dict[str, int] = defaultdict(int)
        #: By role and name: the smallest set of names known to stand in for one another.
        self._groups: dict[tuple[str, str], tuple[str, ...]] = {}
        for fact in facts.entries.values():
            if fact.times or fact.refusals or fact.refuted:
                self._take_in(fact)

    def _take_in(self, fact: Fact) -> None:
        self._alike[fact.verb, head(fact.name or fact.item)].append(fact)
        for need in fact.needs:
            if need.role in ("station", "fuel"):
                self._extras[fact.verb][need] += 1
            elif len(need.names) > 1 and fact.refusals:
                for name in need.names:
                    known = self._groups.get((need.role, name), need.names)
                    self._groups[need.role, name] = min(known, need.names, key=len)
        if fact.verb in MAKING and fact.needs:
            size = len(self._sources(fact))
            for name in self._sources(fact):
                self._company[name[0]][size] += 1
            self._largest[fact.verb] = max(self._largest[fact.verb], *(n.count for n in fact.needs))

    def stand_ins(self, tool: Need) -> Need:
        """A tool that has worked, and those that the world has listed after it elsewhere."""
        group = self._groups.get(("tool", tool.names[0]), ())
        later = group[group.index(tool.names[0]) :] if group else ()
        return replace(tool, names=tuple(dict.fromkeys((*tool.names, *later))))

    def _sources(self, fact: Fact) -> list[tuple[str, ...]]:
        """The inputs, known or hinted, with those that probably stand in for each other together."""
        found = {need.names: need.names for need in _inputs(fact)}
        for clue in () if fact.works else fact.clues:
            if not any(clue in names for names in found):
                # Two of a kind may well make a third of that kind together.
                kind = (clue,) if head(clue) == head(fact.name) else (f"_{head(clue)}",)
                key = self._groups.get(("input", clue), kind)
                found[key] = (*found.get(key, ()), clue)
        return list(found.values())

    def needs(self, fact: Fact, unit_cost: Callable[[Iterable[str]], float]) -> tuple[Need, ...]:
        """What is known of an untried deed's needs, and a guess at the rest."""
        alike = [other for other in self._alike[fact.verb, head(fact.name)] if other.works]
        needs = list(fact.needs)
        if fact.verb == "use":
            return (*needs, Need("tool", (fact.item,))) if not _inputs(fact) else fact.needs
        if fact.verb == "mine" and not needs:
            # Blocks of one kind tend to call for one kind of tool: bring the most exacting.
            tools = [need for other in alike for need in other.needs if need.role == "tool"]
            return tuple(sorted(tools, key=lambda tool: len(self.stand_ins(tool).names))[:1])
        if fact.verb in ("eat", "equip") or (fact.verb == "place" and not fact.clues):
            return fact.needs or (Need("input", (fact.name,)),)
        for names in self._sources(fact)[len(_inputs(fact)) :]:
            needs.append(Need("input", names, self._count(fact, names, alike, unit_cost(names))))
        if fact.verb in MAKING and not (fact.needs and not fact.refusals):
            usual = [need for need, _ in self._extras[fact.verb].most_common()]
            for role in ("fuel", "station"):
                guesses = (n for n in usual if n.role == role and unit_cost(n.names) < 1e6)
                if all(need.role != role for need in needs) and (guess := next(guesses, None)):
                    needs.append(guess)
        return tuple(needs)

    def _count(self, fact: Fact, names: tuple[str, ...], alike: list[Fact], cost: float) -> int:
        """As many as the recipes alike take of this input, or else of their others."""
        theirs = [need for other in alike[-8:] for need in _inputs(other)]
        same = [need.count for need in theirs if names[0] in need.names]
        rest = [need.count for need in theirs if set(need.names).isdisjoint(fact.clues)]
        most = 1 if self._largest[fact.verb] == 1 and len(self._extras[fact.verb]) else _PLENTY
        affordable = max(1, min(most, int(_TICKS_FOR_PLENTY / max(1.0, cost))))
        return max(same or rest or [affordable])

    def chance(self, fact: Fact) -> float:
        """How likely an untried deed is to succeed, and give something new, at the next try."""
        alike = [f for f in self._alike[fact.verb, head(fact.name or fact.item)] if f is not fact]
        if (
            fact.needs
            and fact.name
            and (fact.clues or not fact.refusals or fact.verb not in MAKING)
        ):
            return 0.95
        if fact.verb not in (*MAKING, "place"):
            prior = 0.1 if self._facts.is_held(fact.name) and fact.verb == "mine" else 0.75
            return _estimate(sum(bool(f.gained or f.needs) for f in alike), len(alike), prior)
        sources = self._sources(fact)
        if fact.refusals or not sources:
            return 0.9 * bool(sources)
        # It succeeds if the inputs that hinted at it are all its inputs.
        prior = max(self._suffices(names, len(sources), fact.name) for names in sources)
        sizes = [len(self._sources(other)) for other in alike[-8:] if other.needs]
        return _estimate(sum(size <= len(sources) for size in sizes), len(sizes), prior)

    def _suffices(self, names: tuple[str, ...], inputs: int, product: str) -> float:
        """How often recipes with this input have had no more than so many inputs."""
        namesake = not set(words(names[0])).isdisjoint(words(product))
        prior = 0.85 if namesake else 0.5 if inputs == 1 else 0.75
        sizes = self._company[names[0]]
        if namesake and inputs == 1:
            return prior
        enough = sum(n for size, n in sizes.items() if size <= inputs)
        return _estimate(enough, sizes.total(), prior, weight=3)
