"""What each option is worth, for what it may unlock.

Worth starts at the tools that the world has asked for, and at any goal that is being pursued. It
flows back to whatever makes them, then to what that lacks. Where the trail goes cold, it flows to
options whose names share a word with what is wanted, and to journeys.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from voyager_lite.curriculum.options import Option
from voyager_lite.memory import Beliefs, Fact
from voyager_lite.memory.analogy import head
from voyager_lite.memory.facts import MAKING
from voyager_lite.names import words

#: An ordinary new item is worth 1.
PURSUED, _ASKED_FOR, _OF_THAT_KIND = 100.0, 12.0, 8.0
# The share of worth that is passed on along each kind of link.
_TO_A_NEED, _TO_A_NAMESAKE, _TO_A_PROBE, _TO_A_JOURNEY = 0.97, 0.8, 0.15, 0.3
#: A deed less likely than this probably takes something that has not been found yet.
_DOUBTFUL = 0.4


@dataclass(frozen=True)
class Worth:
    option: Option
    #: Already weighed by the option's chance.
    value: float
    #: The wanted thing that it may lead to.
    toward: str


def worths(
    beliefs: Beliefs, options: list[Option], pursued: Iterable[str] = (), tools: bool = True
) -> dict[str, Worth]:
    """By fact key: the options that may lead to something wanted."""
    flow = _Flow(beliefs, options)
    for name in pursued:
        flow.want([name], PURSUED, name)
    if tools:
        flow.want_tools()
    return flow.settle()


class _Flow:
    def __init__(self, beliefs: Beliefs, options: list[Option]) -> None:
        self.beliefs, self.options = beliefs, {option.fact.key: option for option in options}
        self.by_word: dict[str, list[Option]] = defaultdict(list)
        for option in options:
            for word in words(option.fact.name):
                self.by_word[word].append(option)
        self.journeys = [option for option in options if option.fact.verb == "reach"]
        self.found: dict[str, Worth] = {}
        #: (minus the worth, names of which any would do, what it is all for)
        self.queue: list[tuple[float, tuple[str, ...], str]] = []

    def want(self, names: Iterable[str], worth: float, toward: str) -> None:
        heapq.heappush(self.queue, (-worth, tuple(names), toward))

    def want_tools(self) -> None:
        """A kind of tool that digs is worth having in every make: better ones open more."""
        facts = self.beliefs.facts
        refused = [fact for fact in facts.entries.values() if fact.refusals]
        digging = {n.names[0] for fact in refused if fact.verb == "reach" for n in fact.needs}
        for fact in refused:
            for need in self.beliefs.blockers(fact) if fact.key in self.options else ():
                if need.role == "tool":
                    digs = not digging or head(need.names[0]) in map(head, digging)
                    self.want(need.names, _ASKED_FOR if digs else 2, need.names[0])
        for kind in sorted(set(map(head, digging))):
            for option in self.by_word[kind]:
                if option.fact.verb in MAKING and head(option.fact.name) == kind:
                    self.want([option.fact.name], _OF_THAT_KIND, option.fact.name)

    def settle(self) -> dict[str, Worth]:
        done = set()
        while self.queue:
            loss, names, toward = heapq.heappop(self.queue)
            if names not in done and not self.beliefs.easiest(names):
                done.add(names)
                self._trace(names, -loss, toward)
        return self.found

    def _credit(self, option: Option, worth: float, chance: float, toward: str) -> None:
        """Give an option its share or, if it is out of reach, pass the worth to what it lacks."""
        blockers = self.beliefs.blockers(option.fact)
        for need in blockers:
            self.want(need.names, worth * _TO_A_NEED, toward)
        known = self.found.get(option.fact.key)
        if not blockers and (known is None or known.value < worth * chance):
            self.found[option.fact.key] = Worth(option, worth * chance, toward)

    def _trace(self, names: tuple[str, ...], worth: float, toward: str) -> None:
        makers = [fact for name in names for fact in self.beliefs.makers(name)]
        heard_of = [self.options[fact.key] for fact in makers if fact.key in self.options]
        likely = [option for option in heard_of if option.chance >= _DOUBTFUL]
        for option in likely:
            self._credit(option, worth, option.chance, toward)
        if likely:
            return
        # Trying it anyway makes the world say what it lacks. For an end in itself that is not
        # even hinted at, that is the place to start.
        for option in heard_of:
            self._credit(option, worth, _TO_A_PROBE, toward)
        for fact in () if heard_of else makers[:1]:
            probe = Option(fact, fact.goal(), 0, "trying it will show what it takes")
            self._credit(probe, worth, _TO_A_PROBE * (3 if toward in names else 1), toward)
        leads = [lead for name in names for lead in self._namesakes(name, names)]
        for option, promise in leads:
            self._credit(option, worth * _TO_A_NAMESAKE, promise, toward)
        for option in () if leads else self.journeys:
            # What is hard to come by is likelier to lie deep.
            depth = (self.beliefs.layer_of(option.fact) + 1) / len(self.journeys)
            why = f"{option.why}, and nothing seen so far leads to {names[0]}"
            share = _TO_A_JOURNEY * option.chance * depth**2
            self._credit(replace(option, why=why), worth, share, toward)

    def _namesakes(self, name: str, wanted: tuple[str, ...]) -> Iterator[tuple[Option, float]]:
        """Options that share a word with a name, other than its kind, and how promising each is."""
        for word in words(name)[: -1 if self._is_a_kind(head(name), wanted) else None]:
            for option in self.by_word[word]:
                fact = option.fact
                refines = any(word in words(clue) for clue in fact.clues)
                leads_on = fact.verb not in MAKING or (refines and fact.name not in wanted)
                if leads_on and option.chance >= _DOUBTFUL and not fact.works:
                    yield option, option.chance * self._promise(fact, wanted)

    def _promise(self, fact: Fact, wanted: tuple[str, ...]) -> float:
        """Common things come first, and a kind that has been followed up in vain comes last."""
        facts = self.beliefs.facts
        twins = (facts.about(fact.verb, f"{words(name)[0]}_{head(fact.name)}") for name in wanted)
        rarity = facts.things[fact.name].rarity if fact.verb in ("mine", "attack") else 0
        return (0.5 if any(twin.works for twin in twins) else 1) / (1 + rarity / 10)

    def _is_a_kind(self, word: str, wanted: tuple[str, ...]) -> bool:
        names = {*wanted, *(option.fact.name for option in self.by_word[word])}
        return sum(head(name) == word for name in names) > 1
