"""The easiest known plan for getting each item, computed lazily."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import filterfalse
from operator import attrgetter

from voyager_lite.memory.facts import Fact, Facts
from voyager_lite.records import Need

_EFFORT = attrgetter("effort")


@dataclass(frozen=True)
class Plan:
    """How to get an item using only actions that have succeeded before."""

    fact: Fact
    #: Ticks to get the first unit from an empty inventory. It exceeds every prerequisite's effort.
    effort: float
    #: Ticks for each further unit.
    unit_cost: float
    #: The length of the plan's longest chain of dependent actions.
    steps: int


def _products(fact: Fact) -> list[str]:
    return [] if fact.refuted else [name for name, count in fact.gained.items() if count]


class Plans(Mapping[str, Plan]):
    def __init__(
        self,
        facts: Facts,
        is_useless: Callable[[Fact], bool],
        supplies: Callable[[Fact], list[Need]],
        ticks: Callable[[Fact], float],
    ) -> None:
        self._facts, self._is_useless = facts, is_useless
        self._supplies, self._ticks = supplies, ticks
        self._by_product = facts.index("products", _products)
        #: None stands for a thing with no known plan.
        self._settled: dict[str, Plan | None] = {}

    def __getitem__(self, name: str) -> Plan:
        if plan := self._plan(name):
            return plan
        raise KeyError(name)

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and self._plan(name) is not None

    def __iter__(self) -> Iterator[str]:
        names = (name for fact in self._facts.entries.values() for name in _products(fact))
        return (name for name in dict.fromkeys(names) if name in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def _plan(self, name: str) -> Plan | None:
        if name not in self._settled:
            self._settle(name)
        return self._settled[name]

    def _settle(self, goal: str) -> None:
        """Plan an item and its possible prerequisites, easiest first, so no plan is circular."""
        names, facts = [goal], list[Fact]()
        users: dict[str, list[Fact]] = defaultdict(list)
        self._settled[goal] = None
        for name in names:
            for fact in filterfalse(self._is_useless, self._by_product.find(name)):
                facts.append(fact)
                for part in (part for need in self._supplies(fact) for part in need.names):
                    users[part].append(fact)
                    if part not in self._settled:
                        self._settled[part] = None
                        names.append(part)
        unsettled, queue = set(names), list[tuple[float, str, str]]()
        offers: dict[tuple[float, str, str], Plan] = {}
        while unsettled and (facts or queue):
            for fact in (fact for fact in facts if not unsettled.isdisjoint(fact.gained)):
                for name, plan in self._offers(fact):
                    offers[plan.effort, name, fact.key] = plan
                    heapq.heappush(queue, (plan.effort, name, fact.key))
            facts = []
            if queue and (best := heapq.heappop(queue))[1] in unsettled:
                unsettled.remove(best[1])
                self._settled[best[1]], facts = offers[best], users[best[1]]

    def _offers(self, fact: Fact) -> Iterator[tuple[str, Plan]]:
        """A candidate plan for each item that an action yields, if all its supplies have plans."""
        each, outlay, steps = self._ticks(fact), 0.0, 0
        for need in self._supplies(fact):
            known = filter(None, map(self._settled.__getitem__, need.names))
            plan = min(known, key=_EFFORT, default=None)
            if plan is None:
                return
            outlay, steps = outlay + plan.effort, max(steps, plan.steps)
            if need.role in ("input", "fuel"):
                each += need.count * plan.unit_cost
        for name, count in fact.gained.items():
            if count:
                cost = each / fact.gives(name)
                yield name, Plan(fact, outlay + max(cost, each), cost, steps + 1)
