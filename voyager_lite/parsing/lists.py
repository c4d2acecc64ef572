"""Lines of goals as people type them: where one goal ends and the next begins."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from voyager_lite.errors import BadInput
from voyager_lite.parsing import names
from voyager_lite.parsing.goals import MEANS, REMARK, parse_goal, plain, without_bullet
from voyager_lite.parsing.vocabulary import Prose, Vocabulary
from voyager_lite.records import Goal, GoalVerb

#: A comma followed by only a number does not separate goals, as in "NAME, 3" and "1,000 NAME".
_COMMA = re.compile(
    r"[,;](?! ?\d+ ?(?:[,;&+]|and |then |$)|\d{3}\b) ?(?:and )?(?:then )?", re.IGNORECASE
)
_AND = re.compile(r" (?:and then|and|then|&|\+) ", re.IGNORECASE)
_WORDS_IN_A_GOAL = 6


@dataclass(frozen=True)
class Line:
    """Some text that should hold goals."""

    #: The line's location, for error messages.
    place: str
    text: str
    #: The verb of the heading above it, for goals that have none of their own.
    verb: GoalVerb = "other"


def read_goals(lines: Iterable[Line], vocabulary: Vocabulary) -> tuple[Goal, ...]:
    """The goals in some lines. Raises `BadInput`, which quotes the first line that is not clear."""
    goals = []
    for line in lines:
        parts = list(parts_of(line.text, vocabulary))
        try:
            goals += _read_parts(parts, line.verb, vocabulary)
        except BadInput as error:
            # A sentence's first clause can look like a misspelt name, so check every part for
            # prose.
            is_prose = any(len(part.split()) > _WORDS_IN_A_GOAL for part in parts)
            problem, text = str(error), line.text.strip()[:80]
            if repr(text[:60]) not in problem:
                problem += f"{'' if problem.endswith(('.', '?')) else '.'} The line is {text!r}."
            raise (Prose if is_prose else type(error))(f"{line.place}: {problem}") from None
    return tuple(goals)


def unchecked_words(lines: Iterable[Line], vocabulary: Vocabulary) -> Iterator[str]:
    """A warning for each part of `lines` that becomes no goal: comments, and "using TOOL"."""
    for line in lines:
        if remark := REMARK.search(without_bullet(line.text)):
            yield f"{line.place}: {remark[0].strip()[:60]!r} is read as a remark, not a goal."
        for part in parts_of(line.text, vocabulary):
            if means := MEANS.search(part):
                yield f"{line.place}: {means[0].strip()[:60]!r} is not checked, only the result."


def parts_of(line: str, vocabulary: Vocabulary) -> Iterator[str]:
    """Split a line at its commas and conjunctions, except at an "and" that is part of a name."""
    for clause in filter(str.strip, _COMMA.split(plain(line))):
        part, *others = _AND.split(clause)
        for other in others:
            whole = parse_goal(f"{part} and {other}", default="get")
            name = vocabulary.with_bare_count(whole).name if whole else ""
            if name and names.match(name, vocabulary.everything):
                part = f"{part} and {other}"
            else:
                yield part
                part = other
        yield part


def _read_parts(parts: list[str], default: GoalVerb, vocabulary: Vocabulary) -> list[Goal]:
    goals: list[Goal] = []
    verb: GoalVerb = "other"
    for part in parts:
        goal = vocabulary.read(part, after=verb, default=default if verb == "other" else "other")
        if goals and names.tidy(part) == getattr(parse_goal(part, "other"), "name", None):
            goal = _sharing_words(goals[-1], goal, part, vocabulary)
        goals.append(goal)
        verb = told.verb if (told := parse_goal(part)) else verb
    return goals


def _sharing_words(before: Goal, goal: Goal, typed: str, vocabulary: Vocabulary) -> Goal:
    """A bare name can share a word with the one before it, as in "BLUE CUPS and PLATES"."""
    shared = f"{before.name.rpartition('_')[0]}_{goal.name}"
    if shared in goal.any_of:
        return goal.for_member(shared)
    # "BLUE and RED CUPS" is ambiguous if BLUE is also an item.
    first, _, rest = goal.name.partition("_")
    other = f"{before.name}_{rest}"
    is_plural = names.tidy(typed) != goal.name
    if is_plural and first != before.name and other in vocabulary.everything:
        raise BadInput(f"is {before.name} or {other} meant? Give each goal a count")
    return goal
