"""The automatic curriculum, and its random ablation."""

from dataclasses import dataclass

from voyager_lite.curriculum.options import Option, options, rest_left
from voyager_lite.curriculum.wants import worths
from voyager_lite.memory import Fact, beliefs_of
from voyager_lite.records import Task
from voyager_lite.roles import Situation

#: What a success is worth by itself. A new raw material also opens recipes; a journey, nothing yet.
_WORTH = {"mine": 1.05, "attack": 1.05, "reach": 0.45}
_NEW_LAYER = 1.3
#: A task that takes this many ticks is half as attractive as one that takes none.
_DEAR = 800
_HOSTILE = 0.6
_JITTER = 0.1


@dataclass(frozen=True)
class Frontier:
    """Proposes what is new, within reach, and worth most for what it unlocks."""

    #: Items to work toward before all else.
    pursued: tuple[str, ...] = ()

    def propose(self, situation: Situation) -> Task | None:
        facts, random = situation.knowledge.facts, situation.random()
        beliefs, found = beliefs_of(facts), options(situation)
        wanted = worths(beliefs, found, self.pursued)
        candidates = {option.fact.key: option for option in found}
        candidates |= {key: worth.option for key, worth in wanted.items()}

        def appeal(option: Option) -> float:
            fact, worth = option.fact, wanted.get(option.fact.key)
            new_layer = fact.verb == "reach" and option.chance == 1
            value = option.chance * (_NEW_LAYER if new_layer else _WORTH.get(fact.verb, 1))
            value += worth.value if worth else 0
            if fact.verb == "attack" and "hostile" in facts.things[fact.name].marks:
                value *= _HOSTILE
            ticks = beliefs.cost(fact, situation.observation.inventory)
            return value / (1 + ticks / _DEAR) * (1 + _JITTER * random.random())

        ready = _ready(list(candidates.values()), situation)
        if not ready:
            return None
        best = max(ready, key=appeal)
        worth = wanted.get(best.fact.key)
        leads = (
            f" It may lead to {worth.toward}." if worth and worth.toward != best.goal.name else ""
        )
        return Task(best.goal, f"{best.why[0].upper()}{best.why[1:]}.{leads}")


class RandomOrder:
    """Proposes any deed that has been heard of and has not worked yet, within reach or not."""

    def propose(self, situation: Situation) -> Task | None:
        found = options(situation)
        return Task(situation.random().choice(found).goal, "Drawn at random.") if found else None


def _ready(candidates: list[Option], situation: Situation) -> list[Option]:
    """The options within reach that are not resting or, if all are, those that wake first."""
    beliefs = beliefs_of(situation.knowledge.facts)
    by_rest: dict[float, list[Option]] = {}
    for option in candidates:
        if not beliefs.blockers(option.fact):
            rest = rest_left(option.goal, situation)
            if rest < float("inf") and _was_answered(option.fact, option, situation):
                rest = 0
            by_rest.setdefault(rest, []).append(option)
    by_rest.pop(float("inf"), None)
    return by_rest[min(by_rest)] if by_rest else []


def _was_answered(fact: Fact, option: Option, situation: Situation) -> bool:
    """Whether a task failed only by being told what it lacks. Once that is at hand, it need not rest."""
    record = situation.knowledge.tasks.get(option.goal.key)
    return bool(record and not fact.works and record.streak <= min(fact.refusals, len(fact.needs)))
