"""The tech tree: what each item depends on, as far as the agent knew after each iteration.

A need often has several alternatives, and an item several sources. An item that has been held
depends on exactly what was used to get it the first time. An item that is only hinted at depends
only on the needs that have no alternative in the agent's facts.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import networkx as nx

from voyager_lite.memory import Fact
from voyager_lite.memory.facts import MAKING
from voyager_lite.records import Event
from voyager_lite.store import Journal
from voyager_lite.store.codec import decode


def history(journal: Journal) -> Iterator[tuple[int, str, dict[str, Any] | None]]:
    """Each change to a node of the tree, as (iteration, name, node). None removes the node."""
    tree = _Tree(journal.items(), _first_gains(journal))
    changes: list[tuple[int, str, str | None]] = journal.history("facts")
    facts_at = {when: list(rows) for when, rows in groupby(changes, key=lambda row: row[0])}
    held_at = defaultdict(list)
    for item, when in tree.held.items():
        held_at[when].append(item)
    for when in sorted(facts_at.keys() | held_at.keys()):
        touched = list(held_at[when])
        for _, key, text in facts_at.get(when, ()):
            touched += tree.learn(key, decode(Fact, text) if text else None)
        yield from ((when, name, node) for name, node in tree.update(touched, when))


def _first_gains(journal: Journal) -> dict[str, Event]:
    """The event that first gave each item, in the order in which they happened."""
    gains: dict[str, Event] = {}
    for when in sorted(set(journal.items().values())):
        (entry,) = journal.entries(when, when)
        for event in entry.attempt.outcome.events:
            for item in event.gained:
                if item in entry.first_held:
                    gains.setdefault(item, event)
    return gains


def _products(fact: Fact | None) -> list[str]:
    if fact is None:
        return []
    return [fact.name] if fact.verb in MAKING and not fact.refuted else list(fact.gained)


class _Tree:
    def __init__(self, held: dict[str, int], first_gains: dict[str, Event]) -> None:
        self.held, self._first_gains = held, first_gains
        self._order = {item: rank for rank, item in enumerate(first_gains)}
        self._facts: dict[str, Fact | None] = {}
        #: For each product, the facts that give it, by key.
        self._sources: defaultdict[str, dict[str, Fact]] = defaultdict(dict)
        self._edges: nx.DiGraph[str] = nx.DiGraph()

    def learn(self, key: str, fact: Fact | None) -> list[str]:
        """Record a changed fact, and return the products that it affects."""
        before, self._facts[key] = _products(self._facts.get(key)), fact
        for name in set(before) - set(_products(fact)):
            del self._sources[name][key]
        for name in _products(fact):
            assert fact is not None
            self._sources[name][key] = fact
        return before + _products(fact)

    def update(self, names: list[str], when: int) -> Iterator[tuple[str, dict[str, Any] | None]]:
        """Recompute some nodes. An edge that would make a cycle is left out."""
        names = sorted(set(names), key=lambda name: (self._order.get(name, len(self._order)), name))
        self._edges.add_nodes_from(names)
        self._edges.remove_edges_from(list(self._edges.in_edges(names)))
        for name in names:
            facts = list(self._sources[name].values())
            is_held = self.held.get(name, when + 1) <= when
            if not (facts or is_held):
                yield name, None
                continue
            for need in self._needs(name, facts, is_held):
                if need not in self._edges or not nx.has_path(self._edges, name, need):
                    self._edges.add_edge(need, name)
            is_proven = is_held or any(fact.works for fact in facts)
            node = {
                "needs": list(self._edges.predecessors(name)),
                "clues": [] if is_proven else [clue for fact in facts for clue in fact.clues],
                "proven": is_proven,
                "held": self.held[name] if is_held else None,
                "facts": [{"text": str(fact), "works": fact.works} for fact in facts],
            }
            yield name, node

    def _needs(self, name: str, facts: list[Fact], is_held: bool) -> list[str]:
        if is_held and (event := self._first_gains.get(name)):
            return [each for need in event.needs if need.role != "target" for each in need.names]
        # With several sources, only the needs that all of them share are required.
        required = [_without_alternative(fact) for fact in facts]
        return [need for need in next(iter(required), []) if all(need in r for r in required)]


def _without_alternative(fact: Fact) -> list[str]:
    return [need.names[0] for need in fact.needs if need.role != "target" and len(need.names) == 1]
