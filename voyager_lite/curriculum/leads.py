"""Leads to an item with no known recipe: the options that its name or a hint points to."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import permutations

from voyager_lite.curriculum.options import Option, option_for
from voyager_lite.memory import Fact, beliefs_of
from voyager_lite.memory.facts import MAKING
from voyager_lite.roles import Situation

#: An action with a lower chance than this probably requires an item that is still undiscovered.
DOUBTFUL = 0.3


class Leads:
    def __init__(self, situation: Situation, facts: list[Fact]) -> None:
        """`facts` are the actions that the agent may still learn something from."""
        self._situation, self._beliefs = situation, beliefs_of(situation.knowledge.facts)
        self._naming = self._beliefs.facts.naming
        self._facts = facts

    @cached_property
    def _untried_uses(self) -> list[Fact]:
        return [fact for fact in self._facts if fact.verb == "use" and not fact.works]

    @cached_property
    def _by_part(self) -> dict[str, list[Fact]]:
        by_part = defaultdict(list)
        for fact in self._facts:
            for part in self._naming.parts(fact.name):
                by_part[part].append(fact)
        return by_part

    def to(self, name: str, group: tuple[str, ...]) -> list[Option]:
        """The leads to an item, which is one of the alternatives in `group`."""
        return [*self._namesakes(name, group), *self._uses(name)]

    def promise(self, fact: Fact, group: tuple[str, ...]) -> float:
        """A weight that favours common sources, and penalizes a kind already tried in vain."""
        facts, naming = self._beliefs.facts, self._naming
        varieties = {part for name in group for part in naming.variety(name) or [name]}
        is_in_vain = any(
            varieties.intersection(naming.variety(twin.name))
            for twin in self._beliefs.analogies.worked(fact)
            if naming.kind(twin.name) == naming.kind(fact.name)
        )
        rarity = facts.things[fact.name].rarity if fact.name in facts.things else 0
        return (0.5 if is_in_vain else 1) / (1 + rarity / 15)

    def _options(self, facts: Iterable[Fact]) -> Iterator[Option]:
        return filter(None, (option_for(fact, self._situation) for fact in facts))

    def _namesakes(self, name: str, group: tuple[str, ...]) -> Iterator[Option]:
        """Likely options that share a part with `name`, other than a kind that it has many of."""
        if not self._beliefs.facts.by_analogy:
            return
        naming, kind = self._naming, self._naming.kind(name)
        family = {*group, *(fact.name for fact in self._by_part[kind])}
        is_a_kind = sum(naming.kind(other) == kind for other in family) > 1
        parts = naming.variety(name) if is_a_kind else naming.parts(name)
        for part in parts:
            for fact in self._by_part[part]:
                refines = fact.name != name and any(part in naming.parts(c) for c in fact.clues)
                if not fact.works and (refines or fact.verb not in MAKING):
                    yield from (o for o in self._options([fact]) if o.chance >= DOUBTFUL)

    def _uses(self, name: str) -> Iterator[Option]:
        """`use` options that may yield `name`: hinted, or guessed from a name that joins two."""
        facts = self._beliefs.facts
        hinted = (f for f in self._untried_uses if name in facts.about("use", "", f.item).clues)
        yield from self._options(hinted)
        for target, item in permutations(self._naming.parts(name), 2):
            guess, thing = facts.about("use", target, item), facts.things.get(target)
            heard_of = facts.is_held(item) or any(m.clues for m in self._beliefs.makers(item))
            if not guess.is_tried and heard_of and thing and thing.kind:
                yield Option(guess, guess.goal(), 0.9, f"the name of {name} joins the two")
