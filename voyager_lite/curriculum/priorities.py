"""The priority of each option, based on what the option may unlock.

Priority starts at the tools that the world has reported missing, and at the pursued goals. It
propagates backward to the actions that make those items, then to the items those actions lack. If
no likely action is known for an item, its priority goes to options whose names share a word with
the item, and failing that to unexplored layers and untried sources.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from voyager_lite.curriculum.options import Option, journeys, option_for
from voyager_lite.memory import Fact, beliefs_of
from voyager_lite.memory.analogy import head
from voyager_lite.memory.facts import GATHERING, MAKING, tiles_seen
from voyager_lite.memory.lessons import tell_of_death
from voyager_lite.parsing.names import words
from voyager_lite.roles import Situation

# Initial priorities, on a scale where an ordinary new item has 1.
_PURSUED, _WEAPON, _DIGGING_TOOL, _OF_THAT_KIND, _OTHER_TOOL = 100.0, 14.0, 12.0, 8.0, 2.0
#: Weapon damage is not observable, so the agent makes this many to be fairly sure of a good one.
_WEAPONS = 2
#: With more than `_A_FEW` pursued goals, general exploration works best, so each goal gets only the
#: small priority `_ONE_OF_MANY`.
_A_FEW, _ONE_OF_MANY = 5, 1.4
# The fraction of priority that is propagated along each kind of link.
_TO_A_NEED, _TO_A_STAND_IN, _TO_A_NAMESAKE = 0.97, 0.7, 0.9
_TO_A_JOURNEY, _TO_A_PROBE, _TO_ANY_SOURCE = 0.4, 0.27, 0.1
#: After this many visits to a layer, another visit has half the priority of the first.
_PATIENCE, _PATIENCE_FOR_A_DIGGER = 0.1, 3
#: An action with a lower chance than this probably requires an item that is still undiscovered.
_DOUBTFUL = 0.3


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
        #: The tools that dig, as the world lists them.
        self.diggers = [name for need in self.beliefs.facts.digging for name in need.names]
        self.open = {fact.key: fact for fact in facts}
        self.by_word: dict[str, list[Fact]] = defaultdict(list)
        #: By item: the blocks, creatures and uses that have given it, perhaps in another world.
        self.sources: dict[str, list[Fact]] = defaultdict(list)
        for fact in facts:
            for name in fact.gained if fact.verb in GATHERING else ():
                self.sources[name].append(fact)
            for word in words(fact.name):
                self.by_word[word].append(fact)
        self.found: dict[str, Utility] = {}
        #: Item -> the highest priority that has been propagated from it so far.
        self.traced: dict[str, float] = {}
        #: A heap of (negated priority, item, its alternatives, the wanted item that it leads to).
        self.queue: list[tuple[float, str, tuple[str, ...], str]] = []
        #: The highest priority of any item with no lead, and the wanted item that it serves.
        self.cold = (0.0, "")

    def want(self, names: tuple[str, ...], worth: float, toward: str) -> None:
        """Queue items, any one of which will do. The world lists the most basic first."""
        for name in () if self.beliefs.easiest(names) else names:
            share = 1 if name == names[0] else _TO_A_STAND_IN
            heapq.heappush(self.queue, (-worth * share, name, names, toward))

    def want_tools(self) -> None:
        """Prioritize missing tools, and digging tools of every tier, as better ones unlock more."""
        refused = [fact for fact in self.open.values() if fact.refusals]
        refused += [option.fact for option in journeys(self.situation)]
        kinds = [head(name) for name in self.diggers[:1]]
        lacking = (need for fact in refused for need in self.beliefs.blockers(fact))
        for tool in (need.names[0] for need in lacking if need.role == "tool"):
            worth = _DIGGING_TOOL if not kinds or head(tool) in kinds else _OTHER_TOOL
            self.want((tool,), worth, tool)
        for fact in (fact for kind in kinds for fact in self.by_word[kind]):
            if fact.verb in MAKING and head(fact.name) in kinds:
                self.want((fact.name,), _OF_THAT_KIND, fact.name)
                # A tool with an imported recipe already has a plan, so `want` skips it. Credit the
                # recipe directly.
                for option in self._options([fact] if fact.works and not self.pursued else []):
                    self._credit(option, _OF_THAT_KIND, option.chance, fact.name)

    def want_weapons(self) -> None:
        """Weapons are recognized only when held, so try items of the best tool's material."""
        facts = self.beliefs.facts
        weapons = {t.name for t in facts.things.values() if t.held and "weapon" in t.marks}
        if len(weapons.difference(self.diggers)) >= _WEAPONS or not facts.by_analogy:
            return
        for make in [words(name)[0] for name in self.diggers if facts.is_held(name)][-1:]:
            alike = (f for f in self.by_word[make] if f.name.startswith(make) and len(f.clues) > 1)
            for option in self._options(fact for fact in alike if fact.verb in MAKING):
                self._credit(option, _WEAPON, option.chance, "a weapon")

    def settle(self) -> dict[str, Utility]:
        self._follow()
        if self.cold[0]:
            self._explore(*self.cold)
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
            self.found[option.fact.key] = Utility(option, worth * share, toward)

    def _trace(self, name: str, group: tuple[str, ...], worth: float, toward: str) -> None:
        makers = self.beliefs.makers(name)
        heard_of = self._options([*makers, *self.sources[name]])
        likely = [option for option in heard_of if option.chance >= _DOUBTFUL]
        # Even an unlikely action is useful to try, because the refusal reports what is missing.
        for option in heard_of:
            self._credit(option, worth, option.chance if likely else _TO_A_PROBE, toward)
        if likely:
            return
        for fact in makers[:1] if name == group[0] and not heard_of else ():
            probe = Option(fact, fact.goal(), 0, "trying it will show what it takes")
            # Probing is most urgent for the wanted item itself, unless a similar item has been
            # made.
            urgency = 0.5 if name != toward else 1 if self.beliefs.analogies.worked(fact) else 2
            self._credit(probe, worth, _TO_A_PROBE * urgency, toward)
        leads = list(self._namesakes(name, group)) if self.beliefs.facts.by_analogy else []
        leads += self._uses(name)
        for option in leads:
            promise = option.chance * self._promise(option.fact, group)
            self._credit(option, worth * _TO_A_NAMESAKE, promise, toward)
        # For a pursued goal, probe a known action for its requirements before exploring.
        if not (leads or (heard_of and toward in self.pursued)) and name == group[0]:
            self.cold = max(self.cold, (worth, toward))

    def _explore(self, worth: float, toward: str) -> None:
        """With no lead to a wanted item, split its priority among layers and untried sources."""
        # Hard-to-find materials, such as those for digging tools, are more likely on deep layers.
        patience = _PATIENCE_FOR_A_DIGGER if toward in self.diggers else _PATIENCE
        seen = self.situation.observation
        layers = min(len(+tiles_seen(seen)) + 1, seen.layers)
        for option in journeys(self.situation):
            depth = (self.beliefs.layer_of(option.fact) + 1) / layers
            share = _TO_A_JOURNEY * depth**2 / (1 + option.tries / patience)
            self._credit(option, worth, share, toward)
        if toward in self.pursued:
            self._follow()  # propagate priority to the tool needed to reach a layer
        surprising = {verb: self._surprises(verb) for verb in GATHERING}
        unworked = (f for f in self.open.values() if f.verb in GATHERING and not f.works)
        for option in self._options(unworked):
            share = _TO_ANY_SOURCE * option.chance * self._promise(option.fact, ())
            share *= 2 * surprising[option.fact.verb]
            self._credit(option, worth, share, toward)

    def _surprises(self, verb: str) -> float:
        """How often actions with this verb have yielded an item named unlike its source."""
        done = [f for f in self.beliefs.facts.entries.values() if f.verb == verb and f.works]
        unlike = sum(any({*words(f.name)}.isdisjoint(words(n)) for n in f.gained) for f in done)
        return (unlike + 1) / (len(done) + 2)

    def _namesakes(self, name: str, group: tuple[str, ...]) -> Iterator[Option]:
        """Likely options that share a word with `name`, ignoring its category word."""
        family = {*group, *(fact.name for fact in self.by_word[head(name)])}
        is_a_kind = sum(head(other) == head(name) for other in family) > 1
        for word in words(name)[:-1] if is_a_kind else words(name):
            for fact in self.by_word[word]:
                refines = fact.name != name and any(word in words(clue) for clue in fact.clues)
                if not fact.works and (refines or fact.verb not in MAKING):
                    yield from (o for o in self._options([fact]) if o.chance >= _DOUBTFUL)

    def _uses(self, name: str) -> Iterator[Option]:
        """`use` options that may yield `name`: hinted, or guessed from a name `TARGET_ITEM`."""
        facts, (target, _, item) = self.beliefs.facts, name.rpartition("_")
        uses = (f for f in self.open.values() if f.verb == "use" and not f.works)
        yield from self._options(f for f in uses if name in facts.about("use", "", f.item).clues)
        guess, thing = facts.about("use", target, item), facts.things.get(target)
        untried = not (guess.times or guess.refusals or guess.refuted)
        heard_of = item in facts.things or any(maker.clues for maker in self.beliefs.makers(item))
        if facts.by_analogy and untried and heard_of and thing and thing.kind:
            yield Option(guess, guess.goal(), 0.9, f"the name of {name} joins the two")

    def _promise(self, fact: Fact, group: tuple[str, ...]) -> float:
        """A weight that favours common sources, and penalizes a kind already tried in vain."""
        facts = self.beliefs.facts
        twins = (facts.about(fact.verb, f"{words(name)[0]}_{head(fact.name)}") for name in group)
        rarity = facts.things[fact.name].rarity if fact.name in facts.things else 0
        return (0.5 if any(twin.works for twin in twins) else 1) / (1 + rarity / 15)
