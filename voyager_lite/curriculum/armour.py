"""Keeping armour on, in a world where a death costs the whole inventory."""

from collections import defaultdict

from voyager_lite.curriculum.options import option_for, rest_left
from voyager_lite.memory import Beliefs, Fact, beliefs_of
from voyager_lite.records import Goal, Need, Task
from voyager_lite.roles import Situation

#: How many pieces the player keeps on.
_PIECES = 3


def armour_task(situation: Situation) -> Task | None:
    """A task to replace armour that was lost or, while too little is known, to look for some."""
    outfit = _outfit(beliefs_of(situation.knowledge.facts))
    worn = situation.observation.equipped
    if len(worn) < _PIECES:
        for piece in outfit[:_PIECES]:
            if piece not in worn and not rest_left(goal := Goal("equip", piece), situation):
                return Task(goal, "A death would cost the whole inventory.")
    return _search(situation) if len(outfit) < _PIECES else None


def _outfit(beliefs: Beliefs) -> list[str]:
    """The known armour of the cheapest material, the piece that takes the most of it first."""
    by_material: dict[tuple[str, ...], list[tuple[int, str]]] = defaultdict(list)
    for name, thing in beliefs.facts.things.items():
        if "armour" in thing.marks and (material := _material(name, beliefs)):
            by_material[material.names].append((-material.count, name))
    cheapest = min(by_material, key=beliefs.unit_cost, default=())
    return [piece for _, piece in sorted(by_material[cheapest])]


def _search(situation: Situation) -> Task | None:
    """Armour is recognized only when held, so try the recipes of the first metal used for tools."""
    facts = situation.knowledge.facts
    beliefs = beliefs_of(facts)
    materials = (_material(tool, beliefs) for need in facts.digging for tool in need.names)
    names = (beliefs.easiest(material.names) for material in materials if material)
    metal = next((name for name in names if name and beliefs.plans[name].fact.verb == "smelt"), "")

    def is_untried(fact: Fact) -> bool:
        is_new = not (fact.refuted or fact.refusals or facts.is_held(fact.name))
        return is_new and not beliefs.blockers(fact) and not rest_left(fact.goal(), situation)

    recipes = (f for f in facts.entries.values() if f.verb == "craft" and metal in f.clues)
    options = filter(None, (option_for(fact, situation) for fact in recipes if is_untried(fact)))
    best = min(options, key=lambda each: (len(each.fact.clues), -each.chance), default=None)
    return Task(best.goal, f"It is made with {metal}, and may be armour.") if best else None


def _material(item: str, beliefs: Beliefs) -> Need | None:
    """The input that an item takes the most of, if there is a plan to make it."""
    inputs = beliefs.plans[item].fact.inputs if item in beliefs.plans else ()
    return max(inputs, key=lambda need: need.count, default=None)
