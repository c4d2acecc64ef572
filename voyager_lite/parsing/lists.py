"""Lists as people type them: which lines are headings, and where one goal ends."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from voyager_lite import names
from voyager_lite.errors import BadInput
from voyager_lite.parsing.goals import BULLET, LONGEST_LINE, parse_goal, plain
from voyager_lite.parsing.vocabulary import Prose, Vocabulary
from voyager_lite.records import Goal, GoalVerb

#: A comma before a lone number only brings in a count, as in "NAME, 3" and "1,000 NAME".
_COMMA = re.compile(
    r"[,;](?! ?\d+ ?(?:[,;&+]|and |then |$)|\d{3}\b) ?(?:and )?(?:then )?", re.IGNORECASE
)
_AND = re.compile(r" (?:and then|and|then|&|\+) ", re.IGNORECASE)
_COUNTED = re.compile(r"^(an?|one) |\d", re.IGNORECASE)
_WORDS_IN_A_GOAL = 6


@dataclass
class Layout:
    """A list's lines, sorted out."""

    #: The number and text of each line that should hold goals.
    lines: list[tuple[int, str]] = field(default_factory=list)
    title: str = ""
    #: The number of the title's line, if nothing marks it as one.
    guessed: int = 0


def read_goals(lines: Iterable[tuple[str, str]], vocabulary: Vocabulary) -> tuple[Goal, ...]:
    """The goals in some lines, each given after its place. Commas part goals within a line."""
    goals = []
    for place, line in lines:
        verb: GoalVerb = "other"
        parts = list(_parts(line, vocabulary))
        try:
            for part in parts:
                goals.append(vocabulary.read(part, after=verb))
                verb = told.verb if (told := parse_goal(part)) else verb
        except BadInput as error:
            # A sentence can begin with a word and a comma, which by itself looks like a typo.
            is_prose = any(len(part.split()) > _WORDS_IN_A_GOAL for part in parts)
            raise (Prose if is_prose else type(error))(f"{place}: {error}") from None
    return tuple(goals)


def _parts(line: str, vocabulary: Vocabulary) -> Iterator[str]:
    for clause in filter(str.strip, _COMMA.split(plain(line))):
        part, *others = _AND.split(clause)
        for other in others:
            whole = parse_goal(f"{part} and {other}", default="get")
            if whole and names.match(vocabulary.with_bare_count(whole).name, vocabulary.everything):
                part = f"{part} and {other}"
            else:
                yield part
                part = other
        yield part


def lay_out(text: str, vocabulary: Vocabulary) -> Layout:
    lines, layout = [*(line.strip() for line in text.split("\n")), ""], Layout()
    for number, line in enumerate(lines, 1):
        if not line or _is_rule(line):
            continue
        follows_a_goal = bool(layout.lines) and layout.lines[-1][0] == number - 1
        underlined = _is_underline(lines[number]) and not (follows_a_goal or _is_bulleted(line))
        looks_like_one = underlined or plain(line).endswith(":")
        marked = "#" in (line[0], plain(line)[:1])
        if marked or (looks_like_one and not _spells_a_goal(line, vocabulary)):
            if not (layout.lines or layout.title):
                layout.title = plain(line.lstrip("#")).strip("#: ")
        else:
            layout.lines.append((number, line.rstrip(":*")))
    if not layout.title and _is_title([line for _, line in layout.lines[:2]], vocabulary):
        layout.guessed, line = layout.lines.pop(0)
        layout.title = plain(line)
    return layout


def _is_underline(line: str) -> bool:
    return len(line) > 2 and not line.strip("-=")


def _is_rule(line: str) -> bool:
    return line.startswith("```") or (len(line) > 2 and not line.strip("-=*_ "))


def _is_bulleted(line: str) -> bool:
    return bool(BULLET.match(line)) and not line.startswith("**")


def _spells_a_goal(line: str, vocabulary: Vocabulary) -> bool:
    """Whether a line is a goal, and more than the bare name that a heading might be."""
    line = plain(line).rstrip(":")
    goal, counted = parse_goal(line, default="other"), _COUNTED.search(line)
    if not (counted or (goal and (goal.verb != "other" or goal.count > 1))):
        return False
    try:
        goals = read_goals([("", line)], vocabulary)
    except BadInput:
        return False
    # The number in a layer's name is no count, and a layer makes a likely heading.
    return any(each.verb != "reach" for each in goals) or parse_goal(line) is not None


def _is_title(lines: list[str], vocabulary: Vocabulary) -> bool:
    """Whether an unmarked first line is a title. If it could be a misspelt goal, it is not."""
    if len(lines) < 2 or _is_bulleted(lines[0]):
        return False
    known = vocabulary.everything
    for part in _parts(lines[0][:LONGEST_LINE], vocabulary):
        if goal := parse_goal(part, default="other"):
            name = vocabulary.with_bare_count(goal).name
            if goal.count > 1 or names.match(name, known) or names.suggestion(name, known, 0.8):
                return False
    if _is_bulleted(lines[1]):
        return True
    goal = parse_goal(lines[0], default="other")
    if goal is None or goal.verb != "other" or "_" not in goal.name:
        return False
    return not names.match(names.words(goal.name)[-1], {names.words(name)[-1] for name in known})
