"""Giving a policy a name and a description, from what it does and where it was found."""

import re
from collections.abc import Callable
from itertools import count

from voyager_lite.learner.search.room import Step
from voyager_lite.memory.challenges import EXIT, KIT, Look, Solution
from voyager_lite.parsing.policies import function_source

#: A name tells of the first of these that the policy does.
_DEEDS = (
    (r'bot\.(place|put|use)\("(\w+)"', r"\1_\2"),
    (r"bot\.(attack|dig|use|rotate)\(", r"\1"),
    (r'bot\.step\(bot\.toward\("(?!exit)(\w+)"', r"go_to_\1"),
    (r'bot\.toward\("exit"', "head_for_exit"),
    ("", "walk"),
)


def written_out(step: Step, look: Look, name: str, is_taken: Callable[[str], bool]) -> Solution:
    """A step as a function, under a new name unless it is given one."""
    if not name:
        actions = " ".join(action for rule in step.policy for action in rule.actions)
        deed = next(m.expand(to) for pattern, to in _DEEDS if (m := re.search(pattern, actions)))
        stem = f"{deed}_until_{step.until}"
        names = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
        name = next(name for name in names if not is_taken(name))
    aim = "Meet the conditions of" if step.until == "met" else "Leave"
    things = ", ".join(each.removeprefix(KIT) for each in look if not each.startswith(EXIT))
    asked = ", ".join(each.removeprefix(EXIT) for each in look if each.startswith(EXIT))
    description = f"{aim} a room with {things}." + (f" Its exit checks {asked}." if asked else "")
    return Solution(name, function_source(name, description, step.policy, step.until))
