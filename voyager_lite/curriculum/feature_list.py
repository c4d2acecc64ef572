"""The curriculum of `solve`: the next ready feature or, if none is within reach, a step to one."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import inf

from voyager_lite.curriculum.features import lacking, search_for
from voyager_lite.curriculum.options import rest_left
from voyager_lite.memory import Beliefs, beliefs_of
from voyager_lite.memory.facts import GATHERING
from voyager_lite.records import Feature, Goal, Task
from voyager_lite.roles import Curriculum, Situation

#: With nothing else left to do, a feature is given up after this many vain tasks in a row.
MOST_SETBACKS = 8
#: In the hunt for a rare drop, each source is worked this often in all, so many at a go.
_SAMPLES, _AT_A_GO = 40, 10


@dataclass(frozen=True)
class FeatureList:
    #: Gives the curriculum that finds steps toward some items.
    toward: Callable[[tuple[str, ...]], Curriculum]
    #: Whether to try a feature that the facts show no way to. A model may know one.
    bold: bool = False
    #: What the coder is told of the job so far.
    handover: Callable[[], str] = str

    def propose(self, situation: Situation) -> Task | None:
        features, beliefs = situation.knowledge.features, beliefs_of(situation.knowledge.facts)

        def is_on_the_way(feature: Feature) -> bool:
            """The built-in learner meets such a prerequisite in passing, at no cost."""
            return not (self.bold or feature.asked) and _is_within_reach(feature, beliefs)

        left = unfinished(situation)
        settled = {id_ for id_, f in features.items() if f.passes or is_on_the_way(f)}
        ready = [feature for feature in left if settled.issuperset(feature.depends_on)]
        # Later work could dig through a structure, so building comes last.
        ready = [feature for feature in ready if feature.goal.verb != "build"] or ready
        doable = [f for f in ready if self.bold or _is_within_reach(f, beliefs)]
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

    def _step(
        self, pursued: tuple[str, ...], left: list[Feature], situation: Situation
    ) -> Task | None:
        """A task that may bring a feature within reach: getting an item first, then a search."""
        looks = (search_for(feature.goal, situation) for feature in left)
        if not pursued and (look := next(filter(None, looks), None)):
            beliefs = beliefs_of(situation.knowledge.facts)
            pursued = tuple(names[0] for names in lacking(look, beliefs))
            if not pursued:
                return Task(look, "Something that the job names has never been seen.")
        step = self.toward(pursued).propose(situation)
        return step or (_resample(situation) if pursued else None)

    def _task(self, feature: Feature, situation: Situation, beliefs: Beliefs) -> Task:
        goal = feature.goal
        if goal.verb in ("get", "hold"):
            name = beliefs.easiest((goal.name, *feature.or_else)) or goal.name
            short = goal.count - situation.observation.inventory.get(name, 0)
            goal = replace(goal, name=name) if short > 1 else Goal("get", name)
        elif goal.verb != "build":
            goal = replace(goal, count=max(1, goal.count - feature.done))
        reason = "It was used up, and is wanted at the end." if feature.passes else "It is next."
        return Task(goal, reason, self.handover(), feature=feature.id)


def unfinished(situation: Situation) -> list[Feature]:
    """The features that do not pass or, once all do, those whose items are no longer held.

    They come in the order in which to work on them. The job is done when there are none.
    """
    features, inventory = situation.knowledge.features.values(), situation.observation.inventory
    if open_ := [feature for feature in features if not feature.passes]:
        return open_
    ways = beliefs_of(situation.knowledge.facts).ways
    held = (feature for feature in features if feature.goal.verb == "hold")
    spent = [f for f in held if inventory.get(f.goal.name, 0) < f.goal.count]
    # The most elaborate comes first: getting it may use up the simpler ones.
    return sorted(spent, key=lambda f: -ways[f.goal.name].steps if f.goal.name in ways else 0)


def _stock_up(goal: Goal, situation: Situation) -> Task | None:
    """What failed in one go, here or at the gate, may pass once its inputs are at hand."""
    beliefs = beliefs_of(situation.knowledge.facts)
    way = beliefs.ways.get(goal.name) if goal.verb in ("get", "hold") else None
    for need in way.fact.inputs if way else ():
        stock = Goal("hold", beliefs.easiest(need.names) or need.names[0], need.count)
        is_short = situation.observation.inventory.get(stock.name, 0) < stock.count
        record = situation.knowledge.tasks.get(stock.key)
        # One input may use up another, so each is fetched only once for each try at the goal.
        if is_short and (record is None or record.last < _last_try(goal, situation)):
            return Task(stock, f"Getting {goal.name} in one go has failed.")
    return None


def _last_try(goal: Goal, situation: Situation) -> int:
    records = (situation.knowledge.tasks.get(f"{verb} {goal.name}") for verb in ("get", "hold"))
    return max((record.last for record in records if record), default=0)


def _resample(situation: Situation) -> Task | None:
    """When every lead is spent, the least worked source may yet give what is wanted."""
    sources = (
        fact
        for fact in situation.knowledge.facts.entries.values()
        if fact.verb in GATHERING and fact.works and fact.times < _SAMPLES
        if rest_left(fact.goal(), situation) < inf
    )
    fact = min(sources, key=lambda f: (rest_left(f.goal(), situation), f.times), default=None)
    return Task(fact.goal(_AT_A_GO), "It may have a rare drop that is needed.") if fact else None


def _is_within_reach(feature: Feature, beliefs: Beliefs) -> bool:
    goal = feature.goal
    if goal.verb in ("get", "hold"):
        return bool(beliefs.easiest((goal.name, *feature.or_else)))
    return not _wanted(feature, beliefs)


def _wanted(feature: Feature, beliefs: Beliefs) -> list[str]:
    """The items that stand between the agent and a feature, as far as it knows."""
    goal, facts = feature.goal, beliefs.facts
    if goal.verb in ("get", "hold"):
        return [] if _is_within_reach(feature, beliefs) else [goal.name]
    blocks = [name for row in goal.blueprint for name in row if name]
    deeds = [facts.about("place", name) for name in blocks]
    deeds = deeds or [facts.about(goal.verb, goal.name, goal.item)]
    guessed = [need.names for deed in deeds for need in beliefs.blockers(deed)]
    return [names[0] for names in (*lacking(goal, beliefs), *guessed)]


def _pursued(
    left: list[Feature], features: dict[str, Feature], beliefs: Beliefs
) -> tuple[str, ...]:
    """What the user's features want, unless they wait for one another; then, what the rest do."""
    waits = {id_ for id_, feature in features.items() if feature.asked and not feature.passes}
    free = [feature for feature in left if waits.isdisjoint(feature.depends_on)]
    for group in ([feature for feature in free if feature.asked], free):
        if names := dict.fromkeys(name for each in group for name in _wanted(each, beliefs)):
            return tuple(names)
    return ()
