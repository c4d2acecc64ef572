"""Facts: what each action requires and yields, as far as observations and events have shown.

Names in the code call an action on a specific target, such as crafting one item, a "deed".
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, cast

from voyager_lite.memory.index import Label, LabelIndex, LabelIndexes
from voyager_lite.memory.naming import Link, Names, Naming
from voyager_lite.memory.structures import VISITING, after_visit
from voyager_lite.records import (
    Event,
    Goal,
    GoalVerb,
    Hint,
    Need,
    Observation,
    Origin,
    Sighting,
    deed_key,
    layer_name,
)

MAKING = ("craft", "smelt")
GATHERING = ("mine", "attack", "use")
#: Moving a tile takes about this many times longer through rock than in the open.
DIGGING = 4


@dataclass(frozen=True)
class Fact:
    """One action, such as crafting an item or mining a block, with the evidence about it."""

    verb: str
    name: str
    #: For a `use` action, the item being used.
    item: str = ""
    needs: tuple[Need, ...] = ()
    #: The inputs that hinted at this recipe. For a `use` with no target yet, the hinted products.
    clues: tuple[str, ...] = ()
    #: The total yield of all `times` successes.
    gained: dict[str, int] = field(default_factory=dict)
    times: int = 0
    refusals: int = 0
    #: The world reported that this action does not exist.
    refuted: bool = False
    origin: Origin = field(default_factory=lambda: Origin("world"))
    #: Attempts since the last success in which its target could not be found or reached.
    misses: int = 0

    @cached_property
    def key(self) -> str:
        return deed_key(self.verb, self.name, self.item)

    @cached_property
    def inputs(self) -> tuple[Need, ...]:
        return tuple(need for need in self.needs if need.role == "input")

    @property
    def works(self) -> bool:
        return self.times > 0 and not self.refuted

    @property
    def is_tried(self) -> bool:
        return bool(self.times or self.refusals or self.refuted)

    def goal(self, count: int = 1) -> Goal:
        """The goal of performing this action."""
        verb = "get" if self.verb in MAKING else cast(GoalVerb, self.verb)
        return Goal(verb, self.name, count, self.item)

    def gives(self, name: str) -> float:
        """The average amount of `name` gained per success."""
        return self.gained.get(name, 0) / max(1, self.times)

    def __str__(self) -> str:
        if self.refuted:
            return f"{self.key}: cannot be done"
        needs = [str(need) for need in self.needs if need.role != "target" or not self.name]
        gives = [f"{self.gives(name):.2g} {name}" for name in self.gained]
        # A refusal names only what was lacking at the time.
        takes = "needs at least" if self.refusals and not self.works else "needs"
        clues = "may give" if self.verb == "use" else "is made with"
        parts = {takes: needs, "gives": gives, clues: () if self.works else self.clues}
        told = [f"{title} {', '.join(names)}" for title, names in parts.items() if names]
        return f"{self.key}: {'; '.join(told if self.works else [*told, 'never yet done'])}"


@dataclass(frozen=True)
class Thing:
    """An item, block, creature or biome that the agent has held or seen."""

    name: str
    #: "block", "creature" or "biome"; empty if the name has only been seen as an item.
    kind: str = ""
    marks: tuple[str, ...] = ()
    #: Whether it has been held in this world.
    held: bool = False
    #: The layer where it is quickest to find, and log2 of the tiles seen there per sighting.
    layer: int = 0
    rarity: int = 0
    #: How many tiles of its layer had been seen when it first turned up.
    found_after: int = 0
    origin: Origin = field(default_factory=lambda: Origin("world"))


def tiles_seen(observation: Observation) -> Counter[int]:
    """The number of tiles seen on each layer."""
    tiles: Counter[int] = Counter()
    for sighting in observation.seen:
        if sighting.kind == "block":
            tiles[sighting.layer] += sighting.count
    return tiles


@dataclass
class Facts:
    #: Facts by `Fact.key`, and things by name. Records are immutable: an update replaces one.
    entries: dict[str, Fact] = field(default_factory=dict)
    things: dict[str, Thing] = field(default_factory=dict)

    def __post_init__(self) -> None:
        #: A cache for values derived from the facts, cleared whenever the facts change.
        self.derived: dict[str, Any] = {}
        #: With this off, as in an ablation, nothing is guessed from names or from similar actions.
        self.by_analogy = True
        self._read: dict[str, tuple[Hint, ...]] = {}
        self._indexes, self._naming = LabelIndexes[Fact](), Naming()

    def index(
        self, name: str, labels_of: Callable[[Fact], Iterable[Label]]
    ) -> LabelIndex[Fact, Label]:
        """The facts by their labels, which must depend on nothing but the fact."""
        if "indexes" not in self.derived:
            self._indexes.update(self.entries.values())
            self.derived["indexes"] = self._indexes
        return self._indexes.get(name, labels_of)

    def about(self, verb: str, name: str, item: str = "") -> Fact:
        """The fact about an action, or an empty fact if nothing is known."""
        return self.entries.get(deed_key(verb, name, item)) or Fact(verb, name, item)

    @property
    def digging(self) -> tuple[Need, ...]:
        """The requirements for digging below the surface; empty until the world reports them."""
        return self.about("reach", layer_name(1)).needs

    @property
    def diggers(self) -> list[str]:
        """The tools that dig, in the order in which the world lists them."""
        return [name for need in self.digging for name in need.names]

    @property
    def naming(self) -> Naming:
        """What the evidence so far says about the parts of names."""
        if "naming" not in self.derived:
            names = {*self.things, *self.index("names", _names_in).counts}
            links = self.index("links", _links_in).counts.copy()
            groups = set(self.index("groups", _groups_in).counts)
            self._naming.update(names, links, groups, ignore=not self.by_analogy)
            self.derived["naming"] = self._naming
        return self.derived["naming"]

    def is_held(self, name: str) -> bool:
        """Whether an item has ever been held in this world."""
        return name in self.things and self.things[name].held

    def heard(self) -> set[str]:
        """Every name that has been held, seen, hinted at or tried."""
        deeds = (fact for fact in self.entries.values() if not fact.refuted)
        told = {name for fact in deeds for name in (fact.name, *fact.clues)}
        return {*self.things, *told} - {""}

    def absorb(self, observation: Observation, events: Iterable[Event], iteration: int) -> None:
        """Update the facts from an attempt's observation and events."""
        origin = Origin("world", iteration)
        self.derived.clear()
        self._see(observation, origin)
        for item, hints in observation.hints.items():
            if self._read.get(item) != hints:
                self._read[item] = hints
                self._hold(item, hints, observation, origin)
        for event in self._teachable(tuple(events), observation):
            self._learn(event, origin)
        if self.by_analogy and not any(observation.hints.values()):
            for verb, product, clue in list(self._namesakes()):
                self._add_clue(self.about(verb, product), clue, Origin("analogy", iteration))
            self.derived.clear()

    def adopt(self, entries: Mapping[str, Fact], things: Mapping[str, Thing]) -> None:
        """Import facts learned in another world. Imported items count as not yet held."""
        self.derived.clear()
        for key, fact in entries.items():
            self.entries[key] = replace(fact, misses=0, origin=Origin("library"))
        for name, thing in things.items():
            self.things[name] = replace(thing, held=False, found_after=0, origin=Origin("library"))
            self._note_scenery(name, thing.kind, thing.marks, Origin("library"))

    def _put(self, fact: Fact, origin: Origin) -> None:
        old = self.entries.get(fact.key)
        if fact != old:
            self.entries[fact.key] = fact if old else replace(fact, origin=origin)

    def _update(self, name: str, origin: Origin, **changes: Any) -> None:
        old = self.things.get(name) or Thing(name, origin=origin)
        if name not in self.things or any(getattr(old, k) != v for k, v in changes.items()):
            self.things[name] = replace(old, **changes)

    def _see(self, observation: Observation, origin: Origin) -> None:
        tiles = tiles_seen(observation)

        def effort(sighting: Sighting) -> float:
            # One lucky find on a layer that is barely explored should not count for much.
            tiles_each = (tiles[sighting.layer] + 500) / sighting.count
            return tiles_each * (DIGGING if sighting.layer else 1)

        easiest = {s.name: s for s in sorted(observation.seen, key=effort, reverse=True)}
        for name, seen in sorted(easiest.items()):
            rarity = max(0, round(math.log2(tiles[seen.layer] / seen.count)))
            old, marks = self.things.get(name), observation.marks.get(name, ())
            if old is None or not old.kind:
                self._update(name, origin, kind=seen.kind, found_after=tiles[seen.layer])
                self._note_scenery(name, seen.kind, marks, origin)
            elif old.layer != seen.layer and not tiles[old.layer]:
                # keep the imported layer until the agent has seen that layer in this world
                continue
            elif old.layer != seen.layer:
                self._update(name, origin, found_after=0)
            elif (old.rarity, old.marks) == (rarity, marks):
                continue
            self._update(name, origin, layer=seen.layer, rarity=rarity, marks=marks)

    def _note_scenery(self, name: str, kind: str, marks: tuple[str, ...], origin: Origin) -> None:
        """Record a candidate action for a new sighting: to mine it, attack it or go in by it."""
        if verb := {"block": "mine", "creature": "attack"}.get(kind):
            self._put(self.about("pass" if "entrance" in marks else verb, name), origin)

    def _hold(
        self, item: str, hints: tuple[Hint, ...], observation: Observation, origin: Origin
    ) -> None:
        self._update(item, origin, held=True, marks=observation.marks.get(item, ()))
        for hint in hints:
            if hint.verb == "use":
                self._add_clue(self.about("use", "", item), hint.product, origin)
                self._note_targets(item, hint.needs, origin)
            else:
                fact = self.about(hint.verb, hint.product)
                self._add_clue(replace(fact, needs=fact.needs or hint.needs), item, origin)

    def _add_clue(self, fact: Fact, clue: str, origin: Origin) -> None:
        self._put(replace(fact, clues=tuple(dict.fromkeys((*fact.clues, clue)))), origin)

    def _note_targets(self, item: str, needs: Iterable[Need], origin: Origin) -> None:
        for target in (name for need in needs if need.role == "target" for name in need.names):
            self._put(self.about("use", target, item), origin)

    def _teachable(self, events: tuple[Event, ...], after: Observation) -> Iterator[Event]:
        """Leave out the events that would mislead a plan for the open world."""
        visited = after.room or any(event.verb in VISITING for event in events)
        for event in events:
            is_seen = event.name in self.things and self.things[event.name].kind
            only_in_rooms = visited and event.verb in GATHERING and not is_seen
            no_room = event.refusal == "refused" and after.free_slots == 0
            if not (only_in_rooms or no_room):
                yield event

    def _learn(self, event: Event, origin: Origin) -> None:
        if event.verb in VISITING and event.name:
            self._put(after_visit(self.about("pass", event.name), event), origin)
        if event.verb == "explore":
            for verb in ("mine", "attack"):
                if sought := self.entries.get(deed_key(verb, event.name)):
                    self._put(replace(sought, misses=sought.misses + 1), origin)
        if event.verb in ("", "say", "die", "explore", "goto", "smash", "take", "test", *VISITING):
            return
        fact = self.about(event.verb, event.name, event.item)
        if not event.refusal:
            gained = Counter(fact.gained)
            gained.update(event.gained)
            # A success reports every requirement, so other believed requirements are dropped.
            # Reaching a layer is the exception: that event reports none.
            needs = tuple(_widened(need, fact.needs) for need in event.needs) or fact.needs
            times = fact.times + event.times
            fact = replace(fact, needs=needs, gained=dict(gained), times=times)
            fact = replace(fact, refuted=False, misses=0)
        elif event.refusal == "missing":
            kept = [old for old in fact.needs if not any(_same(old, new) for new in event.needs)]
            fact = replace(fact, needs=(*kept, *event.needs), refusals=fact.refusals + 1)
            if event.verb == "use":
                self._note_targets(event.item, event.needs, origin)
        elif event.refusal == "unknown_name" or (
            event.refusal == "refused" and event.verb in MAKING
        ):
            fact = replace(fact, refuted=True)
        elif event.verb in GATHERING and fact.key in self.entries:
            fact = replace(fact, misses=fact.misses + 1)
        else:
            return
        self._put(fact, origin)

    def _namesakes(self) -> Iterator[tuple[str, str, str]]:
        """(verb, product, input) guesses: if a_x makes a_y, then b_x may make b_y."""
        parts = self.naming.parts
        held = {name: set(parts(name)) for name in self.things if self.is_held(name)}
        recipes = (fact for fact in self.entries.values() if fact.works and fact.verb in MAKING)
        for fact, need in [(recipe, need) for recipe in recipes for need in recipe.inputs]:
            known = set(parts(need.names[0]))
            if len(known) < 2:
                continue
            for other, others in held.items():
                if len(known - others) == len(others - known) == 1:
                    (old,), (new,) = known - others, others - known
                    swapped = [new if part == old else part for part in parts(fact.name)]
                    if old in parts(fact.name):
                        yield fact.verb, ("_" if "_" in fact.name else "").join(swapped), other


def _reported_needs(fact: Fact) -> list[Names]:
    """The alternatives for each requirement of an action that the world has refused."""
    is_reported = fact.name and fact.refusals and not fact.refuted
    return [need.names for need in fact.needs] if is_reported else []


def _names_in(fact: Fact) -> list[str]:
    needed = [name for names in _reported_needs(fact) for name in names]
    is_a_recipe = fact.verb in MAKING and fact.name and not fact.refuted
    return [fact.name, *needed] if is_a_recipe else needed


def _groups_in(fact: Fact) -> list[Names]:
    return [names for names in _reported_needs(fact) if len(names) > 1]


def _links_in(fact: Fact) -> list[Link]:
    """From a block to each of its drops, or from a recipe's first inputs to its product."""
    if not fact.name or fact.refuted or fact.verb not in ("mine", *MAKING):
        return []
    if fact.verb == "mine":
        return [(fact.name, drop) for drop in fact.gained if drop != fact.name]
    hinted = () if fact.origin.source == "analogy" else fact.clues[:2]
    inputs = hinted or [need.names[0] for need in fact.inputs]
    return [(name, fact.name) for name in inputs if name != fact.name]


def _same(one: Need, other: Need) -> bool:
    """Whether two needs describe the same requirement."""
    only_one = one.role not in ("input", "station")
    return one.role == other.role and (only_one or not set(one.names).isdisjoint(other.names))


def _widened(used: Need, believed: Iterable[Need]) -> Need:
    """Widen a requirement that was just met with the alternatives already known to meet it."""
    others = (name for need in believed if _same(need, used) for name in need.names)
    return replace(used, names=tuple(dict.fromkeys((*others, *used.names))))
