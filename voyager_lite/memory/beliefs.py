"""What follows from the facts: the easiest known way to each thing, and what a deed would take."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from voyager_lite.memory.analogy import Analogies
from voyager_lite.memory.facts import DIGGING, GATHERING, MAKING, Fact, Facts
from voyager_lite.memory.plans import Plans
from voyager_lite.records import Goal, Need, layer_name, layer_number

#: New tiles that come into view with each step, roughly.
_TILES_A_STEP = 10
_TICKS_A_DEED = 4


def beliefs_of(facts: Facts) -> "Beliefs":
    """The beliefs, worked out at most once each time that the facts change."""
    if "beliefs" not in facts.derived:
        facts.derived["beliefs"] = Beliefs(facts)
    return facts.derived["beliefs"]


class Beliefs:
    def __init__(self, facts: Facts) -> None:
        self.facts, self.analogies = facts, Analogies(facts)
        sources = (fact for fact in facts.entries.values() if not self._only_takes_back(fact))
        self.plans = Plans(sources, self.supplies, self.search_cost)
        self._supplies: dict[str, list[Need]] = {}
        self._easiest: dict[tuple[str, ...], str | None] = {}

    def _only_takes_back(self, fact: Fact) -> bool:
        """Whether it mines a block that the agent makes and places. A search would find none."""
        if fact.verb != "mine" or not self.facts.about("place", fact.name).works:
            return False
        return any(self.facts.about(verb, fact.name).works for verb in MAKING)

    def layer_of(self, fact: Fact) -> int:
        """Where a deed is done."""
        if fact.verb == "reach" and (layer := layer_number(fact.name)) is not None:
            return layer
        thing = self.facts.things.get(fact.name)
        return thing.layer if thing and fact.verb in (*GATHERING, "reach") else 0

    def needs(self, fact: Fact) -> tuple[Need, ...]:
        """A deed's needs, known or guessed, and the tool for digging down to it."""
        needs = fact.needs if fact.works else self.analogies.needs(fact, self.unit_cost)
        needs = tuple(
            self.analogies.stand_ins(n)
            if n.role == "fuel" or (n.role == "tool" and not fact.refusals)
            else n
            for n in needs
        )
        for layer in range(self.layer_of(fact), 0, -1):
            for dig in self.facts.about("reach", layer_name(layer)).needs:
                covered = any(n.role == "tool" and set(n.names) <= set(dig.names) for n in needs)
                return needs if covered else (*needs, dig)
        return needs

    def supplies(self, fact: Fact) -> list[Need]:
        """What to hold before a deed. A station's need names the items that it is built from."""
        if fact.key not in self._supplies:
            found = []
            for need in self.needs(fact):
                building = (
                    self.facts.about("place", need.names[0]) if need.role == "station" else None
                )
                if building and building.clues and building.works >= fact.works:
                    found += [replace(part, role="station") for part in self.supplies(building)]
                elif need.role != "target":
                    found.append(need)
            self._supplies[fact.key] = found
        return self._supplies[fact.key]

    def easiest(self, names: tuple[str, ...]) -> str | None:
        """Of some names, the one that is easiest to get, if any has a known way."""
        if names not in self._easiest:
            known = (name for name in names if name in self.plans)
            self._easiest[names] = min(known, key=lambda n: self.plans[n].effort, default=None)
        return self._easiest[names]

    def members(self, goal: Goal) -> list[str]:
        """The members of a goal's kind that the agent has heard of."""
        # What a `smelt` goal holds is the product, which the agent has yet to connect with it.
        heard = self.facts.heard() if goal.any_of and goal.verb != "smelt" else ()
        return [name for name in goal.any_of if name in heard]

    def narrowed(self, goal: Goal) -> Goal:
        """A goal about a kind, as one about its easiest member, if any has been heard of."""

        def difficulty(name: str) -> tuple[float, ...]:
            if goal.verb not in ("get", "hold"):
                deeds = [self.facts.about(goal.verb, name, goal.item)]
            elif name in self.plans:
                return (-1, self.plans[name].effort)
            else:
                deeds = [self.facts.about(verb, name) for verb in (*MAKING, "mine")]
                deeds = [deed for deed in deeds if deed.key in self.facts.entries]
            costs = ((len(self.blockers(deed)), self.cost(deed, {})) for deed in deeds)
            return min(costs, default=(math.inf,))

        members = self.members(goal)
        return goal.for_member(min(members, key=difficulty)) if members else goal

    def unit_cost(self, names: tuple[str, ...]) -> float:
        name = self.easiest(names)
        return self.plans[name].unit_cost if name else math.inf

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

    def deeds_for(self, goal: Goal) -> list[Fact]:
        """The deeds that may meet a goal: just one, unless it is an item with no known plan."""
        if goal.verb not in ("get", "hold"):
            return [self.facts.about(goal.verb, goal.name, goal.item)]
        return [self.plans[goal.name].fact] if goal.name in self.plans else self.makers(goal.name)

    def materials(self, blocks: Iterable[str]) -> Counter[str]:
        """The items that placing some blocks takes, as far as there is a plan for them."""
        stock = Counter[str]()
        for block in blocks:
            for need in self.supplies(self.facts.about("place", block)):
                if item := self.easiest(need.names):
                    stock[item] += need.count
        return stock

    def makers(self, name: str) -> list[Fact]:
        """The deeds that may make an item: those heard of or, failing that, any not refuted."""
        deeds = [self.facts.about(verb, name) for verb in MAKING]
        possible = [fact for fact in deeds if not fact.refuted]
        return [fact for fact in possible if fact.key in self.facts.entries] or possible[:1]
