"""The easiest known plan for getting each item, computed lazily."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from voyager_lite.memory.facts import Fact
from voyager_lite.records import Need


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


class Plans(Mapping[str, Plan]):
    def __init__(
        self,
        facts: Iterable[Fact],
        supplies: Callable[[Fact], list[Need]],
        ticks: Callable[[Fact], float],
    ) -> None:
        self._supplies, self._ticks = supplies, ticks
        self._sources: dict[str, list[Fact]] = defaultdict(list)
        for fact in facts:
            for name, count in fact.gained.items():
                if count and not fact.refuted:
                    self._sources[name].append(fact)
        #: None stands for a thing with no known plan.
        self._settled: dict[str, Plan | None] = {}

    def __getitem__(self, name: str) -> Plan:
        if name not in self._settled:
            self._settle(name)
        if plan := self._settled[name]:
            return plan
        raise KeyError(name)

    def __contains__(self, name: object) -> bool:
        return name in self._sources and super().__contains__(name)

    def __iter__(self) -> Iterator[str]:
        return (name for name in self._sources if name in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def _settle(self, goal: str) -> None:
        """Plan an item and its possible prerequisites, easiest first, so no plan is circular."""
        names, facts = [goal], list[Fact]()
        users: dict[str, list[Fact]] = defaultdict(list)
        self._settled[goal] = None
        for name in names:
            for fact in self._sources.get(name, ()):
                facts.append(fact)
                for part in (part for need in self._supplies(fact) for part in need.names):
                    users[part].append(fact)
                    if part not in self._settled:
                        self._settled[part] = None
                        names.append(part)
        unsettled, queue = set(names), list[tuple[float, str, str]]()
        offers: dict[tuple[float, str, str], Plan] = {}
        while facts or queue:
            for fact in facts:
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
            known = filter(None, (self._settled[name] for name in need.names))
            plan = min(known, key=lambda plan: plan.effort, default=None)
            if plan is None:
                return
            outlay, steps = outlay + plan.effort, max(steps, plan.steps)
            each += need.count * plan.unit_cost * (need.role in ("input", "fuel"))
        for name, count in fact.gained.items():
            if count:
                cost = each / fact.gives(name)
                yield name, Plan(fact, outlay + max(cost, each), cost, steps + 1)
