"""Goals as people and models write them."""

import re
from typing import cast, get_args

from voyager_lite import names
from voyager_lite.records import Goal, GoalVerb

_SYNONYMS = {
    "get": "craft smelt make obtain collect gather cook",
    "hold": "have",
    "mine": "chop",
    "attack": "kill defeat slay",
    "equip": "wear",
    "reach": "visit",
}
#: Each word that can start a goal, and the verb that it stands for.
VERBS = {verb: verb for verb in get_args(GoalVerb) if verb != "other"} | {
    word: verb for verb, words in _SYNONYMS.items() for word in words.split()
}
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
LONGEST_LINE, MAX_COUNT = 200, 999_999
#: What can come before a goal: a bullet, a box to tick, a number or a label such as "Step 2:".
BULLET = re.compile(
    r"(?:\s*+(?:[-*+>•·◦▪‣☐\N{EN DASH}\N{EM DASH}]|\[[ x]\]|\(?\d++[.)](?!\d)|\(?[a-z]\)"
    r"|(?:goal|task|step)s? ?\d*+[:.](?=\s*+[^\s*])))++\s*",
    re.IGNORECASE,
)
#: Emphasis, quotes, brackets, a terminal's colour codes, invisible characters, and a remark.
_DRESSING = re.compile(
    r"\x1b\[[\d;]*m|[`\"\u2018\u201c\u201d\[\]\u200b\ufeff]|\B['\u2019]|['\u2019]\B|\s(?:#|//).*"
)
_TRAVEL = re.compile(r"^(?:go|get|travel|walk|dig)(?: down)? to (?!sleep)")
_ARTICLE = r"(?:(?:an?|the|some) )?"
_COUNT_FIRST = re.compile(rf"x?(?P<count>\d{{1,6}}|{'|'.join(_NUMBERS)})(?: ?x)? (?P<name>.+)")
_COUNT_LAST = re.compile(r"(?P<name>.+?)(?: x ?| ?\(x?| ?[:=,;] ?)(?P<count>\d{1,6})\)?")
_NAME = re.compile(rf"{_ARTICLE}(?:([\w :-]+) on {_ARTICLE})?([\w :-]*)")


def plain(line: str) -> str:
    """A line without its bullet, emphasis, remark and closing stop."""
    bullet = BULLET.match(line)
    text = _DRESSING.sub("", line[bullet.end() if bullet else 0 :])
    text = re.sub(r"(?<=\d)\*(?=\w)|\N{MULTIPLICATION SIGN}", " x ", text).replace("*", "")
    return " ".join(text.split()).rstrip(".,;!")


def parse_goal(line: str, default: GoalVerb | None = None) -> Goal | None:
    """The goal in a line that has a verb, a count and a name; None for any other line.

    The count can be left out, and so can the verb if there is a `default`.
    """
    if len(line) > LONGEST_LINE:
        return None
    text = _TRAVEL.sub("reach ", plain(line).lower()).removeprefix("go to ")
    first, _, rest = text.partition(" ")
    verb, text = (VERBS[first], rest) if first in VERBS else (default, text)
    count = 1
    if counted := _COUNT_FIRST.fullmatch(text) or _COUNT_LAST.fullmatch(text):
        text, told = counted["name"], counted["count"]
        count = int(told) if told.isdecimal() else _NUMBERS.index(told) + 1
    parts = _NAME.fullmatch(text)
    if not (parts and verb and count and (text or verb == "sleep")):
        return None
    item, name = (parts[1] or "", parts[2]) if verb == "use" else ("", _bare(text))
    name = re.sub(r"^(?:depth|level|layer)_?(?=\d)", "layer_", names.tidy(name))
    return Goal(cast(GoalVerb, verb), name, count, names.tidy(item))


def _bare(name: str) -> str:
    return re.sub(f"^{_ARTICLE}", "", name)
