"""What follows from the facts: the easiest known way to each thing, and what a deed would take."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from voyager_lite.memory.analogy import Analogies
from voyager_lite.memory.facts import DIGGING, GATHERING, MAKING, Fact, Facts
from voyager_lite.records import Need

#: New tiles that come into view with each step, roughly.
_TILES_A_STEP = 10
_TICKS_A_DEED = 4


@dataclass(frozen=True)
class Way:
    """How to get something by deeds that have all worked before."""

    fact: Fact
    #: Nothing on the way to this has as high a rank.
    rank: int
    #: The length of the longest chain of deeds that it takes.
    steps: int
    #: Ticks for the first one from nothing, and for each one after.
    effort: float
    unit_cost: float


def beliefs_of(facts: Facts) -> "Beliefs":
    """The beliefs, worked out at most once each time that the facts change."""
    if "beliefs" not in facts.derived:
        facts.derived["beliefs"] = Beliefs(facts)
    return facts.derived["beliefs"]


class Beliefs:
    def __init__(self, facts: Facts) -> None:
        self.facts, self.analogies = facts, Analogies(facts)
        self.ways: dict[str, Way] = {}
        self._supplies: dict[str, list[Need]] = {}
        self._find_ways()
        # Guesses made along the way did not yet know what everything costs.
        self._supplies = {}

    def layer_of(self, fact: Fact) -> int:
        """Where a deed is done."""
        if fact.verb == "reach" and fact.name.startswith("layer_"):
            return int(fact.name.removeprefix("layer_"))
        thing = self.facts.things.get(fact.name)
        return thing.layer if thing and fact.verb in (*GATHERING, "reach") else 0

    def needs(self, fact: Fact) -> tuple[Need, ...]:
        """A deed's needs, known or guessed, and the tool for digging down to it."""
        needs = fact.needs if fact.works else self.analogies.needs(fact, self.unit_cost)
        needs = tuple(
            self.analogies.stand_ins(n) if n.role == "tool" and not fact.refusals else n
            for n in needs
        )
        for layer in range(self.layer_of(fact), 0, -1):
            for dig in self.facts.about("reach", f"layer_{layer}").needs:
                covered = any(n.role == "tool" and set(n.names) <= set(dig.names) for n in needs)
                return needs if covered else (*needs, dig)
        return needs

    def supplies(self, fact: Fact) -> list[Need]:
        """What to hold before a deed. A station's need names the items that it is built from."""
        if fact.key not in self._supplies:
            found = []
            for need in self.needs(fact):
                if need.role != "station":
                    found += [need] * (need.role != "target")
                elif (building := self.facts.about("place", need.names[0])).clues:
                    found += [replace(part, role="station") for part in self.supplies(building)]
                else:
                    found.append(need)
            self._supplies[fact.key] = found
        return self._supplies[fact.key]

    def easiest(self, names: Iterable[str], below: float = math.inf) -> str | None:
        """Of some names, the one that is easiest to get, among those of a rank below some limit."""
        known = [name for name in names if name in self.ways and self.ways[name].rank < below]
        return min(known, key=lambda name: self.ways[name].effort, default=None)

    def unit_cost(self, names: Iterable[str]) -> float:
        name = self.easiest(names)
        return self.ways[name].unit_cost if name else math.inf

    def blockers(self, fact: Fact) -> list[Need]:
        """The supplies that there is no known way to get."""
        return [need for need in self.supplies(fact) if not self.easiest(need.names)]

    def search_cost(self, fact: Fact) -> float:
        """Ticks to find a deed's target, if it has one, and to do it."""
        thing = self.facts.things.get(fact.name) if fact.verb in GATHERING else None
        if thing is None:
            return _TICKS_A_DEED if fact.verb in GATHERING else 1
        return _TICKS_A_DEED + 2**thing.rarity / _TILES_A_STEP * (DIGGING if thing.layer else 1)

    def cost(self, fact: Fact, inventory: dict[str, int]) -> float:
        """Ticks to do a deed once, starting with an inventory."""
        ticks = self.search_cost(fact)
        for need in self.supplies(fact):
            short = need.count - sum(inventory.get(name, 0) for name in need.names)
            ticks += short * self.unit_cost(need.names) if short > 0 else 0
        return ticks

    def makers(self, name: str) -> list[Fact]:
        """The deeds that may make an item: those heard of or, failing that, any not refuted."""
        deeds = [self.facts.about(verb, name) for verb in MAKING]
        possible = [fact for fact in deeds if not fact.refuted]
        return [fact for fact in possible if fact.key in self.facts.entries] or possible[:1]

    def _find_ways(self) -> None:
        """Settle things from the easiest up, as Dijkstra's algorithm does, so no way is circular."""
        working = [fact for fact in self.facts.entries.values() if fact.works and fact.gained]
        unmet = [set(range(len(self.supplies(fact)))) for fact in working]
        waiting: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for index, fact in enumerate(working):
            for position, need in enumerate(self.supplies(fact)):
                for name in need.names:
                    waiting[name].append((index, position))
        queue = [o for i, fact in enumerate(working) if not unmet[i] for o in self._offers(i, fact)]
        heapq.heapify(queue)
        while queue:
            effort, name, index, unit_cost = heapq.heappop(queue)
            if name in self.ways:
                continue
            steps = 1 + max((way.steps for _, way in self._sources(working[index])), default=0)
            self.ways[name] = Way(working[index], len(self.ways), steps, effort, unit_cost)
            for waiter, position in waiting[name]:
                if position in unmet[waiter]:
                    unmet[waiter].remove(position)
                    for offer in () if unmet[waiter] else self._offers(waiter, working[waiter]):
                        heapq.heappush(queue, offer)

    def _sources(self, fact: Fact) -> list[tuple[Need, Way]]:
        return [(need, self.ways[self.easiest(need.names) or ""]) for need in self.supplies(fact)]

    def _offers(self, index: int, fact: Fact) -> list[tuple[float, str, int, float]]:
        """(effort, name, index, unit cost) for each thing that a deed within reach gives."""
        each, outlay = self.search_cost(fact), 0.0
        for need, way in self._sources(fact):
            outlay += way.effort
            each += need.count * way.unit_cost * (need.role in ("input", "fuel"))
        costs = {name: each / fact.gives(name) for name, count in fact.gained.items() if count}
        return [(outlay + max(cost, each), name, index, cost) for name, cost in costs.items()]
