"""The curriculum of `solve`: the next ready feature or, if none is feasible, a subgoal."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import inf

from voyager_lite.curriculum.options import rest_left
from voyager_lite.curriculum.prerequisites import lacking, member_to_try, search_for
from voyager_lite.learner.coder import ready_made
from voyager_lite.memory import Beliefs, beliefs_of
from voyager_lite.memory.facts import GATHERING
from voyager_lite.records import ON_CALL, Feature, Goal, Task
from voyager_lite.roles import Curriculum, Situation

#: When there is nothing else to do, a feature is given up after this many consecutive failed tasks.
MOST_SETBACKS = 8
#: When searching for a rare drop: how often each source is sampled, in all and in one task.
_SAMPLES, _SAMPLES_A_TASK = 40, 10
#: After gathering materials has failed this many times in a row, blocks are placed without it.
_STOCKING_TRIES = 2
#: Blocks count only if they are in view when their task ends, so a task places no more than this.
_MOST_PLACED = 15
#: The order in which undone features are restored. Restoring one can undo those later in the list.
_RESTORING = ("hold", "equip", "place", "build")


@dataclass(frozen=True)
class FeatureList:
    #: Given some wanted items, returns the curriculum that proposes subgoals toward them.
    toward: Callable[[tuple[str, ...]], Curriculum]
    #: Whether to try a feature that has no known plan, since a language model may know one.
    tries_unplanned: bool = False
    #: Returns the summary of the job's progress that is given to the coder.
    handover: Callable[[], str] = str

    def propose(self, situation: Situation) -> Task | None:
        features, beliefs = situation.knowledge.features, beliefs_of(situation.knowledge.facts)

        def is_on_the_way(feature: Feature) -> bool:
            """Whether the built-in learner will meet this prerequisite as part of a later task."""
            return not (self.tries_unplanned or feature.asked) and _is_within_reach(
                feature, beliefs
            )

        left = unfinished(situation)
        settled = {id_ for id_, f in features.items() if f.passes or is_on_the_way(f)}
        ready = [feature for feature in left if settled.issuperset(feature.depends_on)]
        # Later work could dig through a structure, so building comes last.
        ready = [feature for feature in ready if feature.goal.verb != "build"] or ready
        doable = [
            feature
            for feature in ready
            if self.tries_unplanned
            or _is_within_reach(feature, beliefs)
            or self._has_skill(feature, situation)
        ]
        pursued = _pursued(left, features, beliefs)
        for feature in doable:
            if feature.wakes <= situation.iteration and not (pursued and is_on_the_way(feature)):
                stocking = _stock_up(feature.goal, situation) if feature.setbacks else None
                return stocking or self._task(feature, situation, beliefs)
        step = self._step(pursued, left, situation)
        doable = [feature for feature in doable if feature.setbacks < MOST_SETBACKS]
        if step or not doable:
            return step
        return self._task(min(doable, key=lambda feature: feature.wakes), situation, beliefs)

    def _has_skill(self, feature: Feature, situation: Situation) -> bool:
        knowledge = situation.knowledge
        waiting = ready_made(feature.goal, knowledge.reserve)
        is_on_call = waiting is not None and waiting.standing in ON_CALL
        return is_on_call or ready_made(feature.goal, knowledge.library) is not None

    def _step(
        self, pursued: tuple[str, ...], left: list[Feature], situation: Situation
    ) -> Task | None:
        """A subgoal that may make a feature feasible: get a missing item, or else explore."""
        searches = (search_for(feature.goal, situation) for feature in left)
        if not pursued and (search := next(filter(None, searches), None)):
            beliefs = beliefs_of(situation.knowledge.facts)
            pursued = tuple(names[0] for names in lacking(search, beliefs))
            if not pursued:
                return Task(search, "Something that the job names has never been seen.")
        step = self.toward(pursued).propose(situation)
        return step or (_resample(situation) if pursued else None)

    def _task(self, feature: Feature, situation: Situation, beliefs: Beliefs) -> Task:
        goal, seen = feature.goal, situation.observation
        if stocking := _stock_for_placing(feature, situation):
            return stocking
        if goal.verb in ("get", "hold"):
            if feature.or_else:
                goal = replace(goal, name=beliefs.easiest(_names(feature)) or goal.name)
            if goal.count - goal.amount_in(seen.inventory) <= 1:
                goal = replace(goal, verb="get", count=1)
        elif goal.verb == "place":
            goal = replace(goal, count=min(_left_to_do(feature, situation), _MOST_PLACED))
        elif goal.verb != "build":
            goal = replace(goal, count=_left_to_do(feature, situation))
        undone = "used up" if feature.goal.verb == "hold" else "undone"
        reason = f"It was {undone}, and is wanted at the end." if feature.passes else "It is next."
        return Task(goal, reason, self.handover(), feature=feature.id)


def unfinished(situation: Situation) -> list[Feature]:
    """The features that do not pass or, once all pass, those that have since been undone.

    They are listed in the order to work on them. The job is done when the list is empty.
    """
    features, seen = situation.knowledge.features.values(), situation.observation
    if open_ := [feature for feature in features if not feature.passes]:
        return open_
    beliefs = beliefs_of(situation.knowledge.facts)
    undone = (feature for feature in features if feature.shortfall(seen))
    return sorted(undone, key=lambda f: (_RESTORING.index(f.goal.verb), -_steps(f.goal, beliefs)))


def _steps(goal: Goal, beliefs: Beliefs) -> int:
    """The length of an item's plan. Longer plans go first, as they may consume other items."""
    name = beliefs.easiest(goal.names)
    return beliefs.plans[name].steps if name else 0


def _names(feature: Feature) -> tuple[str, ...]:
    return (*feature.goal.names, *feature.or_else)


def _left_to_do(feature: Feature, situation: Situation) -> int:
    return max(1, feature.goal.count - feature.done, feature.shortfall(situation.observation))


def _stock_for_placing(feature: Feature, situation: Situation) -> Task | None:
    """Before the final placing of blocks, a task to get them or an item to be held at the end.

    Gathering afterwards would mine the nearest blocks of a type, which are the ones just placed.
    """
    verb, knowledge = feature.goal.verb, situation.knowledge
    features, beliefs = knowledge.features.values(), beliefs_of(knowledge.facts)
    if not (verb == "build" or (verb == "place" and feature.passes)):
        return None
    held = [each.goal for each in features if each.goal.verb == "hold"]
    materials = beliefs.materials(b for each in features for b in _blocks_to_place(each, situation))
    stock = {item: Goal("hold", item, count) for item, count in materials.items()}
    for goal in held:
        stock[goal.name] = replace(goal, count=goal.count + goal.amount_in(materials))
    for goal in sorted(stock.values(), key=lambda goal: -_steps(goal, beliefs)):
        record = knowledge.tasks.get(goal.key)
        is_short = goal.amount_in(situation.observation.inventory) < goal.count
        if is_short and (record is None or record.streak < _STOCKING_TRIES):
            return Task(goal, f"It is to be at hand before '{feature.goal}'.")
    return None


def _blocks_to_place(feature: Feature, situation: Situation) -> list[str]:
    goal = feature.goal
    if feature.passes and not feature.shortfall(situation.observation):
        return []
    if goal.verb == "place":
        block = member_to_try(goal, beliefs_of(situation.knowledge.facts)).name
        return [block] * _left_to_do(feature, situation)
    return goal.blocks


def _stock_up(goal: Goal, situation: Situation) -> Task | None:
    """A task to gather an input of a goal that failed, in the world or at the gate, as one task."""
    beliefs = beliefs_of(situation.knowledge.facts)
    plan = beliefs.plans.get(beliefs.narrowed(goal).name) if goal.verb in ("get", "hold") else None
    for need in plan.fact.inputs if plan else ():
        stock = Goal("hold", beliefs.easiest(need.names) or need.names[0], need.count)
        is_short = situation.observation.inventory.get(stock.name, 0) < stock.count
        record = situation.knowledge.tasks.get(stock.key)
        # Making one input may consume another, so fetch each input only once per try at the goal.
        if is_short and (record is None or record.last < _last_try(goal, situation)):
            return Task(stock, f"Getting {goal.name} in one go has failed.")
    return None


def _last_try(goal: Goal, situation: Situation) -> int:
    records = (situation.knowledge.tasks.get(f"{verb} {goal.name}") for verb in ("get", "hold"))
    return max((record.last for record in records if record), default=0)


def _resample(situation: Situation) -> Task | None:
    """With no leads left, a task to sample the least sampled source, which may have a rare drop."""
    sources = (
        fact
        for fact in situation.knowledge.facts.entries.values()
        if fact.verb in GATHERING and fact.works and fact.times < _SAMPLES
        if rest_left(fact.goal(), situation) < inf
    )
    fact = min(sources, key=lambda f: (rest_left(f.goal(), situation), f.times), default=None)
    return (
        Task(fact.goal(_SAMPLES_A_TASK), "It may have a rare drop that is needed.")
        if fact
        else None
    )


def _is_within_reach(feature: Feature, beliefs: Beliefs) -> bool:
    goal = feature.goal
    if goal.verb in ("get", "hold"):
        return bool(beliefs.easiest(_names(feature)))
    return not _wanted(feature, beliefs)


def _wanted(feature: Feature, beliefs: Beliefs) -> list[str]:
    """The missing items that block a feature, as far as the agent knows."""
    goal, facts = member_to_try(feature.goal, beliefs), beliefs.facts
    if goal.verb in ("get", "hold"):
        return [] if _is_within_reach(feature, beliefs) else [goal.name]
    deeds = [facts.about("place", name) for name in goal.blocks]
    deeds = deeds or [facts.about(goal.verb, goal.name, goal.item)]
    guessed = [need.names for deed in deeds for need in beliefs.blockers(deed)]
    return [names[0] for names in (*lacking(goal, beliefs), *guessed)]


def _pursued(
    left: list[Feature], features: dict[str, Feature], beliefs: Beliefs
) -> tuple[str, ...]:
    """The missing items of the user's unblocked features, or else those of the prerequisites."""
    waits = {id_ for id_, feature in features.items() if feature.asked and not feature.passes}
    free = [feature for feature in left if waits.isdisjoint(feature.depends_on)]
    for group in ([feature for feature in free if feature.asked], free):
        if names := dict.fromkeys(name for each in group for name in _wanted(each, beliefs)):
            return tuple(names)
    return ()
