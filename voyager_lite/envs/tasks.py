"""The tasks that `Program-v0` samples, and their split into training and test goals."""

import hashlib

from voyager_lite.errors import BadInput
from voyager_lite.parsing.names import words
from voyager_lite.records import Goal
from voyager_lite.skills_lib import Library
from voyager_lite.world import Rules

SPLITS = ("train", "test")
#: One kind of item in this many is held out for testing.
TEST_EVERY = 4


def goals_of(rules: Rules, split: str) -> list[Goal]:
    """A split's goals. Each takes two steps or more, since its item is made and never found.

    Items of one kind, such as all the names that end in the same word, share a split. Their recipes
    are nearly the same, so training on one would give the others away.
    """
    made = {deed.name for deed in rules.deeds if deed.verb in ("craft", "smelt")}
    found = {item for deed in rules.deeds if deed.verb in ("mine", "attack") for item in deed.gives}
    items = sorted(made - found, key=_shuffled)
    held_out = sorted({words(item)[-1] for item in items}, key=_shuffled)[::TEST_EVERY]
    return [
        Goal("get", item) for item in items if (words(item)[-1] in held_out) == (split == "test")
    ]


def goals_to_sample(rules: Rules, split: str, library: Library) -> list[Goal]:
    """With a library, only the goals that it has a skill for, and so has the steps toward."""
    goals = goals_of(rules, split)
    if library.named:
        goals = [goal for goal in goals if any(map(library.for_goal, goal.skill_keys))]
    if not goals:
        source = "the library has no skill for a" if library.named else "this world has no"
        raise BadInput(f"{source} goal of the {split} split. Give goal= instead.")
    return goals


def without_answer(library: Library, goal: Goal) -> Library:
    """A copy that lacks the skills for a goal, and every skill that could call one of them."""
    answers = [skill.name for key in goal.skill_keys for skill in library.all_for(key)]
    callers = [caller.name for name in answers for caller in library.callers(name)]
    rest = Library(dict(library.skills))
    rest.remove(*answers, *callers)
    return rest


def _shuffled(name: str) -> bytes:
    """A sort key for an order that looks random and is the same everywhere."""
    return hashlib.sha256(name.encode()).digest()
