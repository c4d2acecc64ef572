"""What a prompt shows of a situation. Every list has a cap, so no prompt grows with the run."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from voyager_lite.llm.inventory import few_of_each_sort, mentioned
from voyager_lite.llm.replies import clipped
from voyager_lite.memory import Fact, Facts, beliefs_of
from voyager_lite.parsing.names import words
from voyager_lite.records import Event, Goal, Hint, Observation, Outcome, Task, layer_name
from voyager_lite.roles import Situation

MOST_FACTS, MOST_EXTRA_FACTS, MOST_SEEN, MOST_EVENTS, MOST_CHOICES = 14, 3, 24, 14, 3
#: A lead is an item that a hint mentions and that has never been held. The newest items' leads are
#: always shown, and the other items' leads are sampled at random.
NEWEST_ITEMS, LEADS_AN_ITEM, LEADS_OF_A_SORT, MOST_LEADS = 3, 14, 2, 40
LONGEST_LINE, LONGEST_PRINT = 400, 1000


def capped(lines: Sequence[str], most: int) -> list[str]:
    """The first `most` lines and a count of the rest, so the model knows the list is partial."""
    return [*lines[:most], *_more(len(lines) - most)]


def _more(count: int) -> list[str]:
    return [f"and {count} more"] if count > 0 else []


def feedback(outcome: Outcome, without: Collection[str], most: int = MOST_EVENTS) -> list[str]:
    """The event texts, without the one that `error` shows. A long list loses its middle."""
    repeated = outcome.failure.message if outcome.failure and "errors" not in without else ""
    events = () if "feedback" in without else outcome.events
    lines = [_line(event) for event in events if event.text != repeated]
    if len(lines) <= most:
        return lines
    return [*lines[:3], f"({len(lines) - most} more lines)", *lines[3 - most :]]


def _line(event: Event) -> str:
    if event.verb != "say":
        return clipped(event.text, LONGEST_LINE)
    text = clipped(event.text, LONGEST_PRINT)
    return text if event.times == 1 else f"{text} (printed {event.times} times)"


def error(outcome: Outcome, without: Collection[str]) -> str:
    """Why the program stopped. A refusal's message counts as feedback, and is withheld with it."""
    failure = outcome.failure
    if failure is None or "errors" in without:
        return ""
    hidden = "feedback" in without and any(e.text == failure.message for e in outcome.events)
    frames = tuple((name, n, clipped(line, 120)) for name, n, line in failure.frames[-4:])
    message = "" if hidden else clipped(failure.message, LONGEST_LINE)
    return str(replace(failure, message=message, frames=frames))


def facts_toward(task: Task, facts: Facts, held: Collection[str]) -> list[Fact]:
    """The facts about a goal, then about its prerequisites, recursively.

    A few more facts are added for items that the task's notes mention and the player lacks.
    """
    about: defaultdict[str, list[Fact]] = defaultdict(list)
    for fact in sorted(facts.entries.values(), key=lambda fact: -fact.times):
        for name in dict.fromkeys((fact.name or fact.item, *fact.gained)):
            about[name].append(fact)
    goal = beliefs_of(facts).narrowed(task.goal)
    names = [*filter(None, (goal.item, *re.findall(r"\w+", goal.name)))]
    if goal.name and not any(fact.needs for fact in about[goal.name]):
        similar = [n for n in about if n != goal.name and words(n)[-1] == words(goal.name)[-1]]
        names += [name for name in similar if about[name] and about[name][0].works][-1:]
    found: dict[str, Fact] = {}
    for name in names:  # breadth-first: the loop appends to `names`
        for fact in about.pop(name, [])[:2]:
            found[fact.key] = fact
            needs = (need for need in fact.needs if need.role != "target" or not fact.name)
            names += [_by_familiarity(need.names, facts, held)[0] for need in needs if need.names]
            names += fact.clues[:2] if not (fact.needs or fact.works) else ()
        if (thing := facts.things.get(name)) and thing.layer:
            names.append(layer_name(thing.layer))
    lacked = [name for name in mentioned(f"{task.context} {task.reason}") if name not in held]
    found |= {f.key: f for f in [about[n][0] for n in lacked if about[n]][:MOST_EXTRA_FACTS]}
    informative = (fact for fact in found.values() if fact.needs or fact.gained or not fact.works)
    return list(informative)[:MOST_FACTS]


def obstacles(facts: Facts) -> list[Fact]:
    """The latest actions that were refused for a missing prerequisite and have not worked since."""
    stuck = [fact for fact in facts.entries.values() if fact.refusals and not fact.works]
    return stuck[-MOST_FACTS // 2 :]


def fact_lines(shown: Iterable[Fact], facts: Facts, held: Collection[str]) -> list[str]:
    """Each fact as a line, with where its block or creature is found."""

    def few(names: tuple[str, ...]) -> tuple[str, ...]:
        chosen = tuple(_by_familiarity(names, facts, held)[:MOST_CHOICES])
        return (*chosen, "others") if names[MOST_CHOICES:] else chosen

    lines = []
    for fact in shown:
        needs = tuple(replace(need, names=few(need.names)) for need in fact.needs)
        line = str(replace(fact, needs=needs, clues=few(fact.clues)))
        if fact.verb in ("mine", "attack") and (thing := facts.things.get(fact.name)):
            line += f"; seen on layer {thing.layer}"
        lines.append(clipped(line, LONGEST_LINE))
    return lines


def _by_familiarity(names: Iterable[str], facts: Facts, held: Collection[str]) -> list[str]:
    """Sort names by familiarity: held now, then held before, then only hinted at."""

    def unfamiliarity(name: str) -> tuple[bool, ...]:
        return name not in held, not facts.is_held(name), not facts.about("craft", name).clues

    return sorted(names, key=unfamiliarity)


def hints_about(goal: Goal, observation: Observation) -> list[str]:
    """What the world's hints say of a goal, for a coder that is given no facts."""
    found = (
        f"{item} helps to {_lead(hint)}"
        for item, hints in observation.hints.items()
        for hint in hints
        if hint.product == goal.name
    )
    return capped([clipped(line, LONGEST_LINE) for line in found], MOST_CHOICES)


def leads(situation: Situation, most: int = MOST_LEADS) -> list[str]:
    """The hinted products that have never been held, grouped by the item that hinted at them."""
    observation, things = situation.observation, situation.knowledge.facts.things
    random, tasks = situation.random(), situation.knowledge.tasks
    items = sorted(
        observation.hints, key=lambda n: -things[n].origin.iteration if n in things else 0
    )
    items[NEWEST_ITEMS:] = random.sample(items[NEWEST_ITEMS:], len(items[NEWEST_ITEMS:]))
    tool_sorts = {words(name)[-1] for name in observation.uses_left}
    listed = {*observation.hints, *(task.goal.name for task in tasks.values() if task.passes)}
    lines = []
    for item in items:
        verbs = {h.product: h.verb for h in observation.hints[item] if h.product not in listed}
        new = random.sample(list(verbs), len(verbs))
        # Other kinds of a tool that is held come first, since one of them is the next upgrade.
        tools = [name for name in new if words(name)[-1] in tool_sorts]
        new = tools + few_of_each_sort((n for n in new if n not in tools), LEADS_OF_A_SORT)
        by_verb: defaultdict[str, list[str]] = defaultdict(list)
        for product in new[: min(most, LEADS_AN_ITEM)]:
            by_verb["be used for" if verbs[product] == "use" else verbs[product]].append(product)
            listed.add(product)
            most -= 1
        if by_verb:
            uses = "; ".join(f"{verb} {', '.join(names)}" for verb, names in by_verb.items())
            lines.append(f"{item}: {uses}")
    hinted = {hint.product for hints in observation.hints.values() for hint in hints}
    return lines + _more(len(hinted - listed))


def _lead(hint: Hint) -> str:
    needs = f" ({', '.join(map(str, hint.needs))})" if hint.needs else ""
    return f"{hint.verb} {hint.product}{needs}"


def untouched(situation: Situation, with_facts: bool) -> list[str]:
    """The things seen but never interacted with, by layer. Deeper layers have priority."""
    knowledge = situation.knowledge
    done = {task.goal.name for task in knowledge.tasks.values() if task.passes}
    if with_facts:
        done.update(fact.name for fact in knowledge.facts.entries.values() if fact.works)
    seen = [s for s in situation.observation.seen if s.name not in done and s.kind != "biome"]
    commonest = {s.name: s for s in sorted(seen, key=lambda s: s.count)}
    chosen = situation.random().sample(list(commonest), len(commonest))
    chosen.sort(key=lambda name: -commonest[name].layer)
    layers: defaultdict[int, list[str]] = defaultdict(list)
    for name in sorted(chosen[:MOST_SEEN]):
        layers[commonest[name].layer].append(name)
    lines = [f"layer {layer}: {', '.join(names)}" for layer, names in sorted(layers.items())]
    return lines + _more(len(chosen) - MOST_SEEN)
