"""Finding the tried actions that are similar to another action.

Two actions are similar if their names are of one kind, as `naming.py` has learned to tell. Failing
that, they are similar if they behave alike: the world accepts their products for the same purpose,
or they mine the same layer.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from voyager_lite.memory.facts import MAKING, Fact, Facts
from voyager_lite.memory.naming import Names

#: Analogies use only this many of the latest facts: per kind of item, and per verb.
_OF_A_KIND, _OF_A_VERB = 8, 150

#: What similar actions have in common: a kind of name, a layer, or a group of products.
Likeness = str | int | Names


@dataclass(frozen=True)
class _Labels:
    """The labels by which the actions that have been tried are looked up."""

    split: Callable[[str], list[str]]

    def __call__(self, fact: Fact) -> Iterator[tuple[str, ...]]:
        if not fact.is_tried:
            return
        name = fact.name or fact.item
        yield from (("named", fact.verb, part) for part in {name, *self.split(name)})
        if fact.verb == "mine":
            yield ("mine",)
        if fact.verb in MAKING and fact.needs:
            yield ("recipe", fact.verb)
        # If a recipe turned out to have one input, all that hinted at it are interchangeable.
        has_one_input = fact.verb in MAKING and fact.works and len(fact.inputs) == 1
        if has_one_input and len(fact.clues) > 1 and fact.origin.source != "analogy":
            yield from (("only input", clue) for clue in fact.clues)


def _choices_in(fact: Fact) -> list[tuple[str, Names]]:
    """The role and the names of each requirement for which the world has listed alternatives."""
    reported = fact.needs if fact.refusals else ()
    return [(need.role, need.names) for need in reported if len(need.names) > 1]


class Similarity:
    def __init__(self, facts: Facts) -> None:
        self._facts, self._naming = facts, facts.naming
        self._tried = facts.index("tried", _Labels(self._naming.split))
        self._similar: dict[str, list[Fact]] = {}
        self._latest_alike: dict[tuple[str, Likeness], list[Fact]] = {}
        #: (role, name) -> the smallest set of alternatives that the world has listed the name in.
        self._listed: dict[tuple[str, str], Names] = {}
        for fact in facts.index("choices", _choices_in).firsts():
            for role, names in _choices_in(fact):
                for name in names:
                    known = self._listed.get((role, name), names)
                    self._listed[role, name] = min(known, names, key=len)

    def recipes(self, verb: str) -> list[Fact]:
        """The latest tried recipes of a verb that have known requirements, oldest first."""
        return list(islice(self._tried.last_first(("recipe", verb)), _OF_A_VERB))[::-1]

    def group(self, role: str, name: str) -> Names:
        """The names known to be interchangeable with `name` in a role, if there are any."""
        if (role, name) in self._listed or role != "input":
            return self._listed.get((role, name), ())
        recipes = self._tried.find(("only input", name))
        return recipes[0].clues if recipes else ()

    def like(self, fact: Fact) -> list[Fact]:
        """The latest tried actions of the same kind or, if there are none, the same behaviour."""
        if not self._facts.by_analogy:
            return []
        if fact.key not in self._similar:
            others = [f for f in self._latest(fact.verb, self._kind(fact)) if f is not fact]
            if not others and (behaviour := self._behaviour(fact)):
                others = [f for f in self._latest(fact.verb, behaviour) if f is not fact]
            self._similar[fact.key] = others
        return self._similar[fact.key]

    def _latest(self, verb: str, likeness: Likeness) -> list[Fact]:
        """The last few tried actions that have a verb and a likeness, oldest first."""
        if (verb, likeness) not in self._latest_alike:
            if isinstance(likeness, str):
                candidates = self._tried.last_first(("named", verb, likeness))
            elif isinstance(likeness, tuple):
                candidates = self._tried.last_first(*(("named", verb, name) for name in likeness))
            else:
                candidates = self._tried.last_first(("mine",))
            likeness_of = self._kind if isinstance(likeness, str) else self._behaviour
            alike = (fact for fact in candidates if likeness_of(fact) == likeness)
            self._latest_alike[verb, likeness] = list(islice(alike, _OF_A_KIND))[::-1]
        return self._latest_alike[verb, likeness]

    def _kind(self, fact: Fact) -> str:
        return self._naming.kind(fact.name or fact.item)

    def _behaviour(self, fact: Fact) -> int | Names:
        """The layer that an action mines, or the items that serve as its product does, if any."""
        if fact.verb == "mine" and (thing := self._facts.things.get(fact.name)):
            return thing.layer
        if fact.verb in MAKING:
            return self.group("tool", fact.name) or self.group("input", fact.name)
        return ()
