"""The actions that could teach the agent something now, each with its chance of doing so."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from voyager_lite.memory import Fact, backoff, beliefs_of
from voyager_lite.memory.backoff import Backoff
from voyager_lite.memory.facts import GATHERING, MAKING, tiles_seen
from voyager_lite.memory.survey import expected_finds, plan_survey
from voyager_lite.records import Goal, layer_name
from voyager_lite.roles import Situation

_OUTDOORS = (*GATHERING, "place", "sleep")
#: A block or creature is sampled this many times before its drops count as known. The second figure
#: applies while it has dropped nothing.
_SAMPLES, _SAMPLES_OF_NOTHING = 10, 50
#: A source that takes under `_HANDY` ticks to find is sampled `_A_FEW` times on the first task.
_HANDY, _A_FEW = 40, 3
#: A layer counts as explored once the tiles seen reach this multiple of the tiles that had been
#: seen at its latest discovery.
_EXPLORED = 4
_FIRST_LOOK = 4000
#: In search of a wanted item, a layer is visited up to this many times.
_MOST_LOOKS = 10
#: A task is given up after this many failures in a row.
MOST_FAILURES, _MOST_SURVEYS = 5, 30
#: A survey's chance assumes that this many other sources are as likely as those it samples,
#: and this many more for each layer that has never been seen.
_OTHER_SOURCES, _SOURCES_A_LAYER = 3, 8


@dataclass(frozen=True)
class Option:
    fact: Fact
    goal: Goal
    #: The probability that trying this option yields something new.
    chance: float
    why: str
    #: How often it has been tried already.
    tries: int = 0
    #: How long it rests after a failure. A survey does not, since the next one differs.
    cooldown: Backoff | None = backoff.FRONTIER


def open_facts(situation: Situation) -> list[Fact]:
    """The actions that the agent may still learn something from."""
    facts, seen = situation.knowledge.facts, situation.observation
    known = list(facts.entries.values())
    if not all(seen.achievements.values()):
        # Sleeping and placing have no hints and yield no item, but may be achievements.
        blocks = (name for name in seen.inventory if _is_scenery(name, situation))
        idle = (facts.about("sleep", ""), *(facts.about("place", name) for name in blocks))
        known += [fact for fact in idle if fact.key not in facts.entries]
    held = {name for name, thing in facts.things.items() if thing.held}
    return [
        fact
        for fact in known
        if (fact.name not in held if fact.verb in MAKING else fact.verb in _OUTDOORS)
        and not fact.refuted
    ]


def options(situation: Situation, facts: Iterable[Fact]) -> list[Option]:
    """The options among `facts`, feasible or not, plus the options to explore a layer."""
    return [*filter(None, (option_for(fact, situation) for fact in facts)), *journeys(situation)]


def rest_left(goal: Goal, situation: Situation, cooldown: Backoff = backoff.FRONTIER) -> float:
    """The iterations of backoff left for a failed task; infinite once the task is given up."""
    record = situation.knowledge.tasks.get(goal.key)
    if record is None or not record.streak:
        return 0
    if record.streak >= MOST_FAILURES:
        return float("inf")
    return max(0, record.last + cooldown.rest(record.streak) - situation.iteration)


def option_for(fact: Fact, situation: Situation) -> Option | None:
    """The option of trying an action, or None if trying it now would teach nothing."""
    facts, seen = situation.knowledge.facts, situation.observation
    beliefs = beliefs_of(facts)

    def is_new(name: str) -> bool:
        return not (facts.is_held(name) or name in seen.meters or seen.achievements.get(name))

    if fact.works:
        if new := next(filter(is_new, fact.gained), None):
            # For a random drop, the goal is the item itself, so the action repeats until it drops.
            goal = Goal("get", new) if fact.gives(new) < 1 and new in beliefs.plans else fact.goal()
            return Option(fact, goal, 0.9, "it worked in another world")
        samples = _SAMPLES if fact.gained else _SAMPLES_OF_NOTHING
        if fact.verb in GATHERING and fact.times < samples:
            handy = beliefs.search_cost(fact) < _HANDY
            goal = fact.goal(samples - fact.times if handy else _A_FEW)
            chance = 0.03 if fact.gained else 0.4
            return Option(fact, goal, chance, "it may give more than it has so far")
        return None
    chance = beliefs.analogies.chance(fact)
    if fact.verb == "use":
        promised = facts.about("use", "", fact.item).clues
        wanted = [name for name in promised if is_new(name) and not _is_scenery(name, situation)]
        if not wanted or (fact.refusals and not fact.name):
            return None
        if fact.name and not _is_scenery(fact.name, situation):
            return None
        return Option(fact, fact.goal(), 0.6 * chance, f"it may give {' or '.join(wanted)}")
    if fact.verb in GATHERING:
        count = _A_FEW if beliefs.search_cost(fact) < _HANDY else 1
        return Option(fact, fact.goal(count), chance, "it has been seen, and never worked")
    if fact.verb in ("place", "sleep") and not seen.achievements:
        return None
    why = f"{' and '.join(fact.clues[:3])} hinted at it" if fact.clues else "its name has come up"
    return Option(fact, fact.goal(), chance, why)


def survey_for(item: str, situation: Situation) -> Option | None:
    """The option of sampling sources in search of an item that no recipe makes."""
    goal, survey = Goal("get", item), plan_survey(item, beliefs_of(situation.knowledge.facts))
    record = situation.knowledge.tasks.get(goal.key)
    tries = record.streak if record else 0
    if not survey or tries >= _MOST_SURVEYS:
        return None
    finds = expected_finds(survey)
    others = _OTHER_SOURCES + _SOURCES_A_LAYER * unseen_layers(situation)
    sources = ", ".join(sample.fact.name for sample in survey)
    why = f"no recipe makes it, so it may be a drop of one of: {sources}"
    return Option(survey[0].fact, goal, finds / (finds + others), why, tries, cooldown=None)


def unseen_layers(situation: Situation) -> int:
    return situation.observation.layers - len(+tiles_seen(situation.observation))


def _is_scenery(name: str, situation: Situation) -> bool:
    thing = situation.knowledge.facts.things.get(name)
    return bool(thing and thing.kind)


def journeys(situation: Situation, persist: bool = False) -> Iterator[Option]:
    """Options to explore each layer that may hold unseen things, down to the first unseen layer.

    With `persist`, a wanted item is still missing, so a layer is not given up as soon.
    """
    facts, tiles = situation.knowledge.facts, tiles_seen(situation.observation)
    scenery = beliefs_of(facts).scenery
    for layer in range(situation.observation.layers):
        fact = facts.about("reach", layer_name(layer))
        if not tiles[layer]:
            yield Option(fact, fact.goal(), 1.0, "it has never been seen")
            return
        finds = (t.found_after for t in scenery if t.layer == layer)
        fresh = (max(finds, default=0) + _FIRST_LOOK) / (tiles[layer] + _FIRST_LOOK)
        record = situation.knowledge.tasks.get(fact.goal().key)
        # A small map runs out of new tiles, so the number of visits is limited too.
        looks = record.tries if record else 0
        is_fresh = fresh > 1 / _EXPLORED and looks * _FIRST_LOOK < 4 * (tiles[layer] + _FIRST_LOOK)
        if is_fresh or (persist and looks < _MOST_LOOKS):
            why = "more of it may show something new"
            cooldown = backoff.URGENT if persist else backoff.FRONTIER
            yield Option(fact, fact.goal(), 0.6 * fresh, why, looks, cooldown)
