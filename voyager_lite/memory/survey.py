"""Where to look for an item that no recipe makes and no known source gives.

A survey samples several blocks and creatures of one layer in turn, until one drops the item.
"""

from collections import defaultdict
from dataclasses import dataclass

from voyager_lite.memory.beliefs import Beliefs
from voyager_lite.memory.facts import MAKING, Fact

#: A survey takes on sources until their estimated ticks add up to this.
_TICKS = 1300
#: Each source is sampled as often as fits in `_TICKS_A_SOURCE`, but `_MOST_SAMPLES` times at most.
_TICKS_A_SOURCE, _MOST_SAMPLES = 150, 6
#: The prior that a source has a second, random drop, and the chance that one sample misses it.
_HAS_A_RANDOM_DROP, _MISSED = 0.3, 0.7
#: Sources with a lower chance of a new drop than this are left out.
_LEAST_CHANCE = 0.025
_HOSTILE = 0.5


@dataclass(frozen=True)
class Sample:
    fact: Fact
    count: int
    #: The probability that it drops something new.
    chance: float
    ticks: float


def plan_survey(item: str, beliefs: Beliefs) -> list[Sample]:
    """The most promising survey, best source first. Empty while a recipe might make the item."""
    if item in beliefs.plans or beliefs.makers(item):
        return []
    by_layer: dict[int, list[Sample]] = defaultdict(list)
    for fact in beliefs.facts.entries.values():
        if _can_be_sampled(fact, beliefs):
            sample = _sample(fact, beliefs)
            if sample.chance >= _LEAST_CHANCE:
                by_layer[beliefs.layer_of(fact)].append(sample)
    # What the next digging tool is made of is more likely to lie deep.
    is_deep = item in _digging_materials(beliefs)
    surveys = {layer: _best_within_budget(samples) for layer, samples in by_layer.items()}

    def promise(layer: int) -> float:
        return expected_finds(surveys[layer]) * ((layer + 0.5) ** 2 if is_deep else 1)

    return surveys[max(surveys, key=promise)] if surveys else []


def expected_finds(survey: list[Sample]) -> float:
    """How many of its sources are expected to drop something new."""
    return sum(sample.chance for sample in survey)


def _can_be_sampled(fact: Fact, beliefs: Beliefs) -> bool:
    if fact.verb not in ("mine", "attack") or fact.refuted or fact.name not in beliefs.facts.things:
        return False
    return not (beliefs.only_takes_back(fact) or beliefs.blockers(fact))


def _sample(fact: Fact, beliefs: Beliefs) -> Sample:
    each = beliefs.search_cost(fact)
    count = max(1, min(_MOST_SAMPLES, int(_TICKS_A_SOURCE / each)))
    if fact.works:
        prior = _HAS_A_RANDOM_DROP if fact.gained else 1
        chance = prior * _MISSED**fact.times * (1 - _MISSED**count)
    else:
        chance = beliefs.analogies.chance(fact)
    if "hostile" in beliefs.facts.things[fact.name].marks:
        chance *= _HOSTILE
    return Sample(fact, count, chance / (1 + fact.misses), count * each)


def _best_within_budget(samples: list[Sample]) -> list[Sample]:
    chosen, ticks = [], 0.0
    for sample in sorted(
        samples, key=lambda s: s.chance / (s.ticks + _TICKS_A_SOURCE), reverse=True
    ):
        if ticks < _TICKS:
            chosen.append(sample)
            ticks += sample.ticks
    return chosen


def _digging_materials(beliefs: Beliefs) -> list[str]:
    """The digging tools that have no plan, and all that they are known to be made of."""
    found = [name for name in beliefs.facts.diggers if name not in beliefs.plans]
    for name in found:
        recipes = (beliefs.facts.about(verb, name) for verb in MAKING)
        inputs = (need.names[0] for recipe in recipes for need in recipe.inputs)
        found += [each for each in inputs if each not in found]
    return found
