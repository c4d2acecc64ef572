"""Guessing the requirements of an untried action from similar actions that have been tried."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace

from voyager_lite.memory.facts import MAKING, Fact, Facts
from voyager_lite.memory.naming import Names
from voyager_lite.memory.similarity import Similarity
from voyager_lite.records import Need

#: With no evidence for the amount of an input, bring this many units, or as many as can be gathered
#: in this many ticks if that is fewer.
_PLENTY, _TICKS_FOR_PLENTY = 9, 700


def _estimate(successes: int, cases: int, prior: float, weight: float = 0.7) -> float:
    """A probability estimate, smoothed with a prior that counts as `weight` observations."""
    return (successes + weight * prior) / (cases + weight)


class Analogies:
    def __init__(self, facts: Facts) -> None:
        self._facts, self._naming = facts, facts.naming
        self._sources_of: dict[str, list[Names]] = {}
        self._stand_ins: dict[Need, Need] = {}
        self._similarity = Similarity(facts)
        #: Input item -> how many of the recipes that use it have 1, 2, ... inputs.
        self._company: dict[str, Counter[int]] = defaultdict(Counter)
        #: Verb -> the stations and fuels that its recipes require, most common first.
        self._usual: dict[str, list[Need]] = {}
        #: Verb -> the largest amount of one input to guess.
        self._most: dict[str, int] = {}
        self._fuels = [name for name, thing in facts.things.items() if "fuel" in thing.marks]
        for verb in MAKING:
            self._study(verb, self._similarity.recipes(verb))

    def _study(self, verb: str, recipes: list[Fact]) -> None:
        extras = (n for fact in recipes for n in fact.needs if n.role in ("station", "fuel"))
        self._usual[verb] = [need for need, _ in Counter(extras).most_common()]
        counts = [need.count for fact in recipes for need in fact.inputs]
        self._most[verb] = 1 if set(counts) == {1} and self._usual[verb] else _PLENTY
        for sources in map(self._sources, recipes):
            for names in sources:
                self._company[names[0]][len(sources)] += 1

    def worked(self, fact: Fact) -> list[Fact]:
        """The similar actions that have succeeded."""
        return [other for other in self._similarity.like(fact) if other.works]

    def stand_ins(self, tool: Need) -> Need:
        """Widen a tool requirement to include the tools that the world has listed after that tool.

        A fuel requirement is widened to every item marked as fuel.
        """
        if tool not in self._stand_ins:
            self._stand_ins[tool] = self._widened(tool)
        return self._stand_ins[tool]

    def _widened(self, tool: Need) -> Need:
        if tool.role == "fuel":
            return replace(tool, names=tuple(dict.fromkeys((*tool.names, *self._fuels))))
        group = self._similarity.group("tool", tool.names[0])
        later = group[group.index(tool.names[0]) :] if group else ()
        return replace(tool, names=tuple(dict.fromkeys((*tool.names, *later))))

    def _sources(self, fact: Fact) -> list[Names]:
        """A recipe's inputs, known and then hinted, with interchangeable names grouped together."""
        if fact.key not in self._sources_of:
            found = {need.names: need.names for need in fact.inputs}
            clues = () if fact.works else fact.clues
            for clue in clues:
                if not any(clue in need.names for need in fact.inputs):
                    # Inputs of the product's own kind stay separate, since a recipe may combine two
                    # of them.
                    kind = self._naming.kind(clue)
                    by_name = (clue,) if kind == self._naming.kind(fact.name) else (f"_{kind}",)
                    key = self._similarity.group("input", clue) or by_name
                    found[key] = (*found.get(key, ()), clue)
            self._sources_of[fact.key] = list(found.values())
        return self._sources_of[fact.key]

    def needs(self, fact: Fact, unit_cost: Callable[[Names], float]) -> tuple[Need, ...]:
        """The known requirements of an untried action, plus a guess at the remaining ones."""
        if fact.verb == "use":
            return fact.needs if fact.inputs else (*fact.needs, Need("tool", (fact.item,)))
        if fact.verb in ("eat", "equip") or (fact.verb == "place" and not fact.clues):
            return fact.needs or (Need("input", (fact.name,)),)
        alike, needs = self.worked(fact), list(fact.needs)
        if fact.verb == "mine" and not needs:
            return self._tool_for(fact, unit_cost)
        for names in self._sources(fact)[len(fact.inputs) :]:
            needs.append(Need("input", names, self._count(fact, names, alike, unit_cost(names))))
        if fact.needs and not fact.refusals:  # a hint has shown the whole recipe
            return tuple(needs)
        for usual in self._usual.get(fact.verb, ()):
            if all(need.role != usual.role for need in needs) and self._at_hand(usual, unit_cost):
                needs.append(usual)
        return tuple(needs)

    def _tool_for(self, fact: Fact, unit_cost: Callable[[Names], float]) -> tuple[Need, ...]:
        """Guess the tool for a block: the most advanced one that has worked on similar blocks.

        A guess must not block the task, so if there is no plan for that tool, use the best digging
        tool that has a plan.
        """
        asked = [
            (f.works, n) for f in self._similarity.like(fact) for n in f.needs if n.role == "tool"
        ]
        worked = (tool for works, tool in asked if works)
        tool = min(worked, key=lambda tool: len(self.stand_ins(tool).names), default=None)
        if tool and unit_cost(self.stand_ins(tool).names) < math.inf:
            return (tool,)
        diggers = self._facts.diggers if asked else ()
        owned = [name for name in diggers if unit_cost((name,)) < math.inf]
        return (Need("tool", (owned[-1],)),) if owned else ()

    def _at_hand(self, need: Need, unit_cost: Callable[[Names], float]) -> bool:
        return unit_cost(need.names) < math.inf or self._facts.about("place", need.names[0]).works

    def _count(self, fact: Fact, names: Names, alike: list[Fact], cost: float) -> int:
        """Guess an input's amount from similar recipes: from the same input, or else another."""
        theirs = [need for other in alike for need in other.inputs]
        same = [need.count for need in theirs if names[0] in need.names]
        rest = [need.count for need in theirs if set(need.names).isdisjoint(fact.clues)]
        affordable = min(self._most.get(fact.verb, _PLENTY), _TICKS_FOR_PLENTY / max(1.0, cost))
        return max(same or rest or [max(1, int(affordable))])

    def chance(self, fact: Fact) -> float:
        """The probability that the next try of an untried action succeeds and gives a new item."""
        if fact.needs and fact.name:
            return 0.95
        alike = self._similarity.like(fact)
        if fact.verb not in (*MAKING, "place"):
            prior = 0.1 if self._facts.is_held(fact.name) and fact.verb == "mine" else 0.75
            return _estimate(sum(bool(f.gained or f.needs) for f in alike), len(alike), prior)
        sources = self._sources(fact)
        if not sources:
            return 0.5 if fact.verb == "place" else 0.0
        # The recipe succeeds only if it has no inputs beyond the ones that hinted at it.
        prior = max(self._suffices(names[0], len(sources), fact.name) for names in sources)
        sizes = [len(self._sources(other)) for other in alike if other.needs]
        return _estimate(sum(size <= len(sources) for size in sizes), len(sizes), prior)

    def _suffices(self, item: str, inputs: int, product: str) -> float:
        """The estimated probability that a recipe using `item` has at most `inputs` inputs."""
        namesake = self._naming.share_a_part(item, product)
        prior = 0.85 if namesake else 0.5 if inputs == 1 else 0.75
        if namesake and inputs == 1:
            return prior
        sizes = self._company[item]
        enough = sum(n for size, n in sizes.items() if size <= inputs)
        return _estimate(enough, sizes.total(), prior, weight=3)
