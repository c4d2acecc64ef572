"""The player's state for a prompt. A long inventory is cut to the items relevant to the task."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from voyager_lite.parsing.names import words
from voyager_lite.records import Observation

#: How many items are shown with their counts, and how many more by name only.
MOST_COUNTED, MOST_NAMED = 26, 16
#: How many foods, fuels and tools of each type are always shown.
SPARES = 2


def state(observation: Observation, about: str = "") -> str:
    """The observation as text. `about` is all that the prompt says of the task."""
    held, ranked = observation.inventory, _ranked(observation, set(mentioned(about)))
    counted, rest = ranked[:MOST_COUNTED], ranked[MOST_COUNTED:]
    text = str(replace(observation, inventory={name: held[name] for name in sorted(counted)}))
    if not rest:
        return text
    more = f", and {len(rest) - MOST_NAMED} more kinds" if rest[MOST_NAMED:] else ""
    also = f"Also held: {', '.join(sorted(rest[:MOST_NAMED]))}{more}"
    return re.sub("^Inventory: .*", lambda line: f"{line[0]}\n{also}", text, count=1, flags=re.M)


def mentioned(text: str) -> list[str]:
    """The candidate names in a text: each word and each pair of words, also in the singular."""
    single = re.findall(r"\w+", text.lower())
    found = [*map("_".join, pairwise(single)), *single]
    return list(dict.fromkeys(form for name in found for form in (name, name.removesuffix("s"))))


def few_of_each_sort(names: Iterable[str], most: int) -> list[str]:
    """Keep at most `most` names of each type, where a name's type is its last word."""
    counts: Counter[str] = Counter()
    kept = []
    for name in names:
        counts[words(name)[-1]] += 1
        if counts[words(name)[-1]] <= most:
            kept.append(name)
    return kept


def _ranked(observation: Observation, named: set[str]) -> list[str]:
    """Rank held items: those mentioned, the kit, ingredients of those mentioned, then by uses."""
    held, kit = observation.inventory, _kit(observation)

    def worth(name: str) -> tuple[int, ...]:
        products = [hint.product for hint in observation.hints.get(name, ())]
        helps = words(name)[-1] in named or not named.isdisjoint(products)
        return name in named, name in kit, helps, len(products), held[name]

    return sorted(held, key=worth, reverse=True)


def _kit(observation: Observation) -> set[str]:
    """The items useful for any task: equipment, stations, and a few tools, foods and fuels."""
    held, uses_left = observation.inventory, observation.uses_left

    def marked(mark: str) -> list[str]:
        found = (name for name in held if mark in observation.marks.get(name, ()))
        return sorted(found, key=lambda name: -held[name])

    tools = few_of_each_sort(sorted(uses_left, key=lambda name: -uses_left[name]), SPARES)
    supplies = (*marked("food")[:SPARES], *marked("fuel")[:SPARES])
    return {*observation.equipped, *marked("station"), *tools, *supplies}
