"""The automatic curriculum, and its random ablation."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from voyager_lite.curriculum.options import Option, open_facts, options, rest_left
from voyager_lite.curriculum.priorities import Utility, utilities
from voyager_lite.memory import beliefs_of
from voyager_lite.memory.facts import MAKING
from voyager_lite.records import Task
from voyager_lite.roles import Situation
from voyager_lite.settings import Weight

#: What a success is worth by itself. A new raw material also opens recipes; a journey, nothing yet.
_WORTH = {"mine": 1.0, "attack": 0.95, "reach": 0.45}
#: A layer that has never been seen is worth this, once the agent has tried its hand at anything.
_NEW_LAYER, _NEW_LAYER_AT_FIRST = 1.3, 0.75
#: A task that takes this many ticks is half as attractive as one that takes none. Where
#: the deed is known to work, there is little to choose by but the time.
_DEAR, _DEAR_ERRAND = 800, 150
#: What is known from another life to be a weapon is worth this many times more.
_WEAPON = 1.5
_HOSTILE = 0.6
_JITTER = 0.1
#: Of recipes that lead to nothing wanted, only a sample this large is weighed each time.
_SAMPLE = 100


@dataclass(frozen=True)
class Frontier:
    """Proposes what is new, within reach, and worth most for what it unlocks."""

    #: Items to work toward before all else.
    pursued: tuple[str, ...] = ()
    #: Factors on the weights above, as `tune` finds them.
    weights: Mapping[Weight, float] = field(default_factory=dict)

    def propose(self, situation: Situation) -> Task | None:
        random, facts = situation.random(), open_facts(situation)
        wanted = utilities(situation, facts, self.pursued)
        recipes = [fact for fact in facts if fact.verb in MAKING]
        sample = random.sample(recipes, min(_SAMPLE, len(recipes)))
        for shortlist in ([fact for fact in facts if fact.verb not in MAKING] + sample, facts):
            candidates = {option.fact.key: option for option in options(situation, shortlist)}
            candidates |= {key: worth.option for key, worth in wanted.items()}
            wait, ready = _soonest(list(candidates.values()), situation)
            if not wait:
                break
        if not ready:
            return None

        def appeal(option: Option) -> float:
            value = _value(option, wanted.get(option.fact.key), situation, self.weights)
            return value * (1 + _JITTER * self.weights.get("jitter", 1) * random.random())

        best = max(ready, key=appeal)
        toward = wanted[best.fact.key].toward if best.fact.key in wanted else best.goal.name
        leads = f" It may lead to {toward}." if toward != best.goal.name else ""
        return Task(best.goal, f"{best.why[0].upper()}{best.why[1:]}.{leads}")


class RandomOrder:
    """Proposes any deed that has been heard of and has not worked yet, within reach or not."""

    def propose(self, situation: Situation) -> Task | None:
        found = options(situation, open_facts(situation))
        return Task(situation.random().choice(found).goal, "Drawn at random.") if found else None


def _value(
    option: Option, worth: Utility | None, situation: Situation, weights: Mapping[Weight, float]
) -> float:
    facts, fact = situation.knowledge.facts, option.fact
    value = option.chance * _WORTH.get(fact.verb, 1)
    if fact.verb in _WORTH:
        value *= weights.get("journeys" if fact.verb == "reach" else "gathering", 1)
    if fact.verb == "reach" and option.chance == 1:
        value = _NEW_LAYER if situation.knowledge.tasks else _NEW_LAYER_AT_FIRST
        value *= weights.get("new_layer", 1)
    value += worth.value * weights.get("unlocking", 1) if worth else 0
    marks = facts.things[fact.name].marks if fact.name in facts.things else ()
    if fact.verb == "attack" and "hostile" in marks:
        value *= _HOSTILE
    if fact.verb in MAKING and "weapon" in marks:
        value *= _WEAPON
    ticks = beliefs_of(facts).cost(fact, situation.observation.inventory)
    dear = _DEAR_ERRAND if fact.works and fact.gained else _DEAR
    return value / (1 + weights.get("effort", 1) * ticks / dear)


def _soonest(candidates: list[Option], situation: Situation) -> tuple[float, list[Option]]:
    """Of the options within reach, those with the least rest left, and how much that is."""
    beliefs = beliefs_of(situation.knowledge.facts)
    by_rest: dict[float, list[Option]] = {}
    for option in candidates:
        if not beliefs.blockers(option.fact):
            rest = 0 if _was_answered(option, situation) else rest_left(option.goal, situation)
            by_rest.setdefault(rest, []).append(option)
    by_rest[math.inf] = []
    return min(by_rest), by_rest[min(by_rest)]


def _was_answered(option: Option, situation: Situation) -> bool:
    """Whether a task failed only by being told what it lacks. Then it needs no rest."""
    record, fact = situation.knowledge.tasks.get(option.goal.key), option.fact
    return bool(record and not fact.works and record.streak <= min(fact.refusals, len(fact.needs)))
