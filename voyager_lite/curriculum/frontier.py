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

#: The base value of a success, by verb. A new raw material also unlocks recipes, while reaching a
#: layer unlocks nothing by itself.
_WORTH = {"mine": 1.0, "attack": 0.95, "reach": 0.45}
#: The value of visiting an unseen layer: after the agent's first task, and before it.
_NEW_LAYER, _NEW_LAYER_AT_FIRST = 1.3, 0.75
#: The cost in ticks at which a task's value is halved. The second, lower figure is for actions
#: already known to work, which differ mainly in the time they take.
_DEAR, _DEAR_ERRAND = 800, 150
#: The value multiplier for making an item known, from another world, to be a weapon.
_WEAPON = 1.5
_HOSTILE = 0.6
_JITTER = 0.1
#: Of the recipes that lead to no wanted item, only a random sample of this size is scored.
_SAMPLE = 100


@dataclass(frozen=True)
class Frontier:
    """Proposes the feasible new task with the highest value, counting what the task unlocks."""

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
    """Proposes a random action that has not succeeded yet, whether or not it is feasible."""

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
    """The shortest remaining backoff among feasible options, and the options that have it."""
    beliefs = beliefs_of(situation.knowledge.facts)
    by_rest: dict[float, list[Option]] = {}
    for option in candidates:
        if not beliefs.blockers(option.fact):
            cooldown = None if _was_answered(option, situation) else option.cooldown
            rest = rest_left(option.goal, situation, cooldown) if cooldown else 0
            by_rest.setdefault(rest, []).append(option)
    by_rest[math.inf] = []
    return min(by_rest), by_rest[min(by_rest)]


def _was_answered(option: Option, situation: Situation) -> bool:
    """Whether each failure of a task revealed a requirement. Such a task needs no backoff."""
    record, fact = situation.knowledge.tasks.get(option.goal.key), option.fact
    return bool(record and not fact.works and record.streak <= min(fact.refusals, len(fact.needs)))
