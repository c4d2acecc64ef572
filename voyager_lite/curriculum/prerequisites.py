"""What the agent's knowledge says about a feature: its prerequisites, and the skill for it."""

from dataclasses import replace

from voyager_lite.memory import Beliefs, beliefs_of
from voyager_lite.memory.facts import GATHERING
from voyager_lite.records import Feature, Goal, layer_name, layer_number
from voyager_lite.roles import Knowledge, Situation
from voyager_lite.skills_lib import Skill

#: Alternative items, any one of which satisfies a requirement.
Choice = tuple[str, ...]


def needs(goal: Goal, beliefs: Beliefs) -> list[Choice]:
    """The items that the world has reported a goal to require. Guesses are left out."""
    facts = beliefs.facts
    if goal.verb == "build":
        blocks = dict.fromkeys(goal.blocks)
        return [names for name in blocks for names in needs(Goal("place", name), beliefs)]
    if goal.any_of:  # a category's requirements depend on which member is chosen
        return []
    deed = next((d for d in beliefs.deeds_for(goal) if d.needs or d.verb == "place"), None)
    if deed is None:
        return []
    if deed.verb == "place" and not deed.needs:
        is_made = any(maker.key in facts.entries for maker in beliefs.makers(deed.name))
        return [(deed.name,)] if is_made else []
    found = []
    for need in deed.needs:
        if need.role == "station":
            found += needs(Goal("place", need.names[0]), beliefs)
        elif need.role != "target":
            found.append(need.names)
    return found


def member_to_try(goal: Goal, beliefs: Beliefs) -> Goal:
    """Narrow a category goal to one member: the easiest known, or else the first."""
    goal = beliefs.narrowed(goal)
    return goal.for_member(goal.names[0])


def lacking(goal: Goal, beliefs: Beliefs) -> list[Choice]:
    """The requirements of a goal that the agent has no plan to get."""
    return [names for names in needs(goal, beliefs) if not beliefs.easiest(names)]


def search_for(goal: Goal, situation: Situation) -> Goal | None:
    """The next layer to search for a goal's target, if the target has never been seen.

    The least searched layer is chosen, even if the agent cannot reach it yet.
    """
    facts, tasks = situation.knowledge.facts, situation.knowledge.tasks
    things = filter(None, map(facts.things.get, goal.names))
    is_sought = goal.verb in (*GATHERING, "reach") and layer_number(goal.name) is None
    if not is_sought or any(thing.kind for thing in things):
        return None

    def looks(journey: Goal) -> int:
        record = tasks.get(journey.key)
        return record.tries if record else 0

    layers = range(situation.observation.layers)
    return min((Goal("reach", layer_name(layer)) for layer in layers), key=looks)


def skill_for(goal: Goal, knowledge: Knowledge) -> Skill | None:
    """The library's skill for a goal or, for an item, for the action known to yield the item."""
    keys = list(goal.skill_keys)
    if goal.verb in ("get", "hold"):
        plans = filter(None, map(beliefs_of(knowledge.facts).plans.get, goal.names))
        keys += [plan.fact.goal().key for plan in plans]
    skills = filter(None, map(knowledge.library.for_goal, keys))
    return next((skill for skill in skills if skill.goal.blueprint == goal.blueprint), None)


def append_prerequisites(knowledge: Knowledge) -> None:
    """Add the newly found prerequisites of unfinished features as features, unless skills exist."""
    features, beliefs = knowledge.features, beliefs_of(knowledge.facts)
    for_items = (f for f in features.values() if f.goal.verb in ("get", "hold"))
    listed = {frozenset((f.goal.name, *f.or_else)): f for f in for_items}
    # A feature with alternative items is skipped: its requirements depend on the item chosen.
    for feature in [f for f in features.values() if not (f.passes or f.or_else)]:
        for names in needs(feature.goal, beliefs):
            need = listed.setdefault(frozenset(names), _prerequisite(names))
            if need.id in feature.depends_on or any(skill_for(g, knowledge) for g in need.goals):
                continue
            features.setdefault(need.id, need)
            if feature.id not in _awaited(need.id, features):
                feature = replace(feature, depends_on=(*feature.depends_on, need.id))
                features[feature.id] = feature


def _awaited(id_: str, features: dict[str, Feature]) -> list[str]:
    """A feature, and all that it depends on, directly or not."""
    found = [id_]
    for each in found:
        found += [other for other in features[each].depends_on if other not in found]
    return found


def _prerequisite(names: Choice) -> Feature:
    goal, others = Goal("get", names[0]), names[1:]
    id_ = " or ".join((goal.key, *(others if len(others) < 2 else [f"{len(others)} others"])))
    return Feature(id_, id_, goal, asked=False, or_else=others)
