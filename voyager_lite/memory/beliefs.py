"""Inferences from the facts: the easiest plan for each item, and what each action requires."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from voyager_lite.memory.analogy import Analogies
from voyager_lite.memory.facts import DIGGING, GATHERING, MAKING, Fact, Facts
from voyager_lite.memory.plans import Plans
from voyager_lite.memory.structures import with_spares
from voyager_lite.records import Goal, Need, layer_name, layer_number

#: New tiles that come into view with each step, roughly.
_TILES_A_STEP = 10
_TICKS_A_DEED, _TICKS_A_STRUCTURE = 4, 1000


def beliefs_of(facts: Facts) -> "Beliefs":
    """The beliefs derived from `facts`, cached until the facts change."""
    if "beliefs" not in facts.derived:
        facts.derived["beliefs"] = Beliefs(facts)
    return facts.derived["beliefs"]


class Beliefs:
    def __init__(self, facts: Facts) -> None:
        self.facts, self.analogies = facts, Analogies(facts)
        self.plans = Plans(facts, self.only_takes_back, self.supplies, self.search_cost)
        #: The blocks, creatures and biomes among the things.
        self.scenery = [thing for thing in facts.things.values() if thing.kind]
        self._supplies: dict[str, list[Need]] = {}
        self._materials: dict[str, list[Need]] = {}
        self._easiest: dict[tuple[str, ...], str | None] = {}

    def only_takes_back(self, fact: Fact) -> bool:
        """Whether `fact` mines a block that the agent makes and places, so exploring finds none."""
        if fact.verb != "mine" or not self.facts.about("place", fact.name).works:
            return False
        return any(self.facts.about(verb, fact.name).works for verb in MAKING)

    def layer_of(self, fact: Fact) -> int:
        """The layer on which an action is performed."""
        if fact.verb == "reach" and (layer := layer_number(fact.name)) is not None:
            return layer
        thing = self.facts.things.get(fact.name)
        return thing.layer if thing and fact.verb in (*GATHERING, "reach", "pass") else 0

    def needs(self, fact: Fact) -> tuple[Need, ...]:
        """An action's known or guessed requirements, plus the tool to dig down to its layer."""
        needs = fact.needs if fact.works else self.analogies.needs(fact, self.unit_cost)
        needs = with_spares(fact.needs) if fact.verb == "pass" else needs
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
        """The items to hold before an action. A station is replaced by its building materials."""
        if fact.key not in self._supplies:
            found: list[Need] = []
            for need in self.needs(fact):
                if need.role == "station":
                    found += self._for_station(need, fact.works)
                elif need.role != "target":
                    found.append(need)
            self._supplies[fact.key] = found
        return self._supplies[fact.key]

    def _for_station(self, need: Need, must_work: bool) -> list[Need]:
        """A station's building materials, if it is built from any; otherwise the station itself."""
        building = self.facts.about("place", need.names[0])
        if not building.clues or (must_work and not building.works):
            return [need]
        if building.key not in self._materials:
            parts = self.supplies(building)
            self._materials[building.key] = [replace(part, role="station") for part in parts]
        return self._materials[building.key]

    def easiest(self, names: tuple[str, ...]) -> str | None:
        """The name in `names` that is easiest to get, or None if none of them has a plan."""
        if names not in self._easiest:
            known = (name for name in names if name in self.plans)
            self._easiest[names] = min(known, key=lambda n: self.plans[n].effort, default=None)
        return self._easiest[names]

    def members(self, goal: Goal) -> list[str]:
        """For a goal that names a category, the members that the agent has heard of."""
        # A `smelt` goal lists products, and the agent may not yet know which input gives which.
        heard = self.facts.heard() if goal.any_of and goal.verb != "smelt" else ()
        return [name for name in goal.any_of if name in heard]

    def narrowed(self, goal: Goal) -> Goal:
        """Narrow a category goal to its easiest member, if the agent has heard of any member."""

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
        """The items that an action requires and that the agent has no plan to get."""
        return [need for need in self.supplies(fact) if not self.easiest(need.names)]

    def search_cost(self, fact: Fact) -> float:
        """Estimated ticks to find an action's target, if it has one, and perform the action."""
        if fact.verb == "pass":
            return _TICKS_A_STRUCTURE
        thing = self.facts.things.get(fact.name) if fact.verb in GATHERING else None
        if thing is None:
            return _TICKS_A_DEED if fact.verb in GATHERING else 1
        return _TICKS_A_DEED + 2**thing.rarity / _TILES_A_STEP * (DIGGING if thing.layer else 1)

    def cost(self, fact: Fact, inventory: dict[str, int]) -> float:
        """Estimated ticks to perform an action once, including gathering what `inventory` lacks."""
        ticks = self.search_cost(fact)
        for need in self.supplies(fact):
            short = need.count - sum(inventory.get(name, 0) for name in need.names)
            ticks += short * self.unit_cost(need.names) if short > 0 else 0
        return ticks

    def deeds_for(self, goal: Goal) -> list[Fact]:
        """The actions that may achieve a goal. Only an item with no plan can have several."""
        if goal.verb not in ("get", "hold"):
            return [self.facts.about(goal.verb, goal.name, goal.item)]
        return [self.plans[goal.name].fact] if goal.name in self.plans else self.makers(goal.name)

    def materials(self, blocks: Iterable[str]) -> Counter[str]:
        """The items required to place `blocks`, leaving out items that have no plan."""
        stock = Counter[str]()
        for block in blocks:
            for need in self.supplies(self.facts.about("place", block)):
                if item := self.easiest(need.names):
                    stock[item] += need.count
        return stock

    def makers(self, name: str) -> list[Fact]:
        """The unrefuted recipes for an item that the agent has heard of, or else one guess."""
        deeds = [self.facts.about(verb, name) for verb in MAKING]
        possible = [fact for fact in deeds if not fact.refuted]
        return [fact for fact in possible if fact.key in self.facts.entries] or possible[:1]
