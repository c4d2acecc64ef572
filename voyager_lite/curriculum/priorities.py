"""The priority of each option, based on what the option may unlock.

Priority starts at the tools that the world has reported missing, and at the pursued goals. It
propagates backward to the actions that make those items, then to the items those actions lack. If
no likely action is known for an item, its priority goes to options whose names share a part with
the item, and failing that to finding out its recipe, to unexplored layers and to untried sources.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from voyager_lite.curriculum.leads import DOUBTFUL, Leads
from voyager_lite.curriculum.options import Option, journeys, option_for, survey_for, unseen_layers
from voyager_lite.memory import Fact, backoff, beliefs_of
from voyager_lite.memory.facts import GATHERING, MAKING
from voyager_lite.memory.lessons import tell_of_death
from voyager_lite.records import deed_key
from voyager_lite.roles import Situation

# Initial priorities, on a scale where an ordinary new item has 1.
_PURSUED, _WEAPON, _DIGGING_TOOL, _OF_THAT_KIND, _OTHER_TOOL = 100.0, 14.0, 12.0, 8.0, 2.0
#: Weapon damage is not observable, so the agent makes this many to be fairly sure of a good one.
_WEAPONS = 2
#: The priority of an item that has the inputs of a tool, when names give no further evidence.
_PERHAPS_A_WEAPON = 2.0
#: With more than `_A_FEW` pursued goals, general exploration works best, so each goal gets only the
#: small priority `_ONE_OF_MANY`.
_A_FEW, _ONE_OF_MANY = 5, 1.4
#: A failed option with at least this priority is retried sooner.
_URGENT = 15.0
# The fraction of priority that is propagated along each kind of link.
_TO_A_NEED, _TO_A_STAND_IN, _TO_A_NAMESAKE = 0.97, 0.7, 0.9
_TO_A_JOURNEY, _TO_ANY_SOURCE, _TO_A_LOCKED_SOURCE, _TO_A_LESSER_TOOL = 0.4, 0.1, 0.3, 0.6
# A probe tries a recipe in order to be told what it takes.
_TO_A_PROBE, _TO_A_BLIND_PROBE, _TO_A_PROBE_OF_A_PART = 0.27, 0.38, 0.7
#: After this many visits to a layer, another visit has half the priority of the first.
_PATIENCE = 3


@dataclass(frozen=True)
class Utility:
    option: Option
    #: The priority, already multiplied by the option's chance.
    value: float
    #: The wanted item that the option may lead to.
    toward: str


def utilities(
    situation: Situation, facts: list[Fact], pursued: Iterable[str]
) -> dict[str, Utility]:
    """The feasible options among `facts` that may lead to a wanted item, by fact key."""
    flow = _Flow(situation, facts, tuple(pursued))
    for name in flow.pursued:
        flow.want((name,), _PURSUED if len(flow.pursued) <= _A_FEW else _ONE_OF_MANY, name)
    flow.want_tools()
    if not flow.pursued and tell_of_death(situation.knowledge.lessons):
        flow.want_weapons()
    return flow.settle()


class _Flow:
    def __init__(self, situation: Situation, facts: list[Fact], pursued: tuple[str, ...]) -> None:
        self.pursued = pursued
        self.situation, self.beliefs = situation, beliefs_of(situation.knowledge.facts)
        self.diggers, self.naming = self.beliefs.facts.diggers, self.beliefs.facts.naming
        self.unseen_layers = unseen_layers(situation)
        self.open = {fact.key: fact for fact in facts}
        self.leads = Leads(situation, facts)
        #: By item: the blocks, creatures and uses that have given it, perhaps in another world.
        self.sources: dict[str, list[Fact]] = defaultdict(list)
        for fact in facts:
            if fact.verb in GATHERING:
                for name in fact.gained:
                    self.sources[name].append(fact)
        self.found: dict[str, Utility] = {}
        #: Item -> the highest priority that has been propagated from it so far.
        self.traced: dict[str, float] = {}
        #: A heap of (negated priority, item, its alternatives, the wanted item that it leads to).
        self.queue: list[tuple[float, str, tuple[str, ...], str]] = []
        #: Each item with no lead: (its priority, the wanted item that it serves, its name).
        self.cold: list[tuple[float, str, str]] = []

    def want(self, names: tuple[str, ...], worth: float, toward: str) -> None:
        """Queue items, any one of which will do. The world lists the most basic first."""
        if self.beliefs.easiest(names):
            return
        for name in names:
            share = 1 if name == names[0] else _TO_A_STAND_IN
            heapq.heappush(self.queue, (-worth * share, name, names, toward))

    def want_tools(self) -> None:
        """Prioritize missing tools, and digging tools of every tier, as better ones unlock more."""
        refused = [fact for fact in self.open.values() if fact.refusals]
        refused += [option.fact for option in journeys(self.situation)]
        lacking = (need for fact in refused for need in self.beliefs.blockers(fact))
        for tool in (need.names[0] for need in lacking if need.role == "tool"):
            digs = tool in self.diggers or not self.diggers
            self.want((tool,), _DIGGING_TOOL if digs else _OTHER_TOOL, tool)
        for key in (deed_key(verb, name) for name in self.diggers for verb in MAKING):
            if (fact := self.open.get(key)) and not self._is_outclassed(fact.name, refused):
                self.want((fact.name,), _OF_THAT_KIND, fact.name)
                # A tool with an imported recipe already has a plan, so `want` skips it. Credit the
                # recipe directly.
                if fact.works and not self.pursued and (option := option_for(fact, self.situation)):
                    self._credit(option, _OF_THAT_KIND, option.chance, fact.name)

    def _is_outclassed(self, tool: str, refused: list[Fact]) -> bool:
        """Whether the world has left a digging tool out of a list that has an earlier one."""
        earlier = self.diggers[: self.diggers.index(tool)]
        lists = (need.names for fact in refused for need in fact.needs if need.role == "tool")
        return any(tool not in names and names[0] in earlier for names in lists)

    def want_weapons(self) -> None:
        """Weapons are recognized only when held, so try items of the best tool's material."""
        facts = self.beliefs.facts
        weapons = {t.name for t in facts.things.values() if t.held and "weapon" in t.marks}
        if len(weapons.difference(self.diggers)) >= _WEAPONS or not facts.by_analogy:
            return
        for tool in [name for name in self.diggers if facts.is_held(name)][-1:]:
            inputs = [set(need.names) for need in facts.about("craft", tool).inputs]
            recipes = (fact for fact in self.open.values() if fact.verb in MAKING)
            alike = [f for f in recipes if inputs and all(each & set(f.clues) for each in inputs)]
            variety = set(self.naming.variety(tool))
            for option in self._options(alike):
                if not variety:
                    self._credit(option, _PERHAPS_A_WEAPON, option.chance, "a weapon")
                elif variety.intersection(self.naming.parts(option.fact.name)):
                    self._credit(option, _WEAPON, option.chance, "a weapon")

    def settle(self) -> dict[str, Utility]:
        self._follow()
        if self.cold:
            self._explore(*max(self.cold)[:2])
            self._survey()
        return self.found

    def _follow(self) -> None:
        while self.queue:
            loss, name, group, toward = heapq.heappop(self.queue)
            if self.traced.get(name, 0) < -loss:
                self.traced[name] = -loss
                self._trace(name, group, -loss, toward)

    def _options(self, facts: Iterable[Fact]) -> list[Option]:
        found = (option_for(fact, self.situation) for fact in facts if fact.key in self.open)
        return [option for option in found if option]

    def _credit(self, option: Option, worth: float, share: float, toward: str) -> None:
        """Credit an option with its share of priority or, if infeasible, credit what it lacks."""
        blockers = self.beliefs.blockers(option.fact)
        for need in blockers:
            humblest = need.names[:1] if need.role == "tool" else need.names
            self.want(humblest, worth * _TO_A_NEED, toward)
        known = self.found.get(option.fact.key)
        if not blockers and (known is None or known.value < worth * share):
            if option.cooldown and worth >= _URGENT:
                option = replace(option, cooldown=backoff.URGENT)
            self.found[option.fact.key] = Utility(option, worth * share, toward)

    def _trace(self, name: str, group: tuple[str, ...], worth: float, toward: str) -> None:
        makers = self.beliefs.makers(name)
        heard_of = self._options([*makers, *self.sources[name]])
        likely = [option for option in heard_of if option.chance >= DOUBTFUL]
        if likely:
            for option in heard_of:
                self._credit(option, worth, option.chance, toward)
            return
        leads = self.leads.to(name, group)
        for option in leads:
            promise = option.chance * self.leads.promise(option.fact, group)
            self._credit(option, worth * _TO_A_NAMESAKE, promise, toward)
        # Even an unlikely action is useful to try, because the refusal reports what is missing.
        # That is the only way forward if no name is going to give a lead.
        is_stuck = toward in self.pursued and not self.unseen_layers
        is_blind = not leads and (is_stuck or not self.naming.is_informative)
        for option in heard_of:
            self._credit(option, worth, _TO_A_BLIND_PROBE if is_blind else _TO_A_PROBE, toward)
        if makers and name == group[0] and not heard_of:
            fact = makers[0]
            # Probing is most urgent for the wanted item itself, unless a similar item has been
            # made.
            urgency = 0.5 if name != toward else 1 if self.beliefs.analogies.worked(fact) else 2
            share = max(_TO_A_PROBE * urgency, _TO_A_BLIND_PROBE if is_blind else 0)
            self._credit(_probe(fact), worth, share, toward)
        if is_stuck and not (leads or makers):
            self._follow_parts(name, worth, toward)
        # For a pursued goal, probe a known action for its requirements before exploring.
        if not (leads or (heard_of and toward in self.pursued)) and name == group[0]:
            self.cold.append((worth, toward, name))

    def _follow_parts(self, name: str, worth: float, toward: str) -> None:
        """A part of a name may itself name an item, whose use gives the whole."""
        for part in self.naming.parts(name):
            recipe = self.beliefs.facts.about("craft", part)
            if recipe.refuted or part in self.beliefs.facts.things:
                continue
            if recipe.needs or recipe.clues:
                self.want((part,), worth * _TO_A_NAMESAKE, toward)
            else:
                self._credit(_probe(recipe), worth, _TO_A_PROBE_OF_A_PART, toward)

    def _explore(self, worth: float, toward: str) -> None:
        """With no lead to a wanted item, split its priority among layers and untried sources."""
        # Hard-to-find materials, such as those for digging tools, are more likely on deep layers.
        is_deep = toward in self.diggers
        layers = self.situation.observation.layers - max(0, self.unseen_layers - 1)
        kinds = Counter(thing.layer for thing in self.beliefs.scenery)
        for option in journeys(self.situation, persist=is_deep or toward in self.pursued):
            layer = self.beliefs.layer_of(option.fact)
            if is_deep or option.chance == 1:
                promise = ((layer + 1) / layers) ** 2
            else:  # a layer that has shown more variety probably hides more
                promise = option.chance * kinds[layer] / max(kinds.values())
            share = _TO_A_JOURNEY * promise / (1 + option.tries / _PATIENCE)
            self._credit(option, worth, share, toward)
        unworked = (f for f in self.open.values() if f.verb in GATHERING and not f.works)
        for option in self._options(unworked):
            share = _TO_ANY_SOURCE * option.chance * self.leads.promise(option.fact, ())
            is_locked = self.beliefs.blockers(option.fact) and option.fact.refusals
            self._credit(option, worth * _TO_A_LOCKED_SOURCE if is_locked else worth, share, toward)
        if toward in self.pursued:
            if is_deep:
                self._want_lesser_tools(worth, toward)
            self._follow()  # propagate priority to the tools that those layers and sources need

    def _want_lesser_tools(self, worth: float, toward: str) -> None:
        """A long search underground goes better with the best digging tool that can be made now."""
        for tool in self.diggers[: self.diggers.index(toward)]:
            recipes = self._options(self.beliefs.makers(tool))
            if any(option.chance >= DOUBTFUL for option in recipes):
                self.want((tool,), worth * _TO_A_LESSER_TOOL, toward)

    def _survey(self) -> None:
        """Credit a survey for the most wanted of the items that no recipe makes."""
        for worth, toward, name in sorted(self.cold, reverse=True):
            if option := survey_for(name, self.situation):
                depth = (self.beliefs.layer_of(option.fact) + 1) / self.situation.observation.layers
                share = option.chance * (depth if toward in self.diggers else 1)
                self._credit(option, worth, share, toward)
                return


def _probe(fact: Fact) -> Option:
    return Option(fact, fact.goal(), 0, "trying it will show what it takes")
