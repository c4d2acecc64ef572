"""Shorter and plainer forms of a policy. A climb keeps those that do as well."""

import re
from collections.abc import Iterator

from voyager_lite.learner.search.conditions import is_about_a_side
from voyager_lite.learner.search.dice import Thing
from voyager_lite.learner.search.instructions import CHOICES, RESET
from voyager_lite.records.policies import Policy, Rule

#: The plainest actions, which are tried in place of any other.
_PLAIN = ("bot.step()", "bot.wait()", 'bot.turn("left")')


def size(policy: Policy) -> int:
    return sum(len(rule.tests) + len(rule.actions) for rule in policy)


def characters(policy: Policy) -> int:
    return sum(len(text) for rule in policy for text in (*rule.tests, *rule.actions))


def shorter(policy: Policy) -> Iterator[Policy]:
    """With one action, test or rule taken out. The rules come last."""
    for index, (tests, actions, sides) in enumerate(policy):
        first = 1 if "ways" in actions[0] else 0  # the action that chooses a side must stay
        for n in range(first, len(actions)):
            if set(fewer := _replaced(actions, n)) - {RESET}:
                yield _replaced(policy, index, Rule(tests, fewer, sides))
        for n in range(len(tests)):
            fewer = _replaced(tests, n)
            if any(map(is_about_a_side, fewer)) if sides else fewer:
                yield _replaced(policy, index, Rule(fewer, actions, sides))
    for index in range(len(policy) - 1):
        yield _replaced(policy, index)


def plainer(policy: Policy) -> Iterator[Policy]:
    """With one action or test simplified. With fewer names in it, it suits more rooms."""
    for index, (tests, actions, sides) in enumerate(policy):
        for n, action in enumerate(actions):
            simple = (action.replace(CHOICES[1], CHOICES[0]),) if "ways" in action else _PLAIN
            for other in (other for other in simple if len(other) < len(action)):
                yield _replaced(policy, index, Rule(tests, _replaced(actions, n, other), sides))
        for n, test in enumerate(tests):
            if found := re.match(r"(bot\.look\(.*?\))\.name", test):
                for other in (f"{found[1]}.free", f"not {found[1]}.free"):
                    yield _replaced(policy, index, Rule(_replaced(tests, n, other), actions, sides))


def _replaced(things: tuple[Thing, ...], index: int, *new: Thing) -> tuple[Thing, ...]:
    return (*things[:index], *new, *things[index + 1 :])
